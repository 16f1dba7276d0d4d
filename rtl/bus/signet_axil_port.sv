// Turns AXI4-Lite into requests that last one cycle, are answered in it, and are at least two
// cycles apart. A response follows its address by two cycles. Reads and writes take turns.
module signet_axil_port (
    input  logic clk_i,
    input  logic rst_ni,

    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic [11:0] s_axil_awaddr,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    input  logic [ 3:0] s_axil_wstrb,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    output logic [ 1:0] s_axil_bresp,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    input  logic [11:0] s_axil_araddr,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,
    output logic [31:0] s_axil_rdata,
    output logic [ 1:0] s_axil_rresp,

    output logic        request_o,  // a write's data is still on WDATA
    output logic        partial_o,  // instead of a request that is not a whole aligned word
    output logic        write_o,
    output logic [11:0] addr_o,
    input  logic        refuse_i,
    input  logic        blank_i,  // answer a read with zero
    input  logic [31:0] rdata_i
);

  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic free, can_write, can_read, write, read, whole, failed;
  logic [11:0] addr;

  assign free = !s_axil_awready && !s_axil_arready;
  assign can_write = free && s_axil_awvalid && s_axil_wvalid && (!s_axil_bvalid || s_axil_bready);
  assign can_read = free && s_axil_arvalid && (!s_axil_rvalid || s_axil_rready);
  assign write = can_write && !(can_read && write_o);
  assign read = can_read && !write;
  assign addr = write ? s_axil_awaddr : s_axil_araddr;
  assign whole = addr[1:0] == '0 && (read || s_axil_wstrb == '1);
  assign failed = partial_o || refuse_i;
  assign s_axil_wready = s_axil_awready;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {s_axil_awready, s_axil_arready, s_axil_bvalid, s_axil_rvalid} <= '0;
      {request_o, partial_o, write_o, addr_o} <= '0;
      {s_axil_bresp, s_axil_rresp} <= {Okay, Okay};
    end else begin
      {s_axil_awready, s_axil_arready} <= {write, read};
      request_o <= (write || read) && whole;
      partial_o <= (write || read) && !whole;
      if (write || read) {write_o, addr_o} <= {write, addr[11:2], 2'b00};
      s_axil_bvalid <= s_axil_awready || (s_axil_bvalid && !s_axil_bready);
      s_axil_rvalid <= s_axil_arready || (s_axil_rvalid && !s_axil_rready);
      if (s_axil_awready) s_axil_bresp <= failed ? SlaveError : Okay;
      if (s_axil_arready) s_axil_rresp <= failed ? SlaveError : Okay;
    end

    // It may be part of a private key, so it does not stay once it is taken.
    if (!rst_ni || (s_axil_arready ? failed || blank_i : s_axil_rready)) s_axil_rdata <= '0;
    else if (s_axil_arready) s_axil_rdata <= rdata_i;
  end

endmodule
