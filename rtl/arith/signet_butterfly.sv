// One butterfly of either transform, in ButterflyCycles. The direction may change in any cycle.
//
//   forward (FIPS 204, Algorithm 41):  a - w * b,  a + w * b     with w = -zeta
//   inverse (Algorithm 42):            a + b,      w * (b - a)   with w = zeta
//
// twiddle_i is w * 2^26, and comes one cycle after its operands. While the butterfly is empty,
// the MAC unit may borrow its multiplier.
module signet_butterfly
  import signet_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter int Dsps = 2
) (
    input  logic     clk_i,
    input  logic     clear_i,
    input  logic     inverse_i,
    input  coef_t    a_i,
    input  coef_t    b_i,
    input  coef_t    twiddle_i,
    output coef_t    a_o,
    output coef_t    b_o,
    input  loan_t    loan_i,
    output product_t product_o
);

  logic [CoefBits:0] early_sum_q, late_sum_q;
  signed_coef_t early_difference_q, late_difference_q;
  coef_t passed, twiddled;
  logic inverse_q, late_inverse;

  always_ff @(posedge clk_i) begin
    inverse_q <= inverse_i;
    early_sum_q <= {1'b0, a_i} + {1'b0, inverse_i ? b_i : '0};
    early_difference_q <= subtract(b_i, inverse_i ? a_i : '0);
  end

  signet_multiplier #(
      .Dsps(Dsps)
  ) u_multiplier (
      .clk_i,
      .clear_i,
      .a_i(loan_i.valid ? loan_i.a : canonical(early_difference_q)),
      .b_i(loan_i.valid ? loan_i.b : twiddle_i),
      .c_i(loan_i.valid ? loan_i.c : '0),
      .product_o
  );

  signet_montgomery u_reduce (
      .clk_i,
      .product_i(product_o),
      .result_o (twiddled)
  );

  signet_delay #(
      .Width (1 + CoefBits),
      .Cycles(MultiplierCycles + MontgomeryCycles)
  ) u_pass (
      .clk_i,
      .clear_i,
      .data_i({inverse_q, reduce_once(early_sum_q)}),
      .data_o({late_inverse, passed})
  );

  always_ff @(posedge clk_i) begin
    late_difference_q <= subtract(passed, late_inverse ? '0 : twiddled);
    late_sum_q <= {1'b0, twiddled} + {1'b0, late_inverse ? '0 : passed};
    a_o <= canonical(late_difference_q);
    b_o <= reduce_once(late_sum_q);
  end

endmodule
