// Delays a value by Cycles. Only the last register is cleared, so that the others can map to
// shift-register LUTs. The wipe lasts long enough to flush them.
module signet_delay #(
    parameter int Width  = 1,
    parameter int Cycles = 1
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);

  logic [Width-1:0] oldest;

  if (Cycles > 1) begin : g_line
    logic [Cycles-2:0][Width-1:0] line_q;
    always_ff @(posedge clk_i) line_q <= $bits(line_q)'({line_q, data_i});
    assign oldest = line_q[Cycles-2];
  end else begin : g_wire
    assign oldest = data_i;
  end

  always_ff @(posedge clk_i) data_o <= clear_i ? '0 : oldest;

endmodule
