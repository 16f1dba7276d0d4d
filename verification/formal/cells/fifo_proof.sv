// signet_fifo holds exactly what went in and has not come out, in order. The solver picks the entry
// to follow, so what holds of it holds of all.
`include "formal.svh"

module fifo_proof
  import signet_pkg::*;
#(
    parameter int AddrBits = 2,
    parameter int Width = 4
) (
    input logic clk_i, valid_i, ready_i, pick_i,
    input wipe_t wipe_i,
    input logic [Width-1:0] data_i
);

  localparam int Depth = 2 ** AddrBits;

  logic ready_o, valid_o, fault_o, push, pop, followed_q;
  logic [Width-1:0] data_o, data_q;
  logic [AddrBits:0] count_q, ahead_q;

  signet_fifo #(.Width(Width), .AddrBits(AddrBits)) dut (.*);

  assign {push, pop} = {valid_i && ready_o, valid_o && ready_i};

  always_ff @(posedge clk_i) begin
    count_q <= count_q + push - pop;
    if (followed_q && pop) {followed_q, ahead_q} <= {ahead_q != 0, ahead_q - 1'b1};
    if (!followed_q && push && pick_i) {followed_q, ahead_q, data_q} <=
        {1'b1, count_q - pop, data_i};
    if (wipe_i.clear) {count_q, followed_q} <= '0;
  end

  `START(wipe_i.clear)
  `ASSERT(valid_unless_empty, valid_o == (count_q != 0))
  `ASSERT(ready_unless_full, ready_o == (count_q != Depth))
  `ASSERT(order_is_kept, !(followed_q && ahead_q == 0) || (valid_o && data_o == data_q))
  `ASSERT(no_false_alarm, !fault_o)
  `COVER(follows_into_a_full_queue, followed_q && ahead_q == Depth - 1)

  `LEMMA(in_range, count_q <= Depth && (!followed_q || ahead_q < count_q))
  if (AddrBits > 0) begin : g_table
    logic [AddrBits-1:0] row;
    assign row = dut.g_table.head_q + ahead_q;
    `FIFO_HOLDS(dut, AddrBits, count_q)
    `LEMMA(stored, !followed_q || dut.g_table.u_entries.u_ram.words[row] == data_q)
  end

endmodule
