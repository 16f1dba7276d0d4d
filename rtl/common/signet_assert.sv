// Asserts in simulation that holds_i is high on every clock edge. The instance's name states the
// rule. Registers are undefined until the first wipe, so checking starts after the first clear_i.
// That must last, since the registers that pass the wipe along may power up with a brief one.
`ifndef SYNTHESIS
module signet_assert #(
    parameter int ClearCycles = 4
) (
    input logic clk_i,
    input logic clear_i,
    input logic holds_i
);

  /* verilator lint_off PROCASSINIT */
  int cleared_for_q = 0;
  /* verilator lint_on PROCASSINIT */

  always @(posedge clk_i) begin
    if (cleared_for_q < ClearCycles) cleared_for_q <= clear_i ? cleared_for_q + 1 : 0;
    else if (!clear_i) assert (holds_i);
  end

endmodule
`endif
