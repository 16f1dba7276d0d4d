// Gives Boolean shares a new mask, and adds a word from outside to either share. It takes an input
// every cycle, with a latency of two.
module signet_refresh #(
    parameter int Width = 64
) (
    input  logic                  clk_i,
    input  logic      [Width-1:0] random_i,
    input  logic [1:0][Width-1:0] shares_i,
    input  logic [1:0]            adds_i,
    input  logic      [Width-1:0] word_i,
    output logic [1:0][Width-1:0] shares_o
);

  logic [1:0][Width-1:0] shares_q, added;
  logic [Width-1:0] mask;

  signet_claim #(Width) u_claim (.clk_i, .random_i, .mask_o(mask));

  for (genvar s = 0; s < 2; s++) begin : g_side
    signet_crossing #(
        .Width(Width),
        .To   (s)
    ) u_gate (
        .clk_i,
        .block_i(!adds_i[s]),
        .data_i (word_i),
        .data_o (added[s])
    );
  end

  always_ff @(posedge clk_i) begin
    shares_q <= shares_i;
    shares_o <= shares_q ^ added ^ {2{mask}};
  end

endmodule
