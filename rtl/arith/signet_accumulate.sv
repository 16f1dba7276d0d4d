// Computes addend + product / 256 mod Q or FalconQ, for a product of two coefficients. It takes an
// input every cycle, with a latency of four. Every input of an inverse transform has passed through
// here, so this division is that transform's scaling, which then needs no pass of its own.
module signet_accumulate
  import signet_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter schemes_t Schemes = MlDsaOnly,
    localparam int Bits = residue_bits(Schemes)
) (
    input  logic                clk_i,
    input  logic                falcon_i,
    input  product_t            product_i,
    input  logic     [Bits-1:0] addend_i,
    output logic     [Bits-1:0] result_o
);

  // low / 256 = (256 - low) * (q - 1) / 256 + 1 mod q. (Q - 1) / 256 is 1023 * 32, so for Q the
  // result is just a rearrangement of the bits of low. (FalconQ - 1) / 256 is 3 * 16.
  logic [7:0] low;
  logic [8:0] rest;
  coef_t low_divided;

  assign low = product_i[7:0];
  assign rest = 9'd256 - 9'(low);
  assign low_divided = {~low, 2'b11, low, 5'b00001};

  logic [37:0] sum_q;
  logic [28:0] once_q;
  logic [23:0] twice_q;

  // 2^23 = 2^13 - 1 mod Q folds the upper bits into the lower. Two folds leave a value below 2Q.
  always_ff @(posedge clk_i) begin
    sum_q <= product_i[45:8] + 38'(low_divided) + 38'(addend_i);
    once_q <= 29'(sum_q[22:0]) + 29'({sum_q[37:23], 13'b0}) - 29'(sum_q[37:23]);
    twice_q <= 24'(once_q[22:0]) + 24'({once_q[28:23], 13'b0}) - 24'(once_q[28:23]);
  end

  logic [9:0] thrice_q;
  logic [19:0] high_q, whole_q;
  logic signed [FalconBits:0] folded_q;
  logic [FalconBits-1:0] falcon_result;

  always_ff @(posedge clk_i) begin
    thrice_q <= {rest, 1'b0} + 10'(rest);
    high_q <= product_i[27:8] + 20'(addend_i[FalconBits-1:0]);
    whole_q <= high_q + 20'({thrice_q, 4'b0001});
    folded_q <= falcon_fold(whole_q);
  end

  assign falcon_result = FalconBits'(canonical(signed_coef_t'(folded_q), 1));

  always_ff @(posedge clk_i)
    result_o <= runs_falcon(Schemes, falcon_i) ? Bits'(falcon_result) : Bits'(reduce_once(twice_q));

endmodule
