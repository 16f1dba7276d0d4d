// The additions around the multiplier of signet_butterfly, on all residues and with the direction
// changing in any cycle. montgomery_proof shows what is assumed of the product.
`include "formal.svh"

module butterfly_proof
  import signet_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter bit MlDsa = 1,  // is in the build
    parameter bit Falcon = 0,  // is in use
    localparam schemes_t Schemes = '{ml_dsa: MlDsa, falcon: 1},
    localparam type residue_t = logic [residue_bits(Schemes)-1:0]
) (
    input logic clk_i, inverse_i,
    input residue_t a_i, b_i, twiddle_i
);

  localparam int Modulus = modulus_of(Falcon), Last = ButterflyCycles;

  residue_t a_o, b_o, twiddled;

  signet_butterfly #(.Schemes(Schemes)) dut (
      .*, .clear_i(1'b0), .falcon_i(Falcon), .loan_i('0), .product_o()
  );

  assign twiddled = dut.twiddled;

  function automatic residue_t residue(int value);
    return value < 0 ? value + Modulus : value >= Modulus ? value - Modulus : value;
  endfunction

  `FILL(Last)
  `HISTORY(a, a_i, Last)
  `HISTORY(b, b_i, Last)
  `HISTORY(inverse, inverse_i, Last)
  `HISTORY(product, twiddled, 2)

  `ASSUME(a_i < Modulus && b_i < Modulus && twiddled < Modulus)
  `ASSERT(multiplies, dut.u_multiplier.a_i == (inverse[1] ? residue(b[1] - a[1]) : b[1]) &&
      dut.u_multiplier.b_i == twiddle_i && dut.u_multiplier.c_i == '0)
  `ASSERT(adds, {a_o, b_o} == (inverse[Last] ? {residue(a[Last] + b[Last]), product[2]} :
      {residue(a[Last] - product[2]), residue(a[Last] + product[2])}))
  `COVER(wraps, inverse[Last] && a_o < a[Last])

endmodule
