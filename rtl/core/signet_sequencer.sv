// The sequencer runs a program. It hands one instruction a cycle to the units' queues, and it keeps
// the state of a loop that retries until an attempt is accepted.
//
// A barrier waits until every queue is empty, and only then looks at what the checks found. The
// programs put one between their checks and their output.
module signet_sequencer
  import signet_pkg::*;
  import signet_isa_pkg::*;
#(
    parameter bit Retries = 1,  // a program of this build has a loop
    parameter int MaxAttempts = 821
) (
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic                     start_i,
    input  pc_t                      entry_i,
    input  settings_t                settings_i,
    input  mode_e                    mode_i,
    output logic                     fetch_o,
    output pc_t                      pc_o,
    input  instruction_t             fetched_i,  // a cycle after the fetch
    output logic         [Units-1:0] valid_o,
    input  logic         [Units-1:0] ready_i,
    output instruction_t             instr_o,
    input  logic                     all_empty_i,
    output logic                     barrier_o,
    input  logic                     reject_i,  // this attempt gives no signature
    input  logic                     refuse_i,  // the key or the signature is not valid
    output logic                     rejected_o,
    output logic         [      1:0] turns_o,  // of the rings: see in_ring
    output logic         [     15:0] nonce_o,  // it advances with each retry
    output logic                     attempted_o,
    output logic                     finished_o,
    output logic                     erased_o,  // with finished_o: a brief wipe will do
    output logic                     refused_o,
    output logic                     exhausted_o,
    output logic                     fault_o
);

  localparam int RetryBits = $clog2(MaxAttempts + 1);

  logic running_q, fetched_valid_q, valid_q, refused_q, first_attempt_q;
  logic running_d, fetched_valid_d, valid_d, refused_d, rejected_d;
  logic [1:0] settled_q, settled_d;  // the last checks report up to two cycles after they end
  logic [RetryBits-1:0] retries_q;
  instruction_t instr_q;
  control_t control;
  logic applies, applied_q, at_control, acts, retry, jump, stop, finished, refused, exhausted;
  logic [2:0] ending_q;
  logic flag_flipped, pc_flipped, loop_flipped, ending_flipped;

  assign control = control_t'(instr_q.payload[$bits(control_t)-1:0]);
  assign at_control = valid_q && instr_q.barrier;
  assign valid_o = Units'(valid_q && !instr_q.barrier) << instr_q.unit;
  assign fetch_o = running_q && (!valid_q || (valid_o & ready_i) != '0 || barrier_o);

  assign barrier_o = settled_q[1];
  assign acts = barrier_o && applied_q;  // the barrier has been here for two cycles
  assign attempted_o = Retries && acts && control.kind == FlowRetry;
  assign retry = attempted_o && rejected_o;
  assign jump = retry || (acts && control.kind == FlowJump);
  // A jump may come before the input's end, so a refusal waits for the next barrier.
  assign refused = barrier_o && refused_q && control.kind != FlowJump;
  assign exhausted = retry && !refused_q && retries_q == RetryBits'(MaxAttempts - 1);
  assign finished = acts && !refused_q && control.kind inside {FlowFinish, FlowFinishErased};
  assign stop = refused || exhausted || finished;
  // A fault ends the command a cycle later, which is too late for a flip of these very flags.
  assign {finished_o, refused_o, exhausted_o} = ending_flipped ? '0 : ending_q;
  assign fault_o = flag_flipped || pc_flipped || loop_flipped || ending_flipped || ^instr_q;

  // Conditions that hold from one barrier to the next are settled here; the queues see the rest.
  always_comb begin
    case (instr_q.condition)
      ConditionNever: applies = 1'b0;
      ConditionFirstAttempt: applies = first_attempt_q;
      ConditionExternalMu: applies = mode_i == ModeExternalMu;
      ConditionOwnMu: applies = mode_i != ModeExternalMu;
      ConditionFlag0: applies = settings_i.flags[0];
      ConditionFlag1: applies = settings_i.flags[1];
      ConditionFlag2: applies = settings_i.flags[2];
      ConditionFlag3: applies = settings_i.flags[3];
      default: applies = 1'b1;
    endcase
    if (instr_q.variant == (settings_i.alternate ? VariantStandard : VariantAlternate)) applies = 1'b0;

    instr_o = instr_q;
    if (!applies) instr_o.condition = ConditionNever;
    instr_o.parity = ^{instr_q.parity, instr_q.condition, instr_o.condition};
  end

  always_comb begin
    running_d = start_i || (running_q && !stop);
    {fetched_valid_d, valid_d} = fetch_o ? {1'b1, fetched_valid_q} : {fetched_valid_q, valid_q};
    if (jump || stop) {fetched_valid_d, valid_d} = '0;
    settled_d = at_control && all_empty_i && !barrier_o ? {settled_q[0], 1'b1} : '0;
    refused_d = !start_i && (refused_q || refuse_i);
    rejected_d = Retries && !start_i && !retry && (rejected_o || reject_i);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) instr_q <= '0;
    else if (fetch_o) instr_q <= fetched_i;
    erased_o <= finished && control.kind == FlowFinishErased;
  end

  signet_guarded #(
      .Width($bits({running_q, fetched_valid_q, valid_q, settled_q, refused_q, rejected_o}))
  ) u_flags (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({running_d, fetched_valid_d, valid_d, settled_d, refused_d, rejected_d}),
      .data_o ({running_q, fetched_valid_q, valid_q, settled_q, refused_q, rejected_o}),
      .fault_o(flag_flipped)
  );

  signet_guarded #(
      .Width($bits({applied_q, ending_q}))
  ) u_ending (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({applies, finished, refused, exhausted}),
      .data_o ({applied_q, ending_q}),
      .fault_o(ending_flipped)
  );

  signet_guarded #(
      .Width($bits(pc_o))
  ) u_pc (
      .clk_i,
      .clear_i,
      .load_i (start_i || fetch_o),
      .data_i (!running_q ? entry_i : jump ? pc_o + control.distance : pc_o + 1'b1),
      .data_o (pc_o),
      .fault_o(pc_flipped)
  );

  logic [1:0] turns_d;
  logic [15:0] nonce_d;
  logic unused_settings;

  assign unused_settings = ^settings_i;
  assign turns_d = turns_o + settings_i.ring_step;
  assign nonce_d = nonce_o + 16'(settings_i.nonce_step);

  signet_guarded #(
      .Width  ($bits({retries_q, turns_o, nonce_o, first_attempt_q})),
      .Cleared(1)
  ) u_loop (
      .clk_i,
      .clear_i(clear_i || start_i),
      .load_i (retry),
      .data_i ({retries_q + 1'b1, turns_d, nonce_d, 1'b0}),
      .data_o ({retries_q, turns_o, nonce_o, first_attempt_q}),
      .fault_o(loop_flipped)
  );

`ifndef SYNTHESIS
  signet_assert a_starts_when_stopped (.*, .holds_i(!(start_i && running_q)));
  signet_assert a_barrier_finds_queues_empty (.*, .holds_i(!barrier_o || all_empty_i));
  signet_assert a_ends_in_one_way (.*, .holds_i($onehot0({finished_o, refused_o, exhausted_o})));
`endif

endmodule
