// A delay commutator, with a latency of Distance + 1 cycles. It swaps bit 0 of a coefficient's lane
// number with one bit of its cycle number: while swap_i is high, the even lanes change places with
// the odd lanes of Distance cycles earlier.
//
// Butterflies always pair neighbouring lanes. For a layer that pairs lanes further apart, the
// commutator before its stage shuffles the lanes, and the one after it restores their order.
module signet_commutator
  import signet_pkg::*;
  import signet_ntt_pkg::*;
#(
    parameter int Lanes = 2,
    parameter int Distance = 1,
    parameter int Bits = CoefBits,
    localparam type group_t = logic [Lanes-1:0][Bits-1:0]
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         swap_i,
    input  logic   [1:0] paired_before_i,  // goes with data_i
    input  logic   [1:0] paired_after_i,  // comes Distance cycles later
    input  group_t       data_i,
    output group_t       data_o
);

  function automatic group_t shuffle(group_t group, logic [1:0] paired);
    group_t shuffled = group;
    for (int b = 1; b < $clog2(Lanes); b++)
      for (int lane = 0; lane < Lanes; lane++)
        if (paired == 2'(b)) shuffled[lane] = group[swap_bits(lane, b)];
    return shuffled;
  endfunction

  group_t entering, leaving;

  assign entering = shuffle(data_i, paired_before_i);

  for (genvar even = 0; even < Lanes; even += 2) begin : g_pair
    logic [Bits-1:0] waited;

    signet_delay #(
        .Width (Bits),
        .Cycles(Distance)
    ) u_odd (
        .clk_i,
        .clear_i,
        .data_i(entering[even+1]),
        .data_o(waited)
    );

    signet_delay #(
        .Width (Bits),
        .Cycles(Distance)
    ) u_even (
        .clk_i,
        .clear_i,
        .data_i(swap_i ? waited : entering[even]),
        .data_o(leaving[even])
    );

    assign leaving[even+1] = swap_i ? entering[even] : waited;
  end

  always_ff @(posedge clk_i) data_o <= shuffle(leaving, paired_after_i);

endmodule
