// One lane of the store unit: from a coefficient r of a result, the field that a format encodes, and
// the verdicts on it, in RoundCycles. The format holds for a whole polynomial.
//
// small_i is the coefficient's companion in the small bank: eta - s2, or the high part of w - c * s2.
module signet_round
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
(
    input  logic    clk_i,
    input  logic    clear_i,
    input  level_e  level_i,
    input  encode_e format_i,
    input  coef_t   r_i,
    input  small_t  small_i,
    input  logic    hint_i,       // of the signature under verification; a cycle before field_o
    output field_t  field_o,
    output logic    too_large_o,
    output logic    hint_o
);

  // ---- t = r + s2, for key generation. Other formats add 0.

  logic signed [3:0] s2;
  coef_t s2_residue, r_q, r_late_q, r_last_q;
  logic [CoefBits:0] sum_q;
  coef_t value_q;

  assign s2 = format_i == EncodeT1 || format_i == EncodeT0 ? 4'(eta(level_i)) - small_i[3:0] : '0;

  always_comb begin
    s2_residue = coef_t'(s2[2:0]);
    for (int s = -4; s < 0; s++) if (s2 == 4'(s)) s2_residue = coef_t'(Q + s);
  end

  always_ff @(posedge clk_i) begin
    sum_q <= {1'b0, r_i} + {1'b0, s2_residue};
    value_q <= reduce_once(sum_q);
    {r_q, r_late_q, r_last_q} <= clear_i ? '0 : {value_q, r_q, r_late_q};
  end

  small_t high, companion;
  logic signed [19:0] low;

  signet_decompose u_decompose (
      .clk_i,
      .level_i,
      .r_i   (value_q),
      .high_o(high),
      .low_o (low)
  );

  signet_delay #(
      .Width (SmallBits),
      .Cycles(RoundCycles - 1)
  ) u_companion (
      .clk_i,
      .clear_i,
      .data_i(small_i),
      .data_o(companion)
  );

  // ---- The fields.

  coef_t rounded_q;  // t1 above, and t0 + 2^12 - 1 below (Algorithm 35)
  field_t z_field_q, z_offset;
  small_t top_high, hinted;

  // Q - r stands for -r in the upper half.
  assign z_offset = field_t'(r_late_q[22] ?
      by_level(level_i, gamma1(Level44) + Q, gamma1(Level65) + Q, gamma1(Level87) + Q) :
      gamma1(level_i));
  assign top_high = small_t'(by_level(level_i, 43, 15, 15));

  always_comb begin  // UseHint (Algorithm 40)
    if (low > 0) hinted = high == top_high ? '0 : high + 1'b1;
    else hinted = high == '0 ? top_high : high - 1'b1;
  end

  always_ff @(posedge clk_i) begin
    rounded_q <= r_late_q + coef_t'(2 ** (T0Bits - 1) - 1);
    z_field_q <= z_offset - r_late_q[FieldBits-1:0];
    hint_o <= high != companion;  // MakeHint (Algorithm 39)
    case (format_i)
      EncodeSecret: field_o <= field_t'(companion);
      EncodeT1: field_o <= field_t'(rounded_q[CoefBits-1:T0Bits]);
      EncodeT0: field_o <= field_t'({~rounded_q[T0Bits-1:0]});
      EncodeZ: field_o <= z_field_q;
      default: field_o <= format_i == EncodeUseHint && hint_i ? field_t'(hinted) : field_t'(high);
    endcase
  end

  // ---- The norm: a value is too large from `bound` up to the residue of -bound.

  function automatic logic [1:0][CoefBits-1:0] limits(encode_e format, level_e level);
    int bound = format == EncodeCheckLow ? gamma2(level) - beta(level) :
        format == EncodeCheckCt0 ? gamma2(level) : gamma1(level) - beta(level);
    return {coef_t'((format == EncodeCheckLow ? 0 : Q) - bound), coef_t'(bound)};
  endfunction

  coef_t checked, bound, minus_bound;

  always_comb begin
    {minus_bound, bound} = '0;
    for (int l = 0; l < 3; l++) begin
      if (level_i == level_e'(l))
        {minus_bound, bound} = format_i == EncodeCheckLow ? limits(EncodeCheckLow, level_e'(l)) :
            format_i == EncodeCheckCt0 ? limits(EncodeCheckCt0, level_e'(l)) :
            limits(EncodeZ, level_e'(l));
    end
  end

  assign checked = format_i == EncodeCheckLow ? coef_t'(low) : r_last_q;

  always_ff @(posedge clk_i) too_large_o <= checked >= bound && checked <= minus_bound;

endmodule
