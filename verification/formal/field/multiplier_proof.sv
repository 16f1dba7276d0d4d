// signet_wide_multiplier gives c plus the products of a with parts of b, and the parts add up to b.
// That this is a * b + c is the distributive law, which is beyond a SAT solver.
`include "formal.svh"

module multiplier_proof
  import signet_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter int Dsps = 2
) (
    input logic clk_i,
    input coef_t a_i, b_i, c_i
);

  localparam int LowBits = Dsps == 2 ? 13 : 6;

  product_t product_o, upper;
  coef_t biased;
  logic signed [36:0] lower;
  int low;

  signet_wide_multiplier #(.Dsps(Dsps)) dut (.*, .clear_i(1'b0));

  function automatic int times_digit(coef_t a, int digit);
    return digit == -1 ? -int'(a) : (digit[0] ? int'(a) : 0) + (digit[1] ? 2 * int'(a) : 0);
  endfunction

  if (Dsps == 2) begin : g_whole
    assign {biased, low} = {b_i, int'(b_i[LowBits-1:0])};
    assign lower = a_i * b_i[LowBits-1:0] + c_i;
  end else begin : g_digits
    int first, second, third;
    assign biased = b_i + coef_t'(20);
    assign {first, second, third} =
        {int'(biased[1:0]), int'(biased[3:2]) - 1, int'(biased[5:4]) - 1};
    assign low = first + 4 * second + 16 * third;
    assign lower = times_digit(a_i, first) + 4 * times_digit(a_i, second) +
        16 * times_digit(a_i, third) + int'(c_i);
  end

  assign upper = a_i * biased[CoefBits-1:LowBits];

  `FILL(MultiplierCycles)
  `HISTORY(sums, product_t'((upper << LowBits) + product_t'(lower)), MultiplierCycles)
  `ASSUME(a_i < Q && b_i < Q && c_i < Q)
  `ASSERT(parts_add_up, (int'(biased[CoefBits-1:LowBits]) << LowBits) + low == b_i)
  `ASSERT(is_exact, product_o == sums[MultiplierCycles])
  `COVER(takes_the_largest, a_i == Q - 1 && b_i == Q - 1 && c_i == Q - 1)

endmodule
