// Packs groups of up to MaxBits bits into words, lowest bits first, at one group a cycle. The
// parent counts the bits: it supplies a group and its position only while less than a word is
// pending, and raises take_i for each complete word. That word appears two cycles later.
module signet_packer
  import signet_pkg::*;
#(
    parameter int MaxBits = 40,
    parameter int Grain = 2,  // a power of two that divides every position
    localparam int GrainBits = $clog2(Grain)
) (
    input  logic                clk_i,
    input  logic                clear_i,
    input  logic  [MaxBits-1:0] bits_i,  // zero above the group, and when there is none
    input  logic  [5:GrainBits] position_i,
    input  logic                take_i,
    output word_t               word_o
);

  localparam int Bits = MaxBits + WordBits - Grain;

  logic [Bits-1:0] shifted, shifted_q, waiting_q, merged;
  logic take_q;

  always_comb begin  // The smallest shift comes first, while there are fewest bits to move.
    shifted = Bits'(bits_i);
    for (int b = GrainBits; b < 6; b++) if (position_i[b]) shifted <<= 2 ** b;
  end

  assign merged = waiting_q | shifted_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {shifted_q, take_q, waiting_q, word_o} <= '0;
    else begin
      {shifted_q, take_q} <= {shifted, take_i};
      waiting_q <= take_q ? merged >> WordBits : merged;
      word_o <= merged[WordBits-1:0];
    end
  end

`ifndef SYNTHESIS
  signet_assert a_groups_do_not_overlap (.*, .holds_i((waiting_q & shifted_q) == '0));
`endif

endmodule
