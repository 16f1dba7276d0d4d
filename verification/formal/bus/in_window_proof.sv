// signet_in_window gives exactly the bytes that were written, in order, in any mix of sizes.
// The solver picks the byte to follow.
`include "formal.svh"

module in_window_proof
  import signet_pkg::*;
(
    input logic clk_i, ended_i, ready_i,
    input wipe_t wipe_i,
    input logic [31:0] data_i,
    input logic [2:0] bytes_i, pick_i
);

  logic valid_o, last_o, pop, popped_q, followed_q;
  logic [8:0] room_o, held_q, ahead_q;
  logic [7:0] keep_o, value_q;
  word_t data_o;

  signet_in_window dut (.*);
  window_access #(.BackToBack(1)) access (.*, .size(bytes_i), .allowed_i(room_o));

  assign pop = valid_o && ready_i && !last_o;

  always_ff @(posedge clk_i) begin
    {held_q, popped_q} <= {9'(held_q + access.size - 8 * pop), pop};
    if (pop) {followed_q, ahead_q} <= {followed_q && ahead_q >= 8, ahead_q - 9'd8};
    if (!followed_q && pick_i < access.size)
      {followed_q, ahead_q, value_q} <=
          {1'b1, 9'(held_q + pick_i - 8 * pop), data_i[8*pick_i[1:0]+:8]};
    if (wipe_i.clear) {held_q, followed_q} <= '0;
  end

  `START(wipe_i.clear)
  `ASSUME(access.legal && !(ended_i && access.recent_q))
  `ASSERT(room_is_true, access.recent_q || room_o == 256 - held_q - (popped_q ? 8 : 0) ||
      (room_o == 256 && held_q == 0))
  `ASSERT(nothing_is_held_back, access.recent_q || valid_o == (held_q >= 8 || ended_i))
  `ASSERT(nothing_is_made_up, !valid_o ||
      (last_o ? held_q < 8 && keep_o == 8'((1 << held_q) - 1) : held_q >= 8 && keep_o == '1))
  `ASSERT(order_is_kept,
          !(valid_o && followed_q && ahead_q < 8) || data_o[8*ahead_q[2:0]+:8] == value_q)
  `COVER(word_spans_two_beats, bytes_i == 4 && access.recent_q && held_q == 7 && pick_i == 3 && !followed_q)
  `COVER(ends_on_seven_bytes, valid_o && last_o && followed_q && ahead_q == 6)

  logic [8:0] stored, place;
  logic [7:0][7:0] row;

  assign stored = dut.tail_q - {dut.head_q, 3'b0};
  assign place = {dut.head_q, 3'b0} + ahead_q;
  for (genvar lane = 0; lane < 8; lane++) begin : g_lane
    assign row[lane] = dut.g_lane[lane].u_bytes.u_ram.words[place[7:3]];
  end

  `LEMMA(counted, held_q <= 256 && held_q == stored + dut.pushed_q &&
      room_o + 8 * dut.popped_q + stored == 256 && (!followed_q || ahead_q < held_q))
  `LEMMA(is_stored, !(followed_q && ahead_q < stored) || row[place[2:0]] == value_q)

endmodule
