// The 46-bit product of two coefficients, in four cycles.
//
// It is split by hand into two products that each fit a DSP block with all its registers, and the
// second block adds them.
module signet_multiplier
  import signet_pkg::*;
(
    input  logic                   clk_i,
    input  coef_t                  a_i,
    input  coef_t                  b_i,
    output logic  [2*CoefBits-1:0] product_o
);

  localparam int LowBits = 13;
  localparam int HighBits = CoefBits - LowBits;

  coef_t a_q, a_late_q, b_q;
  logic [HighBits-1:0] b_late_q;
  logic [CoefBits+LowBits-1:0] low_early_q, low_q;
  logic [CoefBits+HighBits-1:0] high_q, upper_q;
  logic [LowBits-1:0] lower_q;

  always_ff @(posedge clk_i) begin
    a_q <= a_i;
    b_q <= b_i;

    low_early_q <= a_q * b_q[LowBits-1:0];
    a_late_q <= a_q;
    b_late_q <= b_q[CoefBits-1:LowBits];

    low_q <= low_early_q;
    high_q <= a_late_q * b_late_q;

    upper_q <= high_q + $bits(upper_q)'(low_q[CoefBits+LowBits-1:LowBits]);
    lower_q <= low_q[LowBits-1:0];
  end

  assign product_o = {upper_q, lower_q};

endmodule
