// (x and y) xor w on Boolean shares, a cycle later. This is HPC3 (Knichel and Moradi, CCS 2022), in
// the form of Cassiers et al., ePrint 2023/1600. Its inputs may depend on each other in any way.
module signet_masked_and (
    input  logic       clk_i,
    input  logic [1:0] random_i,
    input  logic [1:0] x_i,
    input  logic [1:0] y_i,
    input  logic [1:0] w_i,
    output logic [1:0] z_o
);

  logic r, m;
  logic [1:0] own_q, x_q, other_y;

  signet_claim #(2) u_claim (.clk_i, .random_i, .mask_o({r, m}));

  for (genvar s = 0; s < 2; s++) begin : g_side
    signet_crossing #(
        .To(s)
    ) u_other (
        .clk_i,
        .block_i(1'b0),
        .data_i (y_i[1-s] ^ r),
        .data_o (other_y[s])
    );
  end

  always_ff @(posedge clk_i) begin
    own_q <= (x_i & (y_i ^ {2{r}})) ^ w_i ^ {2{m}};
    x_q   <= x_i;
  end

  assign z_o = own_q ^ (x_q & other_y);

endmodule
