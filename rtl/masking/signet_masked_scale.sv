// One side's part of rounding: it divides factor * x + offset by Q. It takes an input every cycle,
// with a latency of ScaleCycles. The factor is 1, or with `decomposes_i` the number of values that a
// high part has, and the quotient is modulo that number.
module signet_masked_scale
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
(
    input  logic   clk_i,
    input  logic   narrow_i,  // there are 44 high parts, not 16; steady
    input  logic   decomposes_i,
    input  coef_t  x_i,
    input  coef_t  offset_i,
    output small_t quotient_o,
    output coef_t  remainder_o
);

  typedef logic [CoefBits+SmallBits-1:0] wide_t;

  wide_t x, most_q, rest_q, total_q;
  small_t top, top_q, quotient_q;
  logic [CoefBits:0] folded_q, less;
  coef_t remainder_q;
  logic by_44;

  assign x = wide_t'(x_i);
  assign by_44 = decomposes_i && narrow_i;
  assign top = total_q[CoefBits+:SmallBits];
  assign less = folded_q - (CoefBits + 1)'(Q);

  always_ff @(posedge clk_i) begin
    most_q <= (by_44 ? x << 5 : decomposes_i ? x << 4 : x) + (by_44 ? x << 3 : '0);
    rest_q <= (by_44 ? x << 2 : '0) + wide_t'(offset_i);
    total_q <= most_q + rest_q;

    // 2^23 is Q + 2^13 - 1.
    folded_q <= 24'(total_q[CoefBits-1:0]) + 24'({top, 13'b0}) - 24'(top);
    top_q <= top;

    remainder_q <= coef_t'(less[CoefBits] ? folded_q : less);
    quotient_q <= top_q + small_t'(!less[CoefBits]);

    remainder_o <= remainder_q;
    quotient_o <= quotient_q == (narrow_i ? 44 : 16) ? '0 : quotient_q;
  end

endmodule
