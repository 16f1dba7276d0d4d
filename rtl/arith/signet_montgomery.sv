// Montgomery reduction of a product of two coefficients: product / 2^26 mod Q, or product / 2^24
// mod FalconQ. It takes an input every cycle, with a latency of three.
//
// Each modulus is k * 2^s + 1, so (high * 2^s + low) / 2^s is congruent to high - k * low. Two such
// steps leave a result whose magnitude is below the modulus.
module signet_montgomery
  import signet_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter schemes_t Schemes = MlDsaOnly,
    localparam int Bits = residue_bits(Schemes)
) (
    input  logic                clk_i,
    input  logic                falcon_i,
    input  product_t            product_i,
    output logic     [Bits-1:0] result_o
);

  // -1023 * low = low - 1024 * low, whose last ten bits are those of low.
  function automatic signed_coef_t times_minus_1023(logic [12:0] low);
    return {14'(low[12:10]) - 14'(low), low[9:0]};
  endfunction

  // -3 * low = low - 4 * low, likewise.
  function automatic logic signed [14:0] times_minus_3(logic [11:0] low);
    return {13'(low[11:2]) - 13'(low), low[1:0]};
  endfunction

  logic signed [33:0] once_q;
  signed_coef_t twice_q;
  logic signed [16:0] falcon_once_q;
  logic signed [14:0] falcon_twice_q;
  logic falcon;

  assign falcon = runs_falcon(Schemes, falcon_i);

  always_ff @(posedge clk_i) begin
    once_q <= 34'(product_i[45:13]) + 34'(times_minus_1023(product_i[12:0]));
    twice_q <= signed_coef_t'(once_q >>> 13) + times_minus_1023(once_q[12:0]);

    falcon_once_q <= 17'(product_i[27:12]) + 17'(times_minus_3(product_i[11:0]));
    falcon_twice_q <= 15'(falcon_once_q >>> 12) + times_minus_3(falcon_once_q[11:0]);

    result_o <= Bits'(canonical(falcon ? signed_coef_t'(falcon_twice_q) : twice_q, falcon));
  end

endmodule
