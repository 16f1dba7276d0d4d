// Every writable memory of the engine is an instance of this RAM, which has one write port and one
// read port on one clock. Replace this module to use a chip's own RAMs.
//
// If Registered is set, rdata_o follows a read by one cycle and then holds. Otherwise it follows
// raddr_i at once. The engine needs no initial contents, and never uses a registered read of a word
// that is written on the same edge. Define SIGNET_STRICT_RAM to test that in simulation.
module signet_ram #(
    parameter int Width = 8,
    parameter int Depth = 16,
    parameter bit Registered = 1,
    /* verilator lint_off UNUSEDPARAM */
    parameter Style = "auto",  // or "block" or "distributed": a hint for FPGA tools
    /* verilator lint_on UNUSEDPARAM */
    localparam int AddrBits = $clog2(Depth)
) (
    input  logic                clk_i,
    input  logic                write_i,
    input  logic [AddrBits-1:0] waddr_i,
    input  logic [   Width-1:0] wdata_i,
    input  logic                read_i,
    input  logic [AddrBits-1:0] raddr_i,
    output logic [   Width-1:0] rdata_o
);

  (* no_rw_check, ram_style = Style *) logic [Width-1:0] words[Depth];

  always_ff @(posedge clk_i) if (write_i) words[waddr_i] <= wdata_i;

  if (Registered) begin : g_registered
    always_ff @(posedge clk_i) begin
      if (read_i) rdata_o <= words[raddr_i];
`ifdef SIGNET_STRICT_RAM
      if (read_i && write_i && raddr_i == waddr_i) rdata_o <= Width'({(Width + 31) / 32{$urandom}});
`endif
    end
  end else begin : g_direct
    logic unused_read;
    assign unused_read = read_i;
    assign rdata_o = words[raddr_i];
  end

`ifdef SIGNET_STRICT_RAM
  always_ff @(posedge clk_i) begin
    if (write_i && int'(waddr_i) >= Depth) $fatal(1, "%m: write past the end");
    if (read_i && int'(raddr_i) >= Depth) $fatal(1, "%m: read past the end");
  end
`endif

endmodule
