// signet_select gives the word that its index names.
`include "formal.svh"

module select_proof #(
    parameter int Words = 16
) (
    input logic clk_i,
    input logic [Words-1:0][1:0] words_i,
    input logic [$clog2(Words)-1:0] index_i
);

  logic [1:0] word_o;

  signet_select #(.Width(2), .Words(Words)) dut (.*);

  `START(1'b1)
  `ASSUME(index_i < Words)
  `ASSERT(picks_its_word, word_o == words_i[index_i])
  `COVER(picks_the_last, index_i == Words - 1)

endmodule
