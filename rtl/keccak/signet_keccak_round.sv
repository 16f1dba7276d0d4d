// One round of Keccak-f[1600] (FIPS 202, section 3.3). Lane (x, y) is word x + 5y. Combinational.
module signet_keccak_round
  import signet_pkg::*;
(
    input  word_t [24:0] state_i,
    input  logic  [ 6:0] constant_i,  // bit j stands for bit 2^j - 1 of the round constant
    input  word_t        kept_i,  // all ones; or zeros, for a round of a state of zeros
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
  (* keep *) word_t parity[5];
  word_t moved[25];
  word_t iota;

  always_comb begin
    iota = '0;
    for (int j = 0; j < 7; j++) iota[2**j-1] = constant_i[j];
  end

  for (genvar x = 0; x < 5; x++) begin : g_x
    assign parity[x] = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];

    for (genvar y = 0; y < 5; y++) begin : g_y
      localparam int Offset = rho_offset(x + 5 * y);
      (* keep *) word_t theta;
      word_t chi;
      // Sharing the sum of the two parities among a column would cost LUTs, not save them.
      assign theta = kept_i & (state_i[x+5*y] ^ parity[(x+4)%5] ^ rotate(parity[(x+1)%5], 1));
      assign moved[y+5*((2*x+3*y)%5)] = rotate(theta, Offset);
      assign chi = moved[x+5*y] ^ (~moved[(x+1)%5+5*y] & moved[(x+2)%5+5*y]);
      assign state_o[x+5*y] = x + y == 0 ? chi ^ iota : chi;
    end
  end

endmodule
