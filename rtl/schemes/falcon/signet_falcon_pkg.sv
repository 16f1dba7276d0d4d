// The parameters of round-3 Falcon. `large_degree` picks Falcon-1024.
package signet_falcon_pkg;
  import signet_pkg::*;

  typedef logic [FalconBits-1:0] falcon_coef_t;  // in [0, FalconQ)

  // The signature format that the command requires. It arrives on cmd_mode_i.
  typedef enum logic [1:0] {
    FormatAny,
    FormatCompressed,
    FormatPadded,
    FormatConstantTime
  } format_e;

  localparam int NonceWords = 5;

  function automatic int degree(logic large_degree);
    return large_degree ? 1024 : 512;
  endfunction

  function automatic int norm_bound(logic large_degree);
    return large_degree ? 70265242 : 34034726;
  endfunction

endpackage
