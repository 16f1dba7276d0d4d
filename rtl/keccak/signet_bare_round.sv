// One Keccak round and its state, and nothing else. No engine has it: `signet synth` routes it to
// show the clock that no build can exceed. The ports only keep synthesis from removing it.
module signet_bare_round
  import signet_pkg::*;
(
    input  logic       clk_i,
    input  logic [6:0] constant_i,
    output logic       bit_o
);

  word_t [24:0] state_q, rounded;

  signet_keccak_round u_round (
      .state_i(state_q),
      .constant_i,
      .state_o(rounded)
  );

  always_ff @(posedge clk_i) state_q <= rounded;
  assign bit_o = state_q[0][0];

endmodule
