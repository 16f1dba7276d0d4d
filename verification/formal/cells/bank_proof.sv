// A read of signet_bank gives, two cycles later, what was last written or wiped at its address at
// least two cycles before it. The solver picks the address.
`include "formal.svh"

module bank_proof
  import signet_pkg::*;
#(
    parameter int Depth = 16,
    localparam int AddrBits = $clog2(Depth),
    localparam int OffsetBits = smaller(AddrBits, WipeAddrBits)
) (
    input logic clk_i, write_i, read_i,
    input wipe_t wipe_i,
    input logic [AddrBits-1:0] waddr_i, raddr_i,
    input logic [1:0] wdata_i
);

  typedef struct packed {
    logic       known;
    logic [1:0] data;
  } content_t;

  logic [1:0] rdata_o;
  logic [AddrBits-1:0] address_q;
  content_t written_q = '0, stored_q = '0, read_q = '0, shown_q = '0;
  logic writes;

  signet_bank #(.Width(2), .Depth(Depth), .BlockBits(1)) dut (.*);

  assign writes = wipe_i.erase ? wipe_i.write && OffsetBits'(wipe_i.addr ^ address_q) == '0 :
      write_i && waddr_i == address_q;

  always_ff @(posedge clk_i) begin
    if (writes) written_q <= {1'b1, wipe_i.erase ? 2'b00 : wdata_i};
    stored_q <= written_q;
    read_q <= read_i && raddr_i == address_q ? stored_q : '0;
    shown_q <= wipe_i.clear ? 3'b100 : read_q;
  end

  `START(1'b1)
  `CONSTANT(address_q)
  `ASSUME(address_q < Depth)
  `ASSERT(gives_what_was_written, !shown_q.known || rdata_o == shown_q.data)
  `COVER(reads_the_last_word, address_q == Depth - 1 && shown_q == '1)

  for (genvar s = 0; s <= (Depth - 1) >> OffsetBits; s++) begin : g_segment
    for (genvar part = 0; part < 2; part++) begin : g_part
      `LEMMA(is_stored, !(stored_q.known && address_q >> OffsetBits == s) || stored_q.data[part] ==
          dut.g_segment[s].g_part[part].g_ram.u_ram.words[address_q[OffsetBits-1:0]])
    end
  end

endmodule
