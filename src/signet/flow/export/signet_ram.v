// Every writable memory is an instance of this RAM. Replace this module to use a chip's own RAMs.
//
// If Registered is set, rdata_o follows a read by one cycle and then holds. Otherwise it follows
// raddr_i at once. The engine needs no initial contents, and never uses a registered read of a word
// that is written on the same edge.
module signet_ram #(
    parameter Width = 8,
    parameter Depth = 16,
    parameter AddrBits = 4,
    parameter Registered = 1,
    parameter Style = "auto"  // or "block" or "distributed": a hint for FPGA tools
) (
    input  wire                clk_i,
    input  wire                write_i,
    input  wire [AddrBits-1:0] waddr_i,
    input  wire [   Width-1:0] wdata_i,
    input  wire                read_i,
    input  wire [AddrBits-1:0] raddr_i,
    output wire [   Width-1:0] rdata_o
);

  (* no_rw_check, ram_style = Style *) reg [Width-1:0] words[0:Depth-1];

  always @(posedge clk_i) if (write_i) words[waddr_i] <= wdata_i;

  generate
    if (Registered) begin : g_registered
      reg [Width-1:0] rdata_q;
      always @(posedge clk_i) if (read_i) rdata_q <= words[raddr_i];
      assign rdata_o = rdata_q;
    end else begin : g_direct
      assign rdata_o = words[raddr_i];
    end
  endgenerate

endmodule
