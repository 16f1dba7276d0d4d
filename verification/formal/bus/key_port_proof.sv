// signet_key_port shows a seed only if its eight words came in order, with no other write, reset or
// zeroize since the first, and none of them after the lock.
`include "formal.svh"

module key_port_proof
  import signet_pkg::*;
(
    input logic clk_i, rst_ni, zeroize_i, write_i, lock_i,
    input logic [2:0] index_i,
    input logic [31:0] data_i,
    input logic [3:0] alg_i,
    input logic [1:0] beat_i
);

  logic locked_o, stored_o, locked_q, erased_q;
  logic [3:0] alg_o, alg_q;
  word_t seed_o;
  // The last eight writes, the oldest first.
  logic [7:0][31:0] words_q;
  logic [7:0][3:0] indices_q;
  logic [8:0] in_order;

  signet_key_port dut (.*);

  always_ff @(posedge clk_i) begin
    locked_q <= rst_ni && (locked_q || lock_i);
    erased_q <= !rst_ni || zeroize_i;
    if (!rst_ni || zeroize_i) {words_q, indices_q, alg_q} <= {256'd0, {8{4'hf}}, 4'd0};
    else if (write_i && !locked_q)
      {words_q, indices_q, alg_q} <= {data_i, words_q[7:1], 4'(index_i), indices_q[7:1], alg_i};
  end

  for (genvar n = 1; n <= 8; n++) begin : g_run
    assign in_order[n] = indices_q[7-:n] == (4 * n)'(32'h76543210);
  end
  assign in_order[0] = in_order[8:1] == '0;

  `START(!rst_ni)
  `ASSERT(lock_holds, locked_o == locked_q)
  `ASSERT(stored_only_if_whole, stored_o == in_order[8])
  `ASSERT(shows_what_was_written, seed_o == words_q[2*beat_i+:2] && alg_o == alg_q)
  `ASSERT(zeroize_erases, !erased_q || {seed_o, stored_o} == '0)
  `COVER(is_stored_and_locked, stored_o && locked_o)

  `LEMMA(follows, dut.seed_q == words_q && dut.words_q <= 8 && in_order[dut.words_q])

endmodule
