// signet_round against FIPS 204, Algorithms 35, 36, 39 and 40 and the norm checks: on every
// residue, level, hint and companion, with the format changing in any cycle. The residue is given
// by its quotient and its centred remainder, so that nothing here divides.
`include "formal.svh"

module round_proof
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
  import field_pkg::*;
#(
    parameter bit Private = 1
) (
    input logic clk_i, hint_i,
    input encode_e kind_i,
    input small_t quotient_i, small_i,
    input logic signed [19:0] remainder_i
);

  level_e level_i;
  field_t field_o;
  logic too_large_o, hint_o;
  int r;

  `FILL(RoundCycles)
  `CONSTANT(level_i)
  `HISTORY(kinds, kind_i, RoundCycles)
  `HISTORY(given, {r, quotient_i, remainder_i, small_i}, RoundCycles)
  `HISTORY(hints, hint_i, 1)

  signet_round #(.Private(Private)) dut (
      .*, .clear_i(1'b0), .r_i(coef_t'(r)), .format_i({kinds[RoundCycles-1:1], kind_i})
  );

  assign r = remainder_i +
      int'(level_i == Level44 ? quotient_i * 2 * Gamma2Narrow : quotient_i * 2 * Gamma2Wide);

  `ASSUME(level_i <= Level87 && r >= 0 && r < Q)
  `ASSUME(remainder_i > -gamma2(level_i) && remainder_i <= gamma2(level_i))
  `ASSUME(!(kind_i inside {EncodeT1, EncodeT0}) || small_i <= 2 * eta(level_i))

  encode_e kind;
  small_t quotient, companion;
  logic signed [19:0] remainder;
  int value, steps, high, low, hinted, centred, t, t0;

  always_comb begin
    {kind, value, quotient, remainder, companion} = {kinds[RoundCycles], given[RoundCycles]};
    steps = by_level(level_i, 88 / 2, 32 / 2, 32 / 2);
    high = quotient == steps ? 0 : quotient;
    low = remainder - int'(quotient == steps);
    hinted = !hints[1] ? high : low > 0 ? high + 1 : high - 1;
    hinted = hinted < 0 ? hinted + steps : hinted == steps ? 0 : hinted;
    centred = value > Q / 2 ? value - Q : value;
    t = value + eta(level_i) - int'(companion);
    t = t < 0 ? t + Q : t >= Q ? t - Q : t;
    t0 = t[12:0] > 4096 ? int'(t[12:0]) - 8192 : int'(t[12:0]);
  end

  `ASSERT(use_hint, !(kind inside {EncodeUseHint, EncodeCheckLow}) ||
      field_o[SmallBits-1:0] == hinted)
  `ASSERT(make_hint, hint_o == (high != companion))
  `COVER(wraps, kind == EncodeUseHint && quotient == steps && hinted == steps - 1)

  if (Private) begin : g_private
    `ASSERT(power2round, (kind != EncodeT1 || field_o[T1Bits-1:0] == (t - t0) >>> 13) &&
        (kind != EncodeT0 || field_o[T0Bits-1:0] == 4096 - t0))
    `ASSERT(packs_z, kind != EncodeZ || too_large_o ||
        (int'(field_o) & (2 * gamma1(level_i) - 1)) == gamma1(level_i) - centred)
    `ASSERT(checks_norms, too_large_o == (
        kind == EncodeZ ? size_of(centred) >= gamma1(level_i) - beta(level_i) :
        kind == EncodeCheckLow ? size_of(low) >= gamma2(level_i) - beta(level_i) :
        kind == EncodeCheckCt0 && size_of(centred) >= Gamma2Narrow))
    `COVER(t_wraps, kind == EncodeT0 && t < value - 4)
  end

endmodule
