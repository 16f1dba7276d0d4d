// Computes x * w / R modulo q, for x < 2q and w < q, in multiplier_cycles(Width) cycles. The result
// lies between -q and q, and R is 2^(8 * reduction_steps(Width)).
//
// With q = k * 256 + 1, a value high * 256 + low, divided by 256, is high - k * low: Montgomery's
// reduction, one DSP block to a step, and with no constant to derive. The first step starts on the
// lowest partial product, and the others join at the step that reaches their weight.
module signet_flex_multiplier
  import signet_flex_ntt_pkg::*;
#(
    parameter int Width = 23
) (
    input  logic                            clk_i,
    input  logic                            clear_i,
    input  logic signed [Width-DigitBits:0] minus_k_i,
    input  logic        [          Width:0] x_i,
    input  logic        [        Width-1:0] w_i,
    output logic signed [          Width:0] result_o
);

  localparam int Steps = reduction_steps(Width);
  localparam int XLowBits = 3 * DigitBits, WLowBits = 2 * DigitBits;  // a DSP block's operands

  typedef logic signed [Width+WLowBits+1:0] sum_t;

  logic [XLowBits-1:0] x_low_q;
  logic [DigitBits-1:0] x_high_q;
  logic [WLowBits-1:0] w_low_q, w_high_q;
  sum_t first_q;
  sum_t [3:0] second_q;
  sum_t [1:0] third_halves_q;
  sum_t third;
  sum_t sums_q[Steps+1];

  always_ff @(posedge clk_i) begin
    {x_high_q, x_low_q, w_high_q, w_low_q} <= {32'(x_i), 32'(w_i)};
    first_q <= sum_t'(x_low_q * w_low_q);
    sums_q[0] <= first_q;
    second_q <= {second_q[2:0], sum_t'(x_low_q * w_high_q)};
    third_halves_q <= {sum_t'(x_high_q * w_high_q), sum_t'(x_high_q * w_low_q)};
  end

  signet_delay #(
      .Width ($bits(sum_t)),
      .Cycles(5)
  ) u_third (
      .*,
      .data_i((third_halves_q[1] << WLowBits) + third_halves_q[0]),
      .data_o(third)
  );

  for (genvar step = 1; step <= Steps; step++) begin : g_step
    logic signed [Width+1:0] multiple_q;
    sum_t joining, high_q;

    assign joining = step == 2 ? second_q[3] : step == 3 ? third : '0;

    always_ff @(posedge clk_i) begin
      multiple_q <= minus_k_i * signed'({1'b0, sums_q[step-1][DigitBits-1:0]});
      high_q <= (sums_q[step-1] >>> DigitBits) + joining;
      sums_q[step] <= high_q + sum_t'(multiple_q);
    end
  end

  assign result_o = sums_q[Steps][Width:0];

endmodule
