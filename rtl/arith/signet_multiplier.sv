// Computes a * b + c every cycle, with a latency of four, on at most Dsps DSP blocks. Falcon does
// not need c, so a build with only Falcon ignores it.
module signet_multiplier
  import signet_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter schemes_t Schemes = MlDsaOnly,
    parameter int Dsps = 2,
    localparam int Bits = residue_bits(Schemes)
) (
    input  logic                clk_i,
    input  logic                clear_i,
    input  logic     [Bits-1:0] a_i,
    input  logic     [Bits-1:0] b_i,
    input  logic     [Bits-1:0] c_i,
    output product_t            product_o
);

  if (Schemes.ml_dsa) begin : g_wide
    signet_wide_multiplier #(.Dsps(Dsps)) u_multiplier (.*);
  end else begin : g_narrow
    logic [2*Bits-1:0] product;
    logic unused_inputs;

    assign product_o = product_t'(product);
    assign unused_inputs = ^{clear_i, c_i};

    if (Dsps > 0) begin : g_dsp
      logic [Bits-1:0] a_q, a_late_q, b_q, b_late_q;
      logic [2*Bits-1:0] early_q;

      always_ff @(posedge clk_i) begin
        {a_q, a_late_q, b_q, b_late_q} <= {a_i, a_q, b_i, b_q};
        early_q <= a_late_q * b_late_q;
        product <= early_q;
      end
    end else begin : g_luts
      logic [1:0] unused_signs;

      signet_lut_multiplier #(
          .Bits(Bits + 1)
      ) u_multiplier (
          .clk_i,
          .clear_i,
          .a_i      ({1'b0, a_i}),
          .b_i      ({1'b0, b_i}),
          .product_o({unused_signs, product})
      );
    end
  end

endmodule
