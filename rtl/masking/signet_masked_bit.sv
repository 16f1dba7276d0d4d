// Turns Boolean shares of a bit b into arithmetic shares of weight * b, after BitCycles. It follows
// Schneider et al., PKC 2019, without the last refresh, which two shares do not need.
//
// Side 1 hands over t = weight * b1 - r. With sign = 1 - 2 * b0, the shares are then
// weight * b0 + sign * t and sign * r. Side 0 computes the second too, and hands it over.
module signet_masked_bit
  import signet_masking_pkg::*;
#(
    parameter int Bits = 23,
    localparam type residue_t = logic [Bits-1:0]
) (
    input  logic           clk_i,
    input  residue_t       modulus_i,
    input  residue_t       weight_i,
    input  residue_t       random_i,  // uniform below the modulus
    input  logic     [1:0] bit_i,
    output residue_t [1:0] shares_o
);

  residue_t r;
  residue_t [1:0] leaving, arrived;
  logic b0;

  signet_claim #(Bits) u_claim (.clk_i, .random_i, .mask_o(r));

  signet_difference #(Bits) u_signed_mask (
      .*,
      .a_i         (bit_i[0] ? '0 : r),
      .b_i         (bit_i[0] ? r : '0),
      .difference_o(leaving[0])
  );

  signet_difference #(Bits) u_masked_bit (
      .*,
      .a_i         (bit_i[1] ? weight_i : '0),
      .b_i         (r),
      .difference_o(leaving[1])
  );

  for (genvar s = 0; s < 2; s++) begin : g_side
    signet_crossing #(
        .Width(Bits),
        .To   (s)
    ) u_other (
        .clk_i,
        .block_i(1'b0),
        .data_i (leaving[1-s]),
        .data_o (arrived[s])
    );
  end

  signet_delay #(1, DifferenceCycles + 1) u_b0 (
      .clk_i, .clear_i(1'b0), .data_i(bit_i[0]), .data_o(b0));

  signet_difference #(Bits) u_share0 (
      .*,
      .a_i         (b0 ? weight_i : arrived[0]),
      .b_i         (b0 ? arrived[0] : '0),
      .difference_o(shares_o[0])
  );

  signet_delay #(Bits, DifferenceCycles) u_share1 (
      .clk_i, .clear_i(1'b0), .data_i(arrived[1]), .data_o(shares_o[1]));

endmodule
