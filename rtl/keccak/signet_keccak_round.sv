// One round of Keccak-f[1600] (FIPS 202, section 3.3). Lane (x, y) is word x + 5y. Combinational.
module signet_keccak_round
  import signet_pkg::*;
(
    input  word_t [24:0] state_i,
    input  logic  [ 6:0] constant_i,  // bit j stands for bit 2^j - 1 of the round constant
    output word_t [24:0] state_o
);

  // Algorithm 2: the walk (x, y) -> (y, 2x + 3y) from (1, 0) meets the triangular numbers.
  function automatic int rho_offset(int lane);
    int at = 1;
    for (int t = 0; t < 24; t++) begin
      if (at == lane) return (t + 1) * (t + 2) / 2 % 64;
      at = at / 5 + 5 * ((2 * (at % 5) + 3 * (at / 5)) % 5);
    end
    return 0;
  endfunction

  function automatic word_t rotate(word_t lane, int offset);
    return lane << offset | lane >> (64 - offset);
  endfunction

  // Left to itself, synthesis regroups these sums into more LUTs, or into more levels of them.
  (* keep *) word_t upper_parity[5];  // of a column without its first bit
  (* keep *) word_t effect[5];  // of theta on a column
  word_t [2:0][24:0] lanes, effects;
  word_t [24:0] chi;

  for (genvar x = 0; x < 5; x++) begin : g_x
    localparam int Left = (x + 4) % 5, Right = (x + 1) % 5;

    assign upper_parity[x] = state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];
    assign effect[x] = (state_i[Left] ^ rotate(state_i[Right], 1)) ^
        (upper_parity[Left] ^ rotate(upper_parity[Right], 1));

    for (genvar y = 0; y < 5; y++) begin : g_y
      localparam int Offset = rho_offset(x + 5 * y), Row = (2 * x + 3 * y) % 5;

      for (genvar n = 0; n < 3; n++) begin : g_user
        assign lanes[n][5*Row+(y+5-n)%5]   = rotate(state_i[x+5*y], Offset);
        assign effects[n][5*Row+(y+5-n)%5] = rotate(effect[x], Offset);
      end
    end
  end

  signet_keccak_chi u_chi (
      .lanes_i  (lanes),
      .effects_i(effects),
      .lanes_o  (chi)
  );

  always_comb begin
    state_o = chi;
    for (int j = 0; j < 7; j++) state_o[0][2**j-1] ^= constant_i[j];
  end

endmodule
