// The baud generator: one tick for each bit, at any rate, by adding a fraction of a bit in every
// cycle. A tick is at most one cycle late, and the error does not build up.
module signet_baud
  import signet_soc_pkg::*;
#(
    parameter bit MidBit = 0  // the first tick comes after half a bit, as a receiver needs
) (
    input  logic   clk_i,
    input  phase_t step_i,
    input  logic   run_i,
    output logic   tick_o
);

  phase_t phase_q;

  always_ff @(posedge clk_i) begin
    if (run_i) {tick_o, phase_q} <= {1'b0, phase_q} + {1'b0, step_i};
    else {tick_o, phase_q} <= {1'b0, MidBit, {PhaseBits - 1{1'b0}}} | {1'b0, step_i};
  end

endmodule
