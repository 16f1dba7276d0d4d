// Which key is loaded, if any.
//
// A loaded key lies in the memories that every command works in, so it lasts only until a command
// comes that does not use it. If the key is private, that command waits while it is wiped.
module signet_key_state
  import signet_pkg::*;
#(
    parameter bit KeyCache = 0
) (
    input  logic          clk_i,
    input  logic          forget_i,
    input  logic          offered_i,
    input  logic    [3:0] offered_op_i,
    output logic          evict_o,
    input  logic    [3:0] op_i,
    input  logic    [3:0] alg_i,
    input  logic          start_i,
    input  status_e       outcome_i,
    output logic          has_key_o,  // the command needs no loaded key, or the right one is there
    output logic          loaded_o,
    output logic          fault_o
);

  logic private_q, public_q, uses_key;
  logic [3:0] alg_q;

  assign uses_key = op_i inside {OpSignLoaded, OpVerifyLoaded};
  assign has_key_o = !uses_key || (alg_q == alg_i && (op_i == OpSignLoaded ? private_q : public_q));
  assign loaded_o = private_q || public_q;
  assign evict_o = private_q && offered_i && offered_op_i != OpSignLoaded;

  signet_guarded #(
      .Width($bits({private_q, public_q, alg_q}))
  ) u_key (
      .clk_i,
      .clear_i(!KeyCache || forget_i || evict_o || (start_i && !uses_key)),
      .load_i (outcome_i == StatusOk && op_i inside {OpLoadPrivateKey, OpLoadPublicKey}),
      .data_i ({op_i == OpLoadPrivateKey, op_i == OpLoadPublicKey, alg_i}),
      .data_o ({private_q, public_q, alg_q}),
      .fault_o
  );

endmodule
