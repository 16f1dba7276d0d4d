// Whole numbers, wide enough that nothing in the claims about the moduli overflows.
package field_pkg;
  import signet_pkg::*;

  typedef logic signed [49:0] whole_t;

  // By shifts, which a solver finds much easier than a multiplier.
  function automatic whole_t times_modulus(whole_t m, logic falcon);
    return falcon ? (m << 13) + (m << 12) + m : (m << 23) - (m << 13) + m;
  endfunction

  function automatic int size_of(int value);
    return value < 0 ? -value : value;
  endfunction

endpackage
