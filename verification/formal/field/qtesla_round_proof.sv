// signet_qtesla_round on every residue and parameter set: the centred residue, its high part, and
// the checks of z and of w.
`include "formal.svh"

module qtesla_round_proof
  import signet_isa_pkg::*;
  import signet_qtesla_pkg::*;
  import field_pkg::*;
(
    input logic clk_i,
    input qtesla_coef_t r_i
);

  set_e set_i;
  use_e use_i;
  set_t set;
  qtesla_coef_t field_o;
  logic [7:0] high_o;
  logic too_large_o;
  int centred, half, low;

  signet_qtesla_round dut (.*);

  `FILL(3)
  `CONSTANT(set_i)
  `CONSTANT(use_i)
  `HISTORY(r, r_i, 2)

  always_comb begin
    set = Sets[set_i];
    centred = int'(r[2]) > set.q >> 1 ? int'(r[2]) - set.q : int'(r[2]);
    half = 1 << (set.dropped_bits - 1);
    low = centred & (2 * half - 1);
    if (low > half) low -= 2 * half;
  end

  `ASSUME(r_i < set.q)
  `ASSERT(packs, use_i == UsePackT ? field_o == r[2] :
      !(use_i inside {UsePackZ, UsePackSecret}) || field_o == qtesla_coef_t'(centred))
  `ASSERT(rounds, use_i != UseHigh || high_o == 8'((centred - low) >>> set.dropped_bits))
  `ASSERT(checks, too_large_o == (
      use_i == UseCheckZ ? size_of(centred) > (1 << (set.z_bits - 1)) - 1 - set.s_margin :
      use_i == UseCheckW &&
      (size_of(centred) >= (set.q >> 1) - set.e_margin || size_of(low) >= half - set.e_margin)))
  `COVER(low_part_is_too_large, use_i == UseCheckW && too_large_o && size_of(centred) < half)

endmodule
