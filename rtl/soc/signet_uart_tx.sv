// Sends bytes of 8 bits with no parity and one stop bit. One byte waits while another is sent, so
// that they follow each other without a gap.
module signet_uart_tx
  import signet_soc_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_ni,
    input  phase_t       step_i,
    input  logic         valid_i,
    output logic         ready_o,
    input  logic   [7:0] data_i,
    output logic         idle_o,
    output logic         tx_o
);

  logic [7:0] waiting_q;
  logic [8:0] rest_q;  // the bits after the one on the line, up to the stop bit, then zeros
  logic sending_q, tick;

  assign idle_o = ready_o && !sending_q;

  signet_baud u_baud (
      .*,
      .run_i (sending_q),
      .tick_o(tick)
  );

  always_ff @(posedge clk_i) begin
    if (valid_i && ready_o) {ready_o, waiting_q} <= {1'b0, data_i};
    if (!sending_q || tick) begin
      if (rest_q != 0) {rest_q, tx_o} <= {1'b0, rest_q};
      else if (!ready_o) {sending_q, ready_o, rest_q, tx_o} <= {3'b111, waiting_q, 1'b0};
      else sending_q <= 1'b0;
    end
    if (!rst_ni) {sending_q, ready_o, rest_q, tx_o} <= {2'b01, 9'b0, 1'b1};
  end

`ifndef SYNTHESIS
  a_byte_holds : assert property (@(posedge clk_i) disable iff (!rst_ni)
      valid_i && !ready_o |=> valid_i && $stable(data_i));
`endif

endmodule
