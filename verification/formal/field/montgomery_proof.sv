// signet_montgomery on every product of two residues, plus a residue: the result is below q, and
// result * 2^shift + m * q is the product. The design's own digits serve as the witness m.
`include "formal.svh"

module montgomery_proof
  import signet_pkg::*;
  import signet_arith_pkg::*;
  import field_pkg::*;
#(
    parameter bit MlDsa = 1,  // is in the build
    parameter bit Falcon = 0  // is in use
) (
    input logic clk_i,
    input product_t product_i
);

  localparam schemes_t Schemes = '{ml_dsa: MlDsa, falcon: 1};
  localparam whole_t Modulus = modulus_of(Falcon);
  localparam int Digit = (Falcon ? FalconMontgomeryShift : MontgomeryShift) / 2;

  logic [residue_bits(Schemes)-1:0] result_o;
  logic [Digit-1:0] digit;
  logic negative;
  whole_t m;

  signet_montgomery #(.Schemes(Schemes)) dut (.*, .falcon_i(Falcon));

  assign digit = Falcon ? dut.falcon_once_q : dut.once_q;
  assign negative = Falcon ? dut.falcon_twice_q < 0 : dut.twice_q < 0;

  `FILL(MontgomeryCycles)
  `HISTORY(products, product_i, 3)
  `HISTORY(digits, digit, 2)
  `HISTORY(negatives, negative, 1)

  assign m = signed'({negatives[1], digits[2], products[3][Digit-1:0]});

  `ASSUME(product_i <= Modulus * (Modulus - 1))
  `ASSERT(is_reduced, result_o < Modulus)
  `ASSERT(is_congruent, (whole_t'(result_o) << 2 * Digit) + times_modulus(m, Falcon) == products[3])
  `COVER(takes_the_largest, products[3] == Modulus * (Modulus - 1))

endmodule
