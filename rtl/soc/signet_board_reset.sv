// The SoC's reset on an FPGA. It holds from configuration until the clock is steady, and while the
// button is down.
module signet_board_reset (
    input  logic clk_i,
    input  logic locked_i,  // asynchronous
    input  logic button_i,  // asynchronous
    output logic rst_no
);

  // The initial values are the reset after configuration.
  /* verilator lint_off PROCASSINIT */
  (* ASYNC_REG = "TRUE" *) logic [1:0] released_q = '0;
  logic [3:0] running_q = '0;
  /* verilator lint_on PROCASSINIT */

  always @(posedge clk_i) begin
    released_q <= {released_q[0], locked_i && !button_i};
    running_q  <= released_q[1] ? {running_q[2:0], 1'b1} : '0;
  end

  assign rst_no = running_q[3];

endmodule
