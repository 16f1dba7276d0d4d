// Modular arithmetic that several modules share.
package signet_arith_pkg;
  import signet_pkg::*;

  localparam int MultiplierCycles = 4;
  localparam int MontgomeryCycles = 3;
  localparam int MontgomeryShift = 26;
  localparam int FalconMontgomeryShift = 24;
  localparam int ButterflyCycles = 1 + MultiplierCycles + MontgomeryCycles + 2;
  localparam int AccumulateCycles = 4;
  localparam int RoundCycles = 4;

  // The banks of signet_banks.
  localparam int Plain = 0, Vector = 1, Key = 2, Sum = 3, Result = 4, Challenge = 5, Scratch = 6;
  localparam int Banks = 7;

  typedef logic [2*CoefBits-1:0] product_t;

  // Operands that the MAC unit sends to a butterfly's multiplier, if it has none of its own.
  typedef struct packed {
    logic  valid;
    coef_t a;
    coef_t b;
    coef_t c;
  } loan_t;

  typedef logic signed [CoefBits:0] signed_coef_t;  // its magnitude is below the modulus

  // A build with both schemes computes with either modulus on the same adders and multipliers.
  function automatic coef_t modulus_of(logic falcon);
    return coef_t'(falcon ? FalconQ : Q);
  endfunction

  // Shares `dsps` DSP blocks among multipliers: each gets one before any gets a second.
  function automatic int dsps_of(int number, int multipliers, int dsps);
    return int'(number < dsps) + int'(multipliers + number < dsps);
  endfunction

  function automatic signed_coef_t subtract(coef_t a, coef_t b);
    return {1'b0, a} - {1'b0, b};
  endfunction

  function automatic coef_t canonical(signed_coef_t value, logic falcon = 0);
    return value[CoefBits-1:0] + (value[CoefBits] ? modulus_of(falcon) : '0);
  endfunction

  // Reduces a value that is below 2Q.
  function automatic coef_t reduce_once(logic [CoefBits:0] value);
    signed_coef_t less = value - (CoefBits + 1)'(Q);
    return less[CoefBits] ? value[CoefBits-1:0] : less[CoefBits-1:0];
  endfunction

  typedef logic [255:0][8:0] thirds_t;  // quotient and remainder

  function automatic thirds_t thirds();
    thirds_t by_dividend;
    for (int i = 0; i < 256; i++) by_dividend[i] = {7'(i / 3), 2'(i % 3)};
    return by_dividend;
  endfunction

  localparam thirds_t Thirds = thirds();

  // Reduces a value to a magnitude below FalconQ, using 3 * 2^12 = -1 mod FalconQ.
  function automatic logic signed [FalconBits:0] falcon_fold(logic [19:0] value);
    logic [8:0] third = Thirds[value[19:12]];
    return {1'b0, third[1:0], value[11:0]} - (FalconBits + 1)'(third[8:2]);
  endfunction

endpackage
