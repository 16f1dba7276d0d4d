// Prints the twelve numbers of the `field` digest (C2SP/CCTV, ML-DSA/accumulated) for every
// residue. Six are outputs of signet_round: both parts of Power2Round, and HighBits and UseHint for
// each gamma2. The RTL never forms the others, which follow here from r and from its HighBits.
module digest_sweep;
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;

  localparam encode_e Formats[6] = '{
      EncodeT1, EncodeT0, EncodeHigh, EncodeUseHint, EncodeHigh, EncodeUseHint
  };

  logic clk = 0;
  coef_t r;
  field_t fields[6];

  for (genvar lane = 0; lane < 6; lane++) begin : g_lane
    localparam level_e Level = lane < 4 ? Level44 : Level87;
    logic [1:0] unused_verdicts;

    signet_round u_round (
        .clk_i      (clk),
        .clear_i    (1'b0),
        .level_i    (Level),
        .format_i   ({RoundCycles{Formats[lane]}}),
        .r_i        (r),
        .small_i    (small_t'(eta(Level))),  // s2 is zero
        .hint_i     (Formats[lane] == EncodeUseHint),
        .field_o    (fields[lane]),
        .too_large_o(unused_verdicts[0]),
        .hint_o     (unused_verdicts[1])
    );
  end

  function automatic int centred(int value);
    return value > Q / 2 ? value - Q : value;
  endfunction

  function automatic int size(int value);
    return value < 0 ? -value : value;
  endfunction

  function automatic int field(logic [2:0] lane, int bits);
    return int'(fields[lane]) % 2 ** bits;
  endfunction

  function automatic void print(int value);
    int narrow = centred(value - field(2, SmallBits) * 2 * Gamma2Narrow);
    int wide = centred(value - field(4, SmallBits) * 2 * Gamma2Wide);
    $write("%0d\n%0d\n", centred(value), size(centred(value)));
    $write("%0d\n%0d\n", field(0, T1Bits), (Q + 2 ** (T0Bits - 1) - field(1, T0Bits)) % Q);
    $write("%0d\n%0d\n%0d\n%0d\n", field(2, SmallBits), field(3, SmallBits), narrow, size(narrow));
    $write("%0d\n%0d\n%0d\n%0d\n", field(4, SmallBits), field(5, SmallBits), wide, size(wide));
  endfunction

  initial begin
    for (int oldest = 1 - RoundCycles; oldest < Q; oldest++) begin
      r = coef_t'((oldest + RoundCycles - 1) % Q);
      repeat (2) #1 clk = !clk;
      if (oldest >= 0) print(oldest);
    end
  end

endmodule
