// Cuts a stream of words into pieces of step_i bits, lowest bits first, at a piece or a word a cycle,
// whichever is slower. It looks a full MaxBits ahead, so the stream must run on past its last piece.
module signet_unpacker
  import signet_pkg::*;
#(
    parameter int MaxBits = 40,
    parameter int Grain = 2  // a power of two that divides every step
) (
    input  logic               clk_i,
    input  logic               clear_i,  // also starts a new stream
    input  logic [        7:0] step_i,
    input  logic               word_valid_i,
    output logic               word_ready_o,
    input  word_t              word_i,
    output logic               valid_o,
    output logic [MaxBits-1:0] bits_o  // the piece, and what follows it
);

  localparam int Words = (MaxBits + WordBits - 1) / WordBits + 1;
  localparam int GrainBits = $clog2(Grain);

  logic [Words*WordBits-1:0] window_q;
  logic [8:GrainBits] offset_q, advanced;  // of the first unread bit
  logic [Words*WordBits-1:0] aligned;
  logic whole, shift;

  always_comb begin  // the widest shift first, so that the later ones have fewer bits to move
    aligned = window_q;
    for (int b = 5; b >= GrainBits; b--) if (offset_q[b]) aligned >>= 2 ** b;
  end

  assign whole = offset_q[8:6] == '0;
  assign advanced = offset_q + (whole ? {1'b0, step_i[7:GrainBits]} : '0);
  assign word_ready_o = advanced[8:6] != '0;
  assign shift = word_valid_i && word_ready_o;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {window_q, valid_o, bits_o} <= '0;
      offset_q <= {3'(Words), {6 - GrainBits{1'b0}}};
    end else begin
      if (shift) window_q <= {word_i, window_q[Words*WordBits-1:WordBits]};
      offset_q <= {advanced[8:6] - 3'(shift), advanced[5:GrainBits]};
      valid_o <= whole;
      bits_o <= aligned[MaxBits-1:0];
    end
  end

  logic unused_step;
  assign unused_step = ^step_i[GrainBits-1:0];

endmodule
