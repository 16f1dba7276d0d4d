// signet_delay gives each value after exactly Cycles, or zero after a clear.
`include "formal.svh"

module delay_proof #(
    parameter int Cycles = 3
) (
    input logic clk_i, clear_i, pick_i,
    input logic [3:0] data_i
);

  logic [3:0] data_o, data_q, age_q;
  logic cleared_q;

  signet_delay #(.Width(4), .Cycles(Cycles)) dut (.*);

  `START(1'b1)

  always_ff @(posedge clk_i) begin
    cleared_q <= clear_i;
    if (started && age_q inside {[1 : Cycles - 1]}) age_q <= age_q + 1'b1;
    else {age_q, data_q} <= {4'(pick_i), data_i};
  end

  `ASSERT(is_on_time, cleared_q ? data_o == '0 : age_q != Cycles || data_o == data_q)
  `COVER(arrives, age_q == Cycles && data_o != '0)

endmodule
