// One round of Keccak-f[1600] (FIPS 202, section 3.3). Combinational.
module signet_keccak_round
  import signet_pkg::*;
  import signet_keccak_pkg::*;
(
    input  word_t [24:0] state_i,
    input  logic  [ 6:0] constant_i,  // one of RoundConstants
    output word_t [24:0] state_o
);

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
      localparam int Offset = int'(RhoOffsets[x+5*y]), Target = after_pi(x + 5 * y);

      for (genvar n = 0; n < 3; n++) begin : g_user
        localparam int User = along_row(Target, 5 - n);

        assign lanes[n][User]   = rotate(state_i[x+5*y], Offset);
        assign effects[n][User] = rotate(effect[x], Offset);
      end
    end
  end

  signet_keccak_chi u_chi (
      .lanes_i  (lanes),
      .effects_i(effects),
      .lanes_o  (chi)
  );

  assign state_o = {chi[24:1], chi[0] ^ as_lane(constant_i)};

endmodule
