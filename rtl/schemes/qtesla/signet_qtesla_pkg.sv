// The parameters of qTESLA-I, -II, -III and -V (round 2, April 2019), and the shape of its bank.
package signet_qtesla_pkg;

  localparam int QteslaBits = 25;
  localparam int BlockBits = 7;  // a block is 128 coefficients, and slots are whole blocks
  localparam int PlaceBits = 11;  // of a coefficient's index in its polynomial

  typedef logic [QteslaBits-1:0] qtesla_coef_t;  // in [0, q)
  typedef logic signed [QteslaBits:0] qtesla_signed_t;  // in [-q, q)
  typedef logic [11:0] qtesla_addr_t;  // of a row

  typedef enum logic [1:0] {
    SetI,
    SetII,
    SetIII,
    SetV
  } set_e;

  // generated: qTESLA sets
  // signet.schemes.qtesla.sets says what the fields mean.
  typedef struct packed {
    int n;
    int q;
    int q_bits;
    int weight;
    int dropped_bits;
    int z_bits;
    int secret_bits;
    int e_sum;
    int s_sum;
    int e_margin;
    int s_margin;
    int matrix_blocks;
    int rate;
    int sample_words;
    int chunk;
  } set_t;

  localparam set_t Sets[4] = '{
      '{512, 4205569, 23, 30, 21, 21, 9, 1586, 1586, 1586, 1586, 19, 168, 2, 512},
      '{768, 8404993, 24, 39, 22, 22, 8, 859, 859, 1718, 1718, 28, 168, 3, 256},
      '{1024, 8404993, 24, 48, 22, 22, 9, 1147, 1233, 1147, 1233, 38, 136, 4, 512},
      '{2048, 16801793, 25, 61, 23, 23, 9, 1554, 1554, 1554, 1554, 98, 136, 7, 512}
  };
  // end generated

  function automatic qtesla_addr_t row_of(logic [6:0] block, int lanes);
    return qtesla_addr_t'({block, BlockBits'(0)} >> $clog2(lanes));
  endfunction

  // The largest magnitude that a coefficient of z may have, B - S.
  function automatic int largest_z(set_e set);
    return 2 ** (Sets[set].z_bits - 1) - 1 - Sets[set].s_margin;
  endfunction

  function automatic qtesla_coef_t residue(qtesla_signed_t value, qtesla_coef_t q);
    return value[QteslaBits-1:0] + (value[QteslaBits] ? q : '0);
  endfunction

endpackage
