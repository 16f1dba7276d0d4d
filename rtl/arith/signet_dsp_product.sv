// The product of a coefficient and a factor of up to 17 bits, with a latency of one.
//
// That is one DSP block where a block multiplies 24 by 17 bits. For a part with 18 x 18 blocks,
// define SIGNET_DSP_18X18: each block then has its own register, and their sum waits for the next
// cycle. Synthesis would put that sum before the register, on the longest path of the engine.
module signet_dsp_product
  import signet_pkg::*;
#(
    parameter int Bits = 17
) (
    input  logic                      clk_i,
    input  coef_t                     a_i,
    input  logic  [         Bits-1:0] b_i,
    output logic  [CoefBits+Bits-1:0] product_o
);

`ifdef SIGNET_DSP_18X18
  localparam int BlockBits = 18;

  logic [BlockBits+Bits-1:0] low_q;
  logic [CoefBits-BlockBits+Bits-1:0] high_q;

  always_ff @(posedge clk_i) begin
    low_q  <= a_i[BlockBits-1:0] * b_i;
    high_q <= a_i[CoefBits-1:BlockBits] * b_i;
  end

  assign product_o = {high_q, BlockBits'(0)} + $bits(product_o)'(low_q);
`else
  always_ff @(posedge clk_i) product_o <= a_i * b_i;
`endif

endmodule
