// Asserts in simulation that holds_i is high on every clock edge. The instance's name states the
// rule. Registers are undefined until the first wipe, so checking starts after the first clear_i.
`ifndef SYNTHESIS
module signet_assert (
    input logic clk_i,
    input logic clear_i,
    input logic holds_i
);

  /* verilator lint_off PROCASSINIT */
  logic cleared_q = 1'b0;
  /* verilator lint_on PROCASSINIT */

  always @(posedge clk_i) begin
    if (clear_i) cleared_q <= 1'b1;
    else if (cleared_q) assert (holds_i);
  end

endmodule
`endif
