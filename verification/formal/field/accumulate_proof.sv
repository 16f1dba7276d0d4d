// signet_accumulate on every product of two residues, plus a residue, and every addend: the result
// is below q, and congruent to a total whose 256-fold is congruent to product + 256 * addend.
`include "formal.svh"

module accumulate_proof
  import signet_pkg::*;
  import signet_arith_pkg::*;
  import field_pkg::*;
#(
    parameter bit MlDsa = 1,  // is in the build
    parameter bit Falcon = 0,  // is in use
    localparam schemes_t Schemes = '{ml_dsa: MlDsa, falcon: 1}
) (
    input logic clk_i,
    input product_t product_i,
    input logic [residue_bits(Schemes)-1:0] addend_i
);

  localparam whole_t Modulus = modulus_of(Falcon);

  logic [$bits(addend_i)-1:0] result_o;
  logic [15:0] first, second;  // the multiples of q that the folds take away
  logic signed [1:0] third;
  whole_t sum, total, m;

  signet_accumulate #(.Schemes(Schemes)) dut (.*, .falcon_i(Falcon));

  assign sum = Falcon ? dut.whole_q : dut.sum_q;
  assign first = Falcon ? '0 : dut.sum_q[37:23];
  assign second = Falcon ? dut.whole_q[19:12] / 8'd3 : dut.once_q[28:23];
  assign third = Falcon ? -2'(dut.folded_q < 0) : 2'(dut.twice_q >= Q);

  `FILL(AccumulateCycles)
  `HISTORY(products, product_i, 4)
  `HISTORY(addends, addend_i, 4)
  `HISTORY(sums, sum, 3)
  `HISTORY(firsts, first, 3)
  `HISTORY(seconds, second, 2)
  `HISTORY(thirds, third, 1)

  assign m = signed'(18'(firsts[3] + seconds[2] + 18'(signed'(thirds[1]))));
  assign total = Falcon ? sums[2] : sums[3];

  `ASSUME(product_i <= Modulus * (Modulus - 1) && addend_i < Modulus)
  `ASSERT(divides, total << 8 == products[4] + (whole_t'(addends[4]) << 8) +
      times_modulus(9'(9'd256 - products[4][7:0]), Falcon))
  `ASSERT(folds, total == result_o + times_modulus(m, Falcon))
  `ASSERT(is_reduced, result_o < Modulus)
  `COVER(takes_the_largest, products[4] == Modulus * (Modulus - 1) && addends[4] == Modulus - 1)

endmodule
