// addend + product / 256 mod Q, in four cycles, for a product of two coefficients.
//
// Whatever is transformed back has been through here, so this division is the inverse transform's
// scaling, and it needs no pass of its own.
module signet_accumulate
  import signet_pkg::*;
  import signet_arith_pkg::*;
(
    input  logic     clk_i,
    input  product_t product_i,
    input  coef_t    addend_i,
    output coef_t    result_o
);

  // low / 256 = (256 - low) * (Q - 1) / 256 + 1 mod Q, and as (Q - 1) / 256 is 1023 * 32, the bits
  // of that are those of low, rearranged.
  logic [7:0] low;
  coef_t low_divided;
  assign low = product_i[7:0];
  assign low_divided = {~low, 2'b11, low, 5'b00001};

  logic [37:0] sum_q;
  logic [28:0] once_q;
  logic [23:0] twice_q;

  // 2^23 = 2^13 - 1 mod Q folds the upper bits down. Twice is enough to get below 2Q.
  always_ff @(posedge clk_i) begin
    sum_q <= product_i[45:8] + 38'(low_divided) + 38'(addend_i);
    once_q <= 29'(sum_q[22:0]) + 29'({sum_q[37:23], 13'b0}) - 29'(sum_q[37:23]);
    twice_q <= 24'(once_q[22:0]) + 24'({once_q[28:23], 13'b0}) - 24'(once_q[28:23]);
    result_o <= reduce_once(twice_q);
  end

endmodule
