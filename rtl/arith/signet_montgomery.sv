// product / 2^26 mod Q, in three cycles, for a product of two coefficients.
//
// 2^-13 = -1023 mod Q, so a value high * 2^13 + low, divided by 2^13, is high - 1023 * low. Two
// such steps leave a result in (-Q, 2^20].
module signet_montgomery
  import signet_pkg::*;
  import signet_arith_pkg::*;
(
    input  logic     clk_i,
    input  product_t product_i,
    output coef_t    result_o
);

  // -1023 * low = low - 1024 * low, whose last ten bits are those of low.
  function automatic signed_coef_t times_minus_1023(logic [12:0] low);
    return {14'(low[12:10]) - 14'(low), low[9:0]};
  endfunction

  logic signed [33:0] once_q;
  signed_coef_t twice_q;

  always_ff @(posedge clk_i) begin
    once_q   <= 34'(product_i[45:13]) + 34'(times_minus_1023(product_i[12:0]));
    twice_q  <= signed_coef_t'(once_q >>> 13) + times_minus_1023(once_q[12:0]);
    result_o <= canonical(twice_q);
  end

endmodule
