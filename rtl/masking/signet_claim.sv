// Takes random bits for one gadget. `make leakage` checks that no bit is claimed twice.
module signet_claim
  import signet_masking_pkg::*;
#(
    parameter int Width = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] random_i,
    output logic [Width-1:0] mask_o
);

  signet_crossing #(
      .Width(Width),
      .To   (Mask)
  ) u_mask (
      .clk_i,
      .block_i(1'b0),
      .data_i (random_i),
      .data_o (mask_o)
  );

endmodule
