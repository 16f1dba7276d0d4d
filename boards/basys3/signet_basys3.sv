// The SoC on Digilent's Basys 3. Simulated, and not yet run on a board.
module signet_basys3 #(
    parameter Firmware = "server.hex"
) (
    input  logic       clk_i,       // 100 MHz
    input  logic       reset_i,     // the centre button
    input  logic [3:0] switches_i,  // the baud rate
    input  logic       rx_i,
    output logic       tx_o,
    output logic [3:0] leds_o
);

  // The initial values are the reset after configuration.
  /* verilator lint_off PROCASSINIT */
  (* ASYNC_REG = "TRUE" *) logic [1:0] released_q = '0;
  logic [3:0] running_q = '0;
  /* verilator lint_on PROCASSINIT */

  always @(posedge clk_i) begin
    released_q <= {released_q[0], !reset_i};
    running_q  <= released_q[1] ? {running_q[2:0], 1'b1} : '0;
  end

  signet_soc #(
      .Firmware(Firmware)
  ) u_soc (
      .clk_i,
      .rst_ni(running_q[3]),
      .baud_i(switches_i),
      .rx_i,
      .tx_o,
      .leds_o
  );

endmodule
