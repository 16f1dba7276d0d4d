// A small RAM with an asynchronous read port. The wipe clears it.
module signet_table
  import signet_pkg::*;
#(
    parameter int Width = 8,
    parameter int AddrBits = 4,
    // Set this if wdata_i comes from a register that the wipe clears. It saves a gate on each bit.
    parameter bit DataCleared = 0
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    input  logic                 write_i,
    input  logic  [AddrBits-1:0] waddr_i,
    input  logic  [   Width-1:0] wdata_i,
    input  logic  [AddrBits-1:0] raddr_i,
    output logic  [   Width-1:0] rdata_o
);

  if (AddrBits > WipeAddrBits) begin : g_too_deep
    $error("signet_table is deeper than the wipe");
  end

  // The wipe sweeps the addresses more than once. If the first sweep writes a word from a register
  // that is not yet cleared, a later sweep overwrites it.
  signet_ram #(
      .Width     (Width),
      .Depth     (2 ** AddrBits),
      .Registered(0)
  ) u_ram (
      .clk_i,
      .write_i(wipe_i.clear || write_i),
      .waddr_i(wipe_i.clear ? wipe_i.addr[AddrBits-1:0] : waddr_i),
      .wdata_i(wipe_i.clear && !DataCleared ? '0 : wdata_i),
      .read_i (1'b1),
      .raddr_i,
      .rdata_o
  );

  logic unused_wipe;
  assign unused_wipe = ^wipe_i;

endmodule
