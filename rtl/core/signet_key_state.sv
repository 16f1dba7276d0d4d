// Records which key is loaded, if any.
//
// A loaded key lies in the memories that every command works in, so it lasts only until a command
// comes that does not use it. If the key is private, that command waits while it is wiped.
module signet_key_state
  import signet_pkg::*;
  import signet_program_pkg::*;
#(
    parameter bit KeyCache = 0
) (
    input  logic          clk_i,
    input  logic          forget_i,
    input  logic          offered_i,
    input  logic    [3:0] offered_op_i,
    output logic          evict_o,
    input  rights_t       rights_i,
    input  logic    [3:0] alg_i,
    input  logic          start_i,
    input  status_e       outcome_i,
    output logic          has_key_o,  // the command needs no loaded key, or the right one is there
    output logic          loaded_o,
    output logic          fault_o
);

  logic private_q, public_q, unused_rights;
  logic [3:0] alg_q;

  assign unused_rights = ^rights_i;
  assign has_key_o = !rights_i.uses_loaded_key ||
      (alg_q == alg_i && (rights_i.key_is_private ? private_q : public_q));
  assign loaded_o = private_q || public_q;
  assign evict_o = private_q && offered_i && !KeepsPrivateKey[offered_op_i];

  signet_guarded #(
      .Width($bits({private_q, public_q, alg_q}))
  ) u_key (
      .clk_i,
      .clear_i(!KeyCache || forget_i || evict_o || (start_i && !rights_i.uses_loaded_key)),
      .load_i (outcome_i == StatusOk && rights_i.loads_key),
      .data_i ({rights_i.key_is_private, !rights_i.key_is_private, alg_i}),
      .data_o ({private_q, public_q, alg_q}),
      .fault_o
  );

`ifndef SYNTHESIS
  wire clear_i = forget_i;
  signet_assert #(.ClearCycles(1)) a_one_key (.*, .holds_i(!(private_q && public_q)));
`endif

endmodule
