// Reads of signet_out_window give exactly the packet's bytes, in order, in any mix of bytes and
// words. The solver picks the byte to follow.
`include "formal.svh"

module out_window_proof
  import signet_pkg::*;
(
    input logic clk_i, valid_i, byte_i, word_i,
    input wipe_t wipe_i,
    input word_t data_i,
    input logic [3:0] bytes_i, pick_i
);

  logic ready_o, push, closed_q, followed_q;
  logic [8:0] level_o, held_q, ahead_q;
  logic [7:0] keep_i, value_q;
  logic [3:0] pushed_q;
  logic [31:0] data_o;

  signet_out_window dut (.*);
  window_access access (.*, .size({word_i, 1'b0, byte_i}), .allowed_i(level_o));

  assign keep_i = 8'((1 << bytes_i) - 1);
  assign push = valid_i && ready_o;

  always_ff @(posedge clk_i) begin
    held_q <= held_q + (push ? bytes_i : 0) - access.size;
    pushed_q <= push ? bytes_i : '0;
    if (push && bytes_i != 8) closed_q <= 1'b1;
    {followed_q, ahead_q} <= {followed_q && ahead_q >= access.size, 9'(ahead_q - access.size)};
    if (!followed_q && push && pick_i < bytes_i)
      {followed_q, ahead_q, value_q} <=
          {1'b1, 9'(held_q + pick_i - access.size), data_i[8*pick_i[2:0]+:8]};
    if (wipe_i.clear) {held_q, pushed_q, closed_q, followed_q} <= '0;
  end

  `START(wipe_i.clear)
  `ASSUME(access.legal && bytes_i <= 8 && !(valid_i && closed_q))
  `ASSERT(level_is_true, access.recent_q || level_o + pushed_q == held_q)
  `ASSERT(takes_while_there_is_room, access.recent_q || ready_o || held_q > 256 - 16)
  `ASSERT(order_is_kept, !(followed_q && ahead_q < access.size) || data_o[8*ahead_q[1:0]+:8] == value_q)
  `COVER(word_spans_two_beats, word_i && followed_q && ahead_q == 3 && dut.head_q == 7)
  `COVER(reads_a_short_beat, byte_i && closed_q && followed_q && held_q == 1)

  logic [8:0] head, place, filler;
  logic [5:0] beats;
  word_t row;

  assign head = dut.head_q + dut.popped_q;
  assign place = head + ahead_q;
  assign beats = dut.tail_q - dut.head_q[8:3];
  assign filler = {dut.tail_q, 3'b0} - head - held_q;
  assign row = {
    dut.g_half[1].u_words.u_ram.words[place[7:3]], dut.g_half[0].u_words.u_ram.words[place[7:3]]
  };

  `LEMMA(counted, level_o + dut.pushed_q == held_q + dut.popped_q && held_q <= 256 &&
      (!followed_q || ahead_q < held_q))
  `LEMMA(pointers, beats <= 32 && filler <= (closed_q ? 8 : 0))
  `LEMMA(is_stored, !followed_q || row[8*place[2:0]+:8] == value_q)

endmodule
