// Computes one butterfly a cycle, in either direction at any time. The latency is ButterflyCycles.
//
//   forward (FIPS 204, Algorithm 41):  a - w * b,  a + w * b     with w = -zeta
//   inverse (Algorithm 42):            a + b,      w * (b - a)   with w = zeta
//
// twiddle_i is w in Montgomery form, and comes one cycle after its operands. While the butterfly is
// idle, the MAC unit may use its multiplier through loan_i and product_o.
module signet_butterfly
  import signet_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter schemes_t Schemes = MlDsaOnly,
    parameter int Dsps = 2,
    localparam int Bits = residue_bits(Schemes),
    localparam type residue_t = logic [Bits-1:0]
) (
    input  logic     clk_i,
    input  logic     clear_i,
    input  logic     falcon_i,
    input  logic     inverse_i,
    input  residue_t a_i,
    input  residue_t b_i,
    input  residue_t twiddle_i,
    output residue_t a_o,
    output residue_t b_o,
    input  loan_t    loan_i,
    output product_t product_o
);

  typedef logic [Bits:0] sum_t;
  typedef logic signed [Bits:0] difference_t;

  logic falcon;
  assign falcon = runs_falcon(Schemes, falcon_i);

  function automatic residue_t from_sum(sum_t sum);
    difference_t less = sum - sum_t'(modulus_of(falcon));
    return less[Bits] ? sum[Bits-1:0] : less[Bits-1:0];
  endfunction

  function automatic residue_t from_difference(difference_t difference);
    return residue_t'(canonical(signed_coef_t'(difference), falcon));
  endfunction

  sum_t early_sum_q, late_sum_q;
  difference_t early_difference_q, late_difference_q;
  residue_t passed, twiddled;
  logic inverse_q, late_inverse;

  always_ff @(posedge clk_i) begin
    inverse_q <= inverse_i;
    early_sum_q <= {1'b0, a_i} + {1'b0, inverse_i ? b_i : '0};
    early_difference_q <= {1'b0, b_i} - {1'b0, inverse_i ? a_i : '0};
  end

  signet_multiplier #(
      .Schemes(Schemes),
      .Dsps   (Dsps)
  ) u_multiplier (
      .clk_i,
      .clear_i,
      .a_i(loan_i.valid ? residue_t'(loan_i.a) : from_difference(early_difference_q)),
      .b_i(loan_i.valid ? residue_t'(loan_i.b) : twiddle_i),
      .c_i(loan_i.valid ? residue_t'(loan_i.c) : '0),
      .product_o
  );

  signet_montgomery #(
      .Schemes(Schemes)
  ) u_reduce (
      .clk_i,
      .falcon_i,
      .product_i(product_o),
      .result_o (twiddled)
  );

  signet_delay #(
      .Width (1 + Bits),
      .Cycles(MultiplierCycles + MontgomeryCycles)
  ) u_pass (
      .clk_i,
      .clear_i,
      .data_i({inverse_q, from_sum(early_sum_q)}),
      .data_o({late_inverse, passed})
  );

  always_ff @(posedge clk_i) begin
    late_difference_q <= {1'b0, passed} - {1'b0, late_inverse ? '0 : twiddled};
    late_sum_q <= {1'b0, twiddled} + {1'b0, late_inverse ? '0 : passed};
    a_o <= from_difference(late_difference_q);
    b_o <= from_sum(late_sum_q);
  end

endmodule
