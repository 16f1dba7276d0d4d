// Cuts a stream of words into pieces of step_i bits, lowest bits first. It handles one piece or one
// word a cycle, whichever is slower, with a latency of two. Its output cannot stall. It reads a
// full MaxBits ahead, so the stream must continue past its last piece.
module signet_unpacker
  import signet_pkg::*;
#(
    parameter int MaxBits = 40,
    parameter int Grain = 2  // a power of two that divides every step
) (
    input  logic                clk_i,
    input  logic                clear_i,  // also starts a new stream
    input  logic  [        7:0] step_i,
    input  logic                word_valid_i,
    output logic                word_ready_o,
    input  word_t               word_i,
    output logic                valid_o,
    output logic  [MaxBits-1:0] bits_o  // the piece, and whatever follows it
);

  localparam int Words = (MaxBits + WordBits - 1) / WordBits + 1;
  localparam int GrainBits = $clog2(Grain);

  logic [Words*WordBits-1:0] window_q;
  logic [Words*WordBits-1:0] aligned;
  logic [5:GrainBits] offset_q;  // of the piece that is being cut
  logic [8:GrainBits] next_q, next;  // of the piece after it
  logic whole_q, whole, shift;

  always_comb begin  // The largest shift comes first, so that later ones have fewer bits to move.
    aligned = window_q;
    for (int b = 5; b >= GrainBits; b--) if (offset_q[b]) aligned >>= 2 ** b;
  end

  // word_ready_o has a long route. Counting one piece ahead lets it come straight from registers.
  assign word_ready_o = next_q[8:6] != '0;
  assign shift = word_valid_i && word_ready_o;
  assign next = {next_q[8:6] - 3'(shift), next_q[5:GrainBits]};
  assign whole = next[8:6] == '0;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {window_q, offset_q, whole_q, valid_o, bits_o} <= '0;
      next_q <= {3'(Words), {6 - GrainBits{1'b0}}};
    end else begin
      if (shift) window_q <= {word_i, window_q[Words*WordBits-1:WordBits]};
      {whole_q, offset_q} <= {whole, next_q[5:GrainBits]};
      next_q <= whole ? {3'b000, next_q[5:GrainBits]} + {1'b0, step_i[7:GrainBits]} : next;
      {valid_o, bits_o} <= {whole_q, aligned[MaxBits-1:0]};
    end
  end

  logic unused_step;
  assign unused_step = ^step_i;

`ifndef SYNTHESIS
  signet_assert a_step_is_legal (.*, .holds_i(!whole || (step_i != 0 && step_i % 8'(Grain) == 0)));
`endif

endmodule
