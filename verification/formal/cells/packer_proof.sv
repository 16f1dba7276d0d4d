// Each bit that signet_packer is given shows at its place in its word, whatever the groups' sizes.
// The solver picks the bit to follow.
`include "formal.svh"

module packer_proof
  import signet_pkg::*;
#(
    parameter int MaxBits = 40,
    parameter int Grain = 2
) (
    input logic clk_i, clear_i, wants_word_i,
    input logic [MaxBits-1:0] bits_i,
    input logic [7:0] size_i, pick_i
);

  typedef struct packed {
    logic       valid;
    logic [7:0] place;
    logic       value;
  } bit_t;

  logic [7:0] left_q, filled;
  logic take_i, leaves;
  word_t word_o;
  bit_t followed, followed_q, taken_q, shown_q;

  signet_packer #(
      .MaxBits(MaxBits),
      .Grain  (Grain)
  ) dut (
      .*,
      .position_i(left_q[5:$clog2(Grain)])
  );

  assign filled = left_q + size_i;
  assign take_i = wants_word_i && filled >= WordBits;
  assign followed = followed_q.valid ? followed_q :
      {pick_i < size_i, 8'(left_q + pick_i), 1'(bits_i >> pick_i)};
  assign leaves = followed.valid && take_i && followed.place < WordBits;

  always_ff @(posedge clk_i) begin
    left_q <= filled - WordBits * take_i;
    followed_q <=
        {followed.valid && !leaves, 8'(followed.place - WordBits * take_i), followed.value};
    {shown_q, taken_q} <= {taken_q, leaves, followed.place, followed.value};
    if (clear_i) {left_q, followed_q, taken_q, shown_q} <= '0;
  end

  `START(clear_i)
  `ASSUME(size_i <= MaxBits && size_i % Grain == 0 && bits_i >> size_i == '0)
  `ASSUME(size_i == 0 || left_q < WordBits)
  `ASSERT(bit_is_in_place, !shown_q.valid || word_o[shown_q.place[5:0]] == shown_q.value)
  `COVER(spills_into_the_next_word, followed.valid && followed.place >= WordBits && take_i)
  `COVER(shows_a_last_bit, shown_q == {1'b1, 8'd63, 1'b1})

  logic [MaxBits+WordBits-1:0] rest;
  assign rest = dut.take_q ? dut.merged >> WordBits : dut.merged;
  `LEMMA(in_range, left_q % Grain == 0 && left_q < WordBits + MaxBits && rest >> left_q == '0)
  `LEMMA(waits, !followed_q.valid ||
      (followed_q.place < left_q && 1'(rest >> followed_q.place) == followed_q.value))
  `LEMMA(is_taken, !taken_q.valid || dut.merged[taken_q.place[5:0]] == taken_q.value)

endmodule
