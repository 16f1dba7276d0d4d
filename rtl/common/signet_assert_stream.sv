// Asserts in simulation that a word, once offered, stays offered and unchanged until it is taken.
`ifndef SYNTHESIS
module signet_assert_stream #(
    parameter int Width = 64
) (
    input logic             clk_i,
    input logic             clear_i,
    input logic             valid_i,
    input logic             ready_i,
    input logic [Width-1:0] data_i
);

  logic stalled_q;
  logic [Width-1:0] data_q;

  always_ff @(posedge clk_i) {stalled_q, data_q} <= clear_i ? '0 : {valid_i && !ready_i, data_i};

  signet_assert a_holds (.*, .holds_i(!stalled_q || (valid_i && data_i == data_q)));

endmodule
`endif
