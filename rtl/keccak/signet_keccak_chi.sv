// The end of theta, and chi. A bit of the result has six inputs here, so it is one LUT of an
// Artix-7. Synthesis would share each sum among its three users, which takes twice the LUTs, and
// this module's boundary hides that chance. With standard cells or LUTs of four inputs, sharing is
// better: let the tool flatten this module there.
(* keep_hierarchy *)
module signet_keccak_chi
  import signet_pkg::*;
(
    // Element n holds, for each lane of the result, the lane n places further along its row.
    input  word_t [2:0][24:0] lanes_i,
    input  word_t [2:0][24:0] effects_i,  // what theta adds to each
    output word_t [24:0]      lanes_o
);

  word_t [2:0][24:0] sums;

  assign sums = lanes_i ^ effects_i;
  assign lanes_o = sums[0] ^ (~sums[1] & sums[2]);

endmodule
