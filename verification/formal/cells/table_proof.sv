// signet_table shows what was last written or wiped at an address, which the solver picks.
`include "formal.svh"

module table_proof
  import signet_pkg::*;
(
    input logic clk_i, write_i,
    input wipe_t wipe_i,
    input logic [3:0] waddr_i, raddr_i, wdata_i
);

  logic [3:0] rdata_o, address_q, data_q;
  logic known_q = 1'b0;

  signet_table #(.Width(4), .AddrBits(4)) dut (.*);

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear ? wipe_i.addr[3:0] == address_q : write_i && waddr_i == address_q)
      {known_q, data_q} <= {1'b1, wipe_i.clear ? 4'd0 : wdata_i};
  end

  `START(1'b1)
  `CONSTANT(address_q)
  `ASSERT(gives_what_was_written, !(known_q && raddr_i == address_q) || rdata_o == data_q)
  `COVER(reads_a_word, known_q && raddr_i == address_q && rdata_o != '0)
  `LEMMA(is_stored, !known_q || dut.u_ram.words[address_q] == data_q)

endmodule
