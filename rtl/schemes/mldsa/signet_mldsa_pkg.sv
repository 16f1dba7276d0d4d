// The parameter sets of ML-DSA (FIPS 204, Table 1), which are Dilithium's too.
package signet_mldsa_pkg;

  typedef enum logic [1:0] {
    Level44,
    Level65,
    Level87
  } level_e;

  // Selects one of three constants. Do any arithmetic in the arguments, where it costs no logic.
  function automatic int by_level(level_e level, int at44, int at65, int at87);
    return level == Level44 ? at44 : level == Level65 ? at65 : at87;
  endfunction

  // generated: ML-DSA levels
  localparam int T1Bits = 10, T0Bits = 13;
  function automatic int rows(level_e level);
    return by_level(level, 4, 6, 8);
  endfunction
  function automatic int beta(level_e level);
    return by_level(level, 78, 196, 120);
  endfunction
  function automatic int eta(level_e level);
    return by_level(level, 2, 4, 2);
  endfunction
  function automatic int tau(level_e level);
    return by_level(level, 39, 49, 60);
  endfunction
  function automatic int gamma1(level_e level);
    return by_level(level, 131072, 524288, 524288);
  endfunction
  function automatic int gamma2(level_e level);
    return by_level(level, 95232, 261888, 261888);
  endfunction
  function automatic int omega(level_e level);
    return by_level(level, 80, 55, 75);
  endfunction
  function automatic int hint_bytes(level_e level);
    return by_level(level, 84, 61, 83);
  endfunction
  // Bits of the field that encodes a coefficient of s1 or s2, of y or z, and of w1.
  function automatic int secret_bits(level_e level);
    return by_level(level, 3, 4, 3);
  endfunction
  function automatic int mask_bits(level_e level);
    return by_level(level, 18, 20, 20);
  endfunction
  function automatic int high_bits(level_e level);
    return by_level(level, 6, 4, 4);
  endfunction
  // end generated

  localparam int Gamma2Narrow = gamma2(Level44), Gamma2Wide = gamma2(Level65);
  localparam int FieldBits = 20;  // the widest encoding of a coefficient
  localparam int SmallBits = 6;  // holds an encoded coefficient of w1, s1 or s2

  typedef logic [FieldBits-1:0] field_t;
  typedef logic [SmallBits-1:0] small_t;

endpackage
