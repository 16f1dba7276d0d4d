// One lane of the store unit. It takes a coefficient r every cycle, and RoundCycles later outputs
// the bit field that encodes it, the result of the norm check, and the hint. small_i is the
// matching entry of the small bank: eta - s2, or the high part of w - c * s2.
module signet_round
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter bit Private = 1,  // has the formats of key generation and signing
    parameter bit AddsS2 = 1
) (
    input  logic                      clk_i,
    input  logic                      clear_i,
    input  level_e                    level_i,
    input  encode_e [RoundCycles-1:0] format_i,  // of the coefficient in each stage
    input  coef_t                     r_i,
    input  small_t                    small_i,
    input  logic                      hint_i,  // goes with the last stage
    output field_t                    field_o,
    output logic                      too_large_o,
    output logic                      hint_o
);

  // ---- The high part, and UseHint (Algorithm 40).

  small_t high, top, hinted;
  logic positive, low_too_large;

  signet_decompose u_decompose (
      .clk_i,
      .level_i,
      .r_i,
      .high_o     (high),
      .positive_o (positive),
      .too_large_o(low_too_large)
  );

  assign top = small_t'(by_level(level_i, 43, 15, 15));

  always_comb begin
    if (!hint_i) hinted = high;
    else if (positive) hinted = high == top ? '0 : high + 1'b1;
    else hinted = high == '0 ? top : high - 1'b1;
  end

  // ---- The other fields are the complement of a value plus an offset: of t + 2^12 - 1, whose
  // upper bits are t1 (Algorithm 35), or of z + gamma1 - 1. s2 is added only for t.

  logic signed [3:0] s2;
  coef_t s2_residue, shift, value_q, shifted_q;
  logic [CoefBits:0] sum_q;
  small_t companion;

  assign s2 = AddsS2 && format_i[0] inside {EncodeT1, EncodeT0} ?
      4'(eta(level_i)) - small_i[3:0] : '0;

  always_comb begin
    s2_residue = coef_t'(s2[2:0]);
    for (int s = -4; s < 0; s++) if (s2 == 4'(s)) s2_residue = coef_t'(Q + s);

    // A residue in the upper half of the range represents the negative number residue - Q.
    if (format_i[2] != EncodeZ) shift = 2 ** (T0Bits - 1) - 1;
    else if (level_i == Level44) shift = coef_t'(value_q[22] ? 2 ** 17 - 1 - Q : 2 ** 17 - 1);
    else shift = coef_t'(value_q[22] ? 2 ** 19 - 1 - Q : 2 ** 19 - 1);
  end

  signet_delay #(
      .Width (SmallBits),
      .Cycles(RoundCycles - 1)
  ) u_companion (
      .clk_i,
      .clear_i,
      .data_i(small_i),
      .data_o(companion)
  );

  // ---- A coefficient of z or of c * t0 is too large if it lies from bound to Q - bound.

  coef_t bound, minus_bound;
  logic large_q;

  always_comb begin
    {minus_bound, bound} = {coef_t'(Q - Gamma2Narrow), coef_t'(Gamma2Narrow)};
    for (level_e l = Level44; l <= Level87; l = level_e'(l + 1'b1)) begin
      if (format_i[2] == EncodeZ && level_i == l)
        {minus_bound, bound} = {coef_t'(Q - gamma1(l) + beta(l)), coef_t'(gamma1(l) - beta(l))};
    end
  end

  always_ff @(posedge clk_i) begin
    sum_q <= {1'b0, r_i} + {1'b0, s2_residue};
    value_q <= reduce_once(sum_q);
    shifted_q <= value_q + shift;
    large_q <= format_i[2] inside {EncodeZ, EncodeCheckCt0} &&
        value_q >= bound && value_q <= minus_bound;

    too_large_o <= Private && (large_q || (format_i[3] == EncodeCheckLow && low_too_large));
    hint_o <= high != companion;  // MakeHint (Algorithm 39)

    // The store unit ignores the bits above a format's width.
    field_o <= Private ? ~shifted_q[FieldBits-1:0] : '0;
    if (Private && format_i[3] == EncodeT1) field_o[T1Bits-1:0] <= shifted_q[CoefBits-1:T0Bits];
    else if (Private && format_i[3] == EncodeSecret) field_o[SmallBits-1:0] <= companion;
    else if (!Private || !(format_i[3] inside {EncodeT0, EncodeZ}))
      field_o[SmallBits-1:0] <= hinted;
  end

  logic unused_stage;
  assign unused_stage = ^format_i[1];

endmodule
