// Counts through the passes of a command, one step in each cycle.
//
// A step needs results from at most half a layer further on in the previous layer. So a layer can
// start half a layer plus the pipeline's latency after the previous one, if that one has ended.
module signet_flex_schedule
  import signet_flex_ntt_pkg::*;
#(
    parameter int Butterflies = 4,
    parameter int Latency = 14,  // from a read to the first that sees its results
    parameter int RowBits = 6
) (
    input  logic               clk_i,
    input  logic               clear_i,
    input  logic               start_i,
    input  flex_op_e           op_i,  // these three hold from the cycle after the start
    input  logic [        3:0] log_degree_i,
    input  logic               incomplete_i,
    output logic               valid_o,
    output pass_e              pass_o,
    output logic [        3:0] count_o,  // of the passes before this one
    output logic [        3:0] layer_o,
    output logic [RowBits-1:0] step_o,
    output logic [RowBits-1:0] half_rows_o,  // half of a polynomial's rows
    output logic               ends_pass_o,
    output logic               ends_command_o
);

  localparam int LaneBits = $clog2(Butterflies);

  logic running_q, pointwise, last_pass;
  logic [$clog2(Latency)-1:0] pause_q, pause;

  assign pointwise = op_i == FlexPointwise;
  assign half_rows_o = RowBits'(2 ** log_degree_i / (2 * Butterflies));
  assign valid_o = running_q && pause_q == '0;
  assign layer_o = op_i == FlexInverse ? log_degree_i - 1'b1 - count_o : count_o;

  // A product comes out divided by R, so a second pass multiplies it by R^2.
  assign last_pass = pointwise ? count_o[0] : count_o + 1'b1 == log_degree_i;
  assign ends_pass_o = valid_o && step_o == (half_rows_o << pointwise) - 1'b1;
  assign ends_command_o = ends_pass_o && last_pass;

  always_comb begin
    pass_o = pointwise ? PassProduct : op_i == FlexInverse ? PassGentlemanSande : PassCooleyTukey;
    if (incomplete_i && (op_i == FlexInverse ? count_o == '0 : op_i == FlexForward && last_pass))
      pass_o = PassReorder;

    pause = '0;
    for (int log = MinLogDegree; log <= RowBits + LaneBits; log++)
      if (log_degree_i == 4'(log) && Latency > 2 ** log / (4 * Butterflies))
        pause = $bits(pause)'(Latency - 2 ** log / (4 * Butterflies));
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || start_i) {pause_q, count_o, step_o} <= '0;
    else if (ends_pass_o) {pause_q, count_o, step_o} <= {pause, count_o + 1'b1, RowBits'(0)};
    else if (valid_o) step_o <= step_o + 1'b1;
    else if (running_q) pause_q <= pause_q - 1'b1;

    running_q <= !clear_i && (start_i || (running_q && !ends_command_o));
  end

`ifndef SYNTHESIS
  signet_assert a_starts_when_idle (.*, .holds_i(!start_i || !running_q));
`endif

endmodule
