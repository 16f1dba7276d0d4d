// A RAM with registers before and after it, which the wipe clears. rdata_o follows a read by two
// cycles, and a word can be read two cycles after its write. A deep bank is cut into segments,
// which the wipe clears in parallel.
module signet_bank
  import signet_pkg::*;
#(
    parameter int Width = 8,
    parameter int Depth = 512,
    parameter int AddrBits = $clog2(Depth),  // bits beyond those that Depth needs are ignored
    // How many bits of a word go to block RAM, while the rest go to LUTs. -1 leaves it to the tool.
    parameter int BlockBits = -1
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    input  logic                 write_i,
    input  logic  [AddrBits-1:0] waddr_i,
    input  logic  [   Width-1:0] wdata_i,
    input  logic                 read_i,
    input  logic  [AddrBits-1:0] raddr_i,
    output logic  [   Width-1:0] rdata_o
);

  localparam int UsedBits = $clog2(Depth);
  localparam int OffsetBits = UsedBits < WipeAddrBits ? UsedBits : WipeAddrBits;
  localparam int Segments = (Depth - 1) / 2 ** OffsetBits + 1;
  localparam int SegmentBits = Segments > 1 ? $clog2(Segments) : 1;
  // One LUT holds a column of a shallow bank, and its address is narrower than its data. So there
  // the read's first register takes the address.
  localparam bit Shallow = Depth <= 64 && BlockBits <= 0;
  localparam int Split = Shallow ? 0 : BlockBits < 0 || BlockBits > Width ? Width : BlockBits;

  function automatic logic [SegmentBits-1:0] segment_of(logic [UsedBits-1:0] addr);
    return SegmentBits'(addr >> OffsetBits);
  endfunction

  logic [OffsetBits-1:0] waddr_q, raddr_q;
  logic [Width-1:0] wdata_q;
  logic [SegmentBits-1:0] read_segment_q;
  logic [Width-1:0] rdata[Segments];
  logic read;

  assign read = read_i || wipe_i.read;

  always_ff @(posedge clk_i) begin
    waddr_q <= wipe_i.erase ? wipe_i.addr[OffsetBits-1:0] : waddr_i[OffsetBits-1:0];
    wdata_q <= wipe_i.erase ? '0 : wdata_i;
    if (read) raddr_q <= raddr_i[OffsetBits-1:0];
    read_segment_q <= read_i ? segment_of(UsedBits'(raddr_i)) : '0;
    rdata_o <= wipe_i.clear ? '0 : rdata[Segments>1?int'(read_segment_q) : 0];
  end

  for (genvar s = 0; s < Segments; s++) begin : g_segment
    logic write_q;
    always_ff @(posedge clk_i)
      write_q <= wipe_i.erase ? wipe_i.write : write_i && segment_of(UsedBits'(waddr_i)) == s;

    for (genvar part = 0; part < 2; part++) begin : g_part
      localparam int First = part == 0 ? 0 : Split;
      localparam int Bits = part == 0 ? Split : Width - Split;
      // The choice pads the shorter strings with zero bytes, which a tool may not skip.
      localparam logic [87:0] Style = part == 1 ? "distributed" : BlockBits < 0 ? "auto" : "block";
      localparam int StyleBytes = part == 1 ? 11 : BlockBits < 0 ? 4 : 5;
      if (Bits > 0) begin : g_ram
        signet_ram #(
            .Width     (Bits),
            .Depth     (2 ** OffsetBits),
            .Registered(!Shallow),
            .Style     (Style[8*StyleBytes-1:0])
        ) u_ram (
            .clk_i,
            .write_i(write_q),
            .waddr_i(waddr_q),
            .wdata_i(wdata_q[First+:Bits]),
            .read_i (read),
            .raddr_i(Shallow ? raddr_q : raddr_i[OffsetBits-1:0]),
            .rdata_o(rdata[s][First+:Bits])
        );
      end
    end
  end

  logic unused_bits;
  assign unused_bits = ^{wipe_i, waddr_i, raddr_i};

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_write_in_range (.*, .holds_i(!write_i || int'(UsedBits'(waddr_i)) < Depth));
  signet_assert a_erases_while_idle (.*, .holds_i(!(write_i && wipe_i.erase)));
  signet_assert a_read_in_range (.*, .holds_i(!read_i || int'(UsedBits'(raddr_i)) < Depth));
`endif

endmodule
