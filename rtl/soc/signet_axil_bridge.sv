// Turns each access of the CPU into one AXI4-Lite transfer. The CPU cannot handle an error
// response, so the driver reads the peripheral's ERROR register instead.
module signet_axil_bridge (
    input logic clk_i,
    input logic rst_ni,

    input  logic valid_i,
    input  logic write_i,
    output logic ack_o,

    output logic s_axil_awvalid,
    input  logic s_axil_awready,
    output logic s_axil_wvalid,
    input  logic s_axil_wready,
    input  logic s_axil_bvalid,
    output logic s_axil_arvalid,
    input  logic s_axil_arready,
    input  logic s_axil_rvalid
);

  logic address_sent_q, data_sent_q;

  assign s_axil_awvalid = valid_i && write_i && !address_sent_q;
  assign s_axil_wvalid = valid_i && write_i && !data_sent_q;
  assign s_axil_arvalid = valid_i && !write_i && !address_sent_q;
  assign ack_o = s_axil_bvalid || s_axil_rvalid;

  always_ff @(posedge clk_i) begin
    if (s_axil_awvalid && s_axil_awready || s_axil_arvalid && s_axil_arready)
      address_sent_q <= 1'b1;
    if (s_axil_wvalid && s_axil_wready) data_sent_q <= 1'b1;
    if (ack_o || !rst_ni) {address_sent_q, data_sent_q} <= '0;
  end

`ifndef SYNTHESIS
  a_access_holds : assert property (@(posedge clk_i) disable iff (!rst_ni)
      valid_i && !ack_o |=> valid_i && $stable(write_i));
`endif

endmodule
