// The codes on the flexible NTT core's ports, and what its modules share.
package signet_flex_ntt_pkg;

  typedef enum logic [1:0] {
    FlexForward,
    FlexInverse,
    FlexPointwise
  } flex_op_e;

  typedef enum logic [1:0] {
    FlexPolynomialA,
    FlexPolynomialB,
    FlexTwiddles
  } flex_memory_e;

  // What the butterflies make of a and b, with the twiddle w.
  typedef enum logic [1:0] {
    PassCooleyTukey,     // a + w * b,    a - w * b
    PassGentlemanSande,  // (a + b) / 2,  w * (b - a) / 2
    PassProduct,         // nothing,      -w * b
    PassReorder          // a,            b
  } pass_e;

  localparam int MinLogDegree = 7;

  // Every modulus is 1 modulo 2^DigitBits, and the reduction takes that many bits in a step.
  localparam int DigitBits = 8;

  function automatic int reduction_steps(int width);
    return width / DigitBits + 1;
  endfunction

  function automatic int multiplier_cycles(int width);
    return 3 + 2 * reduction_steps(width);
  endfunction

  // From a row's read address to the cycle in which its results are written.
  function automatic int pipeline_cycles(int width);
    return 2 + multiplier_cycles(width) + 2;
  endfunction

endpackage
