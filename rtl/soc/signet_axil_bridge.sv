// Makes AXI4-Lite transfers of the CPU's accesses, one at a time. The CPU has no use for an error
// response, so the driver reads the peripheral's ERROR register instead.
module signet_axil_bridge (
    input logic clk_i,
    input logic rst_ni,

    input  logic valid_i,
    input  logic write_i,
    output logic ack_o,

    output logic awvalid_o,
    input  logic awready_i,
    output logic wvalid_o,
    input  logic wready_i,
    input  logic bvalid_i,
    output logic arvalid_o,
    input  logic arready_i,
    input  logic rvalid_i
);

  logic address_sent_q, data_sent_q;

  assign awvalid_o = valid_i && write_i && !address_sent_q;
  assign wvalid_o = valid_i && write_i && !data_sent_q;
  assign arvalid_o = valid_i && !write_i && !address_sent_q;
  assign ack_o = bvalid_i || rvalid_i;

  always_ff @(posedge clk_i) begin
    if (awvalid_o && awready_i || arvalid_o && arready_i) address_sent_q <= 1'b1;
    if (wvalid_o && wready_i) data_sent_q <= 1'b1;
    if (ack_o || !rst_ni) {address_sent_q, data_sent_q} <= '0;
  end

endmodule
