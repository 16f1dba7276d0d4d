// Turns Boolean shares of a field f into shares of offset - f modulo Modulus. It takes an input every
// cycle, with a latency of convert_cycles(Bits). It follows Coron et al., CHES 2014.
//
// Side 1 draws r, and side 0 learns the low bits of f + r, which are uniform. The carry stays in
// shares. Then f = low + 2^Bits * carry - r.
module signet_masked_convert
  import signet_masking_pkg::*;
#(
    parameter int Bits = 20,
    parameter int Modulus = signet_pkg::Q,  // above 2^Bits
    localparam int ResidueBits = $clog2(Modulus),
    localparam type residue_t = logic [ResidueBits-1:0]
) (
    input  logic                       clk_i,
    input  logic     [2:0][Bits-1:0] random_i,
    input  residue_t                   residue_i,  // uniform
    input  residue_t                   offset_i,  // steady while fields are under way
    input  logic     [1:0][Bits-1:0] field_i,
    output residue_t [1:0]           shares_o
);

  logic [Bits-1:0] mask, r, late_r, own_low_q, other_low, low;
  logic [1:0][Bits:0] sum;
  residue_t modulus_i;
  residue_t [1:0] rest, carry;

  assign modulus_i = residue_t'(Modulus);

  signet_claim #(Bits) u_claim (.clk_i, .random_i(random_i[2]), .mask_o(mask));
  signet_crossing #(Bits, 1) u_r (.clk_i, .block_i(1'b0), .data_i(mask), .data_o(r));

  signet_masked_adder #(Bits) u_adder (
      .clk_i,
      .random_i(random_i[1:0]),
      .a_i     (field_i),
      .b_i     ({r, Bits'(0)}),
      .sum_o   (sum)
  );

  signet_masked_bit #(ResidueBits) u_carry (
      .*,
      .weight_i(residue_t'(2 ** Bits)),
      .random_i(residue_i),
      .bit_i   ({sum[1][Bits], sum[0][Bits]}),
      .shares_o(carry)
  );

  always_ff @(posedge clk_i) own_low_q <= sum[0][Bits-1:0];

  signet_crossing #(Bits, 0) u_other_low (
      .clk_i, .block_i(1'b0), .data_i(sum[1][Bits-1:0]), .data_o(other_low));
  signet_delay #(Bits, BitCycles - 1 - DifferenceCycles) u_low (
      .clk_i, .clear_i(1'b0), .data_i(own_low_q ^ other_low), .data_o(low));
  signet_difference #(ResidueBits) u_rest (
      .*, .a_i(offset_i), .b_i(residue_t'(low)), .difference_o(rest[0]));

  signet_delay #(Bits, adder_cycles(Bits) + BitCycles) u_late_r (
      .clk_i, .clear_i(1'b0), .data_i(r), .data_o(late_r));
  assign rest[1] = residue_t'(late_r);

  for (genvar s = 0; s < 2; s++) begin : g_side
    signet_difference #(ResidueBits) u_share (
        .*, .a_i(rest[s]), .b_i(carry[s]), .difference_o(shares_o[s]));
  end

endmodule
