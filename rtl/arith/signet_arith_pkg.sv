// Arithmetic modulo Q that several modules share.
package signet_arith_pkg;
  import signet_pkg::*;

  localparam int MultiplierCycles = 4;
  localparam int MontgomeryCycles = 3;
  localparam int MontgomeryShift = 26;
  localparam int ButterflyCycles = 1 + MultiplierCycles + MontgomeryCycles + 2;
  localparam int AccumulateCycles = 4;
  localparam int RoundCycles = 4;

  typedef logic [2*CoefBits-1:0] product_t;

  // Operands for another unit's multiplier.
  typedef struct packed {
    logic  valid;
    coef_t a;
    coef_t b;
    coef_t c;
  } loan_t;

  typedef logic signed [CoefBits:0] signed_coef_t;  // in (-Q, Q)

  function automatic signed_coef_t subtract(coef_t a, coef_t b);
    return {1'b0, a} - {1'b0, b};
  endfunction

  function automatic coef_t canonical(signed_coef_t value);
    return value[CoefBits-1:0] + (value[CoefBits] ? coef_t'(Q) : '0);
  endfunction

  // For a value below 2Q.
  function automatic coef_t reduce_once(logic [CoefBits:0] value);
    signed_coef_t less = value - (CoefBits + 1)'(Q);
    return less[CoefBits] ? value[CoefBits-1:0] : less[CoefBits-1:0];
  endfunction

endpackage
