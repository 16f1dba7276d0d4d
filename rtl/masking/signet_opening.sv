// Makes shares public, a cycle later. A share that is not asked for shows as zero.
//
// The shares need no refresh first: a probe then sees one uniform share and the public value.
module signet_opening
  import signet_masking_pkg::*;
#(
    parameter int Width = 1
) (
    input  logic                  clk_i,
    input  logic [1:0]            opens_i,
    input  logic [1:0][Width-1:0] shares_i,
    output logic [1:0][Width-1:0] shares_o
);

  for (genvar s = 0; s < 2; s++) begin : g_side
    signet_crossing #(
        .Width(Width),
        .To   (Opened)
    ) u_gate (
        .clk_i,
        .block_i(!opens_i[s]),
        .data_i (shares_i[s]),
        .data_o (shares_o[s])
    );
  end

endmodule
