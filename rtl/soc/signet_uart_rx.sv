// Receives bytes of 8 bits with no parity, sampling each bit in its middle. A byte without its
// stop bit is dropped.
module signet_uart_rx
  import signet_soc_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_ni,
    input  phase_t       step_i,
    input  logic         rx_i,     // asynchronous
    output logic         valid_o,  // for one cycle
    output logic   [7:0] data_o
);

  localparam logic [3:0] StartBit = 10, StopBit = 1;

  (* ASYNC_REG = "TRUE" *) logic [1:0] sync_q;
  logic line, previous_q, tick;
  logic [3:0] left_q;

  assign line = sync_q[1];

  signet_baud #(
      .MidBit(1)
  ) u_baud (
      .*,
      .run_i (left_q != 0),
      .tick_o(tick)
  );

  always_ff @(posedge clk_i) begin
    sync_q <= {sync_q[0], rx_i};
    previous_q <= line;
    valid_o <= 1'b0;
    if (!rst_ni) begin
      left_q <= '0;
    end else if (left_q == 0) begin
      if (previous_q && !line) left_q <= StartBit;
    end else if (tick) begin
      left_q <= left_q == StartBit && line ? '0 : left_q - 1'b1;
      if (left_q == StopBit) valid_o <= line;
      else data_o <= {line, data_o[7:1]};
    end
  end

`ifndef SYNTHESIS
  a_count_in_range : assert property (@(posedge clk_i) disable iff (!rst_ni) left_q <= StartBit);
`endif

endmodule
