// Piece n of signet_unpacker is the stream's bits from n * step_i on, under any stalls, and no
// piece shows before its bits came. The solver picks the bit to follow.
`include "formal.svh"

module unpacker_proof
  import signet_pkg::*;
#(
    parameter int MaxBits = 40,
    parameter int Grain = 2
) (
    input logic clk_i, clear_i, word_valid_i, follow_i,
    input logic [7:0] step_i,
    input word_t word_i,
    input logic [5:0] pick_i
);

  typedef logic signed [10:0] bits_t;  // counted from the start of the next piece

  logic word_ready_o, valid_o, takes, begun_q, followed_q, value_q;
  logic [MaxBits-1:0] bits_o;
  logic [7:0] step_q;
  logic [2:0] quiet_q;
  bits_t held_q, place_q, step, cut;

  signet_unpacker #(.MaxBits(MaxBits), .Grain(Grain)) dut (.*);

  assign takes = word_valid_i && word_ready_o;
  assign step = bits_t'(step_q);
  assign cut = valid_o ? step : '0;

  always_ff @(posedge clk_i) begin
    held_q <= held_q + WordBits * takes - cut;
    place_q <= place_q - cut;
    if (place_q < cut) followed_q <= 1'b0;
    if (!followed_q && takes && follow_i) begin
      followed_q <= held_q + bits_t'(pick_i) >= cut;
      {place_q, value_q} <= {bits_t'(held_q + bits_t'(pick_i) - cut), word_i[pick_i]};
    end
    if (takes) {begun_q, step_q} <= {1'b1, step_i};
    quiet_q <= {quiet_q[1:0], !valid_o && !word_ready_o};
    if (clear_i) {held_q, followed_q, begun_q, quiet_q} <= '0;
  end

  function automatic logic is_step(logic [7:0] bits);
    return bits != 0 && bits <= larger(MaxBits, 32) && bits % Grain == 0;
  endfunction

  `START(clear_i)
  `ASSUME(is_step(step_i) && (!begun_q || step_i == step_q))
  `ASSERT(nothing_is_made_up, !valid_o || held_q >= MaxBits)
  `ASSERT(bit_is_in_place,
          !(valid_o && followed_q && place_q < MaxBits) || 1'(bits_o >> place_q) == value_q)
  `ASSERT(gives_or_asks, quiet_q != '1)
  `COVER(shows_a_last_bit, valid_o && followed_q && place_q == MaxBits - 1 && value_q)

  localparam bits_t Window = ((MaxBits + WordBits - 1) / WordBits + 1) * WordBits;
  bits_t base, next, current;  // where the window starts, and the pieces that it will give

  assign base = held_q - Window;
  assign next = bits_t'(dut.next_q) * Grain;
  assign current = bits_t'(dut.offset_q) * Grain;
  `LEMMA(unbegun, begun_q ? is_step(step_q) : next == Window && !valid_o && !dut.whole_q)
  `LEMMA(cuts, (!quiet_q[0] || dut.whole_q) && (!quiet_q[1] || valid_o))
  `LEMMA(counted, next <= Window && base + next == cut + (dut.whole_q ? step : bits_t'(0)))
  `LEMMA(offset, !dut.whole_q || base + current == cut)
  `LEMMA(stored, !followed_q || (place_q >= 0 && place_q < held_q &&
      (place_q < cut || 1'(dut.window_q >> bits_t'(place_q - base)) == value_q)))

endmodule
