// The additions and halvings around the multiplier of signet_flex_butterfly, for any odd modulus
// and all residues, with the pass changing in any cycle.
`include "formal.svh"

module flex_butterfly_proof
  import signet_flex_ntt_pkg::*;
#(
    parameter int Width = 23,
    localparam type residue_t = logic [Width-1:0]
) (
    input logic clk_i,
    input pass_e pass_i,
    input residue_t a_i, b_i, twiddle_i
);

  localparam int Last = multiplier_cycles(Width) + 2;

  typedef logic signed [Width+2:0] whole_t;

  residue_t q_i, a_o, b_o;
  logic signed [Width-DigitBits:0] minus_k_i;
  whole_t q, a, b, multiplied, product, x;

  signet_flex_butterfly #(.Width(Width)) dut (.*, .clear_i(1'b0));

  `FILL(Last)
  `CONSTANT(q_i)
  `CONSTANT(minus_k_i)
  `HISTORY(passes, pass_i, Last)
  `HISTORY(operands, {a_i, b_i}, Last)
  `HISTORY(products, multiplied, 2)

  function automatic whole_t residue(whole_t value);
    return value < 0 ? value + q : value >= q ? value - q : value;
  endfunction

  assign {q, a, b} =
      {whole_t'(q_i), whole_t'(operands[Last][Width+:Width]), whole_t'(operands[Last][0+:Width])};
  assign {multiplied, product, x} =
      {whole_t'(dut.product), products[2], whole_t'(dut.u_multiplier.x_i)};

  whole_t excess;
  assign excess = (x << 1) + b_i - a_i;

  logic right;
  always_comb begin
    case (passes[Last])
      PassCooleyTukey: right = a_o == residue(a + product) && b_o == residue(a - product);
      PassGentlemanSande:
      right = a_o < q && residue(whole_t'(a_o) << 1) == residue(a + b) && b_o == residue(-product);
      PassProduct: right = b_o == residue(-product);
      default: right = a_o == a && b_o == b;
    endcase
  end

  `ASSUME(q_i[0] && a_i < q_i && b_i < q_i && multiplied > -q && multiplied < q)
  `ASSERT(multiplies, pass_i != PassGentlemanSande ? x == b_i :
      x < q << 1 && (excess == q || excess == q << 1))
  `ASSERT(adds, right)
  `COVER(halves_an_odd_sum, passes[Last] == PassGentlemanSande && a[0] != b[0])

endmodule
