// A combinational multiplexer, built as a tree of 4-to-1 multiplexers that each take one six-input
// LUT per bit. Synthesis of a plain `words_i[index_i]` takes about 50% more LUTs.
module signet_select #(
    parameter int Width = 8,
    parameter int Words = 16,
    localparam int IndexBits = $clog2(Words)
) (
    input  logic [    Words-1:0][Width-1:0] words_i,
    input  logic [IndexBits-1:0]            index_i,  // past the end, it picks any word
    output logic [    Width-1:0]            word_o
);

  localparam int Levels = (IndexBits + 1) / 2;

  logic [2*Levels-1:0] index;
  assign index = $bits(index)'(index_i);

  for (genvar level = 0; level < Levels; level++) begin : g_level
    localparam int Offered = (Words - 1) / 4 ** level + 1, Chosen = (Offered + 3) / 4;
    logic [Width-1:0] offered[Offered], chosen[Chosen];

    for (genvar i = 0; i < Offered; i++) begin : g_offered
      if (level == 0) begin : g_first
        assign offered[i] = words_i[i];
      end else begin : g_later
        assign offered[i] = g_level[level-1].chosen[i];
      end
    end

    for (genvar i = 0; i < Chosen; i++) begin : g_chosen
      logic [Width-1:0] four[4];
      for (genvar j = 0; j < 4; j++) begin : g_choice
        assign four[j] = offered[signet_pkg::smaller(4*i+j, Offered-1)];
      end
      assign chosen[i] = four[index[2*level+:2]];
    end
  end

  assign word_o = g_level[Levels-1].chosen[0];

endmodule
