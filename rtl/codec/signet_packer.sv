// Joins pieces of up to MaxBits bits, at most a word, into words, lowest bits first. A word shows two
// cycles after the piece that completes it, or after the last piece, filled up with zeros.
module signet_packer
  import signet_pkg::*;
#(
    parameter int MaxBits = 40,
    parameter int Grain = 2  // a power of two that divides every length
) (
    input  logic                clk_i,
    input  logic                clear_i,
    input  logic                valid_i,
    input  logic                last_i,  // this piece must not straddle two words
    input  logic  [        6:0] length_i,
    input  logic  [MaxBits-1:0] bits_i,  // zero above length_i
    output logic                valid_o,
    output word_t               word_o
);

  localparam int GrainBits = $clog2(Grain);

  logic [5:GrainBits] position_q;
  logic [6:GrainBits] advanced;
  word_t [1:0] shifted_q;
  word_t partial_q;
  logic completes_q;

  assign advanced = {1'b0, position_q} + length_i[6:GrainBits];

  always_ff @(posedge clk_i) begin
    if (clear_i || (valid_i && last_i)) position_q <= '0;
    else if (valid_i) position_q <= advanced[5:GrainBits];

    if (clear_i || !valid_i) {shifted_q, completes_q} <= '0;
    else begin
      shifted_q   <= $bits(shifted_q)'(bits_i) << {position_q, GrainBits'(0)};
      completes_q <= advanced[6] || last_i;
    end

    if (clear_i) {partial_q, word_o, valid_o} <= '0;
    else begin
      partial_q <= completes_q ? shifted_q[1] : partial_q | shifted_q[0];
      word_o <= partial_q | shifted_q[0];
      valid_o <= completes_q;
    end
  end

  logic unused_length;
  assign unused_length = ^length_i[GrainBits-1:0];

endmodule
