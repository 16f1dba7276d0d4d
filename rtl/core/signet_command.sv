// Takes a command from its acceptance to its end. It lets in one packet, counts the cycles, and
// gives the status. A wipe follows, unless the command's rights say that it held no secret and it
// reached its verdict. A fault anywhere in the engine ends the command too.
module signet_command
  import signet_pkg::*;
#(
    parameter bit KeyCache = 0
) (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic  [ 3:0] cmd_op_i,
    input  logic  [ 3:0] cmd_alg_i,
    input  logic  [ 1:0] cmd_mode_i,
    input  logic  [ 7:0] cmd_context_len_i,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  beat_t        in_i,
    input  logic         abort_i,
    input  logic         zeroize_i,
    output logic         done_o,
    output logic  [ 3:0] status_o,
    output logic  [47:0] cycles_o,
    output logic  [15:0] attempts_o,
    // Towards the rest of the engine.
    output wipe_t       wipe_o,
    output command_t    command_o,
    input  rights_t     rights_i,
    input  logic        supported_i,
    input  status_e     lack_i,  // why else it cannot start
    input  logic        setup_differs_i,
    output logic        start_o,
    output logic        beat_valid_o,
    input  logic        beat_ready_i,
    output beat_t       beat_o,
    input  logic        input_short_i,
    input  logic        input_long_i,
    input  logic        attempted_i,
    input  logic        finished_i,
    input  logic        erased_i,  // with finished_i: a brief wipe will do
    input  logic        refused_i,
    input  logic        exhausted_i,
    input  logic        fault_i
);

  // Each has an even number of ones, so that no flip makes one of another.
  typedef enum logic [3:0] {
    Idle = 4'b0000,
    Decoding = 4'b1001,
    Starting = 4'b0011,
    Running = 4'b0101,
    Draining = 4'b0110  // reads a packet that is too long up to its end
  } state_e;

  state_e state_q;
  status_e outcome, status_q;
  logic idle, accept, aborts, cut_short, leaves_secret, has_key, loaded, evict;
  logic receiving_q, short_q, long_q, room;
  logic in_valid_q, unread, ok_q, fault_q, aborts_q, forget;
  logic [2:0] faults;

  assign idle = state_q == Idle && !wipe_o.clear && !fault_q;
  assign cmd_ready_o = idle && !evict;
  assign accept = cmd_valid_i && cmd_ready_o;
  assign start_o = state_q == Starting && supported_i && has_key && lack_i == StatusNone;
  assign forget = !rst_ni || zeroize_i || fault_q;
  assign aborts = aborts_q || (abort_i && !(state_q inside {Idle, Decoding}));
  assign unread = receiving_q || in_valid_q || beat_valid_o;

  always_comb begin
    outcome = state_q == Starting ? lack_i : StatusNone;
    if (state_q == Starting && !has_key) outcome = StatusNoKey;
    if (state_q == Starting && !supported_i) outcome = StatusBadCommand;
    if (state_q == Running && !long_q) begin
      if (finished_i) outcome = unread ? StatusFault : StatusOk;
      if (refused_i) outcome = rights_i.refusal;
      if (exhausted_i) outcome = StatusAttemptLimit;
      if (short_q) outcome = StatusInputShort;
    end
    if (state_q == Draining && !receiving_q) outcome = StatusInputLong;
    if ((state_q != Idle && fault_q) || (state_q == Running && wipe_o.clear)) outcome = StatusFault;
    if (aborts) outcome = StatusAborted;
    if ((state_q != Idle || accept) && zeroize_i) outcome = StatusZeroized;
  end

  signet_key_state #(
      .KeyCache(KeyCache)
  ) u_key_state (
      .clk_i,
      .forget_i    (forget),
      .offered_i   (cmd_valid_i && idle),
      .offered_op_i(cmd_op_i),
      .evict_o     (evict),
      .rights_i,
      .alg_i       (command_o.alg),
      .start_i     (start_o),
      .outcome_i   (outcome),
      .has_key_o   (has_key),
      .loaded_o    (loaded),
      .fault_o     (faults[0])
  );

  // These follow from the outcome too, but only through twice the logic.
  assign cut_short = aborts || (state_q == Draining && !receiving_q) ||
      (state_q == Running && (wipe_o.clear || long_q || short_q || exhausted_i));
  assign leaves_secret = state_q == Running && ((finished_i && (unread || !rights_i.public_data)) ||
      (refused_i && (rights_i.refusal != StatusInvalid || !rights_i.public_data)));

  signet_wiper u_wiper (
      .clk_i,
      .start_i   (forget || evict || cut_short || leaves_secret),
      .hold_i    (zeroize_i && rst_ni),
      .brief_i   (erased_i && finished_i && !unread && !cut_short && !forget),
      .keep_key_i(loaded),
      .wipe_o
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_q  <= Idle;
      status_q <= StatusNone;
      {done_o, cycles_o, attempts_o, receiving_q, ok_q} <= '0;
    end else begin
      if (in_valid_i && in_ready_o && in_i.last) receiving_q <= 1'b0;
      if (state_q != Idle) cycles_o <= cycles_o + 1'b1;
      if (state_q == Running && attempted_i) attempts_o <= attempts_o + 1'b1;
      if (accept) begin
        state_q <= Decoding;
        {status_q, ok_q} <= '0;
        cycles_o <= 48'd1;
        attempts_o <= '0;
      end
      if (state_q == Decoding) state_q <= Starting;
      if (start_o) begin
        state_q <= Running;
        receiving_q <= 1'b1;
      end
      if (state_q == Running && long_q) state_q <= Draining;
      done_o <= outcome != StatusNone;
      if (outcome != StatusNone) begin
        state_q <= Idle;
        status_q <= outcome;
        {ok_q, receiving_q} <= {outcome == StatusOk, 1'b0};
      end
      if (zeroize_i) {cycles_o, attempts_o, receiving_q} <= '0;
    end

    // An abort waits for the decoder, so that the command still unloads a key that it does not use.
    aborts_q <= state_q == Decoding && abort_i && !forget;
    {short_q, long_q} <= wipe_o.clear ? '0 : {input_short_i, input_long_i};
    // Before the first wipe has begun, guarded registers hold anything.
    fault_q <= !forget && !wipe_o.clear &&
        (fault_i || faults != '0 || ^state_q || (state_q != Starting && setup_differs_i));
  end

  // Ok is one flipped bit away from four other codes, so a second register must confirm it.
  assign status_o = status_q == StatusOk && !ok_q ? StatusFault : status_q;

  signet_guarded #(
      .Width($bits(command_o))
  ) u_command (
      .clk_i,
      .clear_i(wipe_o.clear),
      .load_i (accept),
      .data_i ({cmd_op_i, cmd_alg_i, cmd_mode_i, cmd_context_len_i}),
      .data_o (command_o),
      .fault_o(faults[1])
  );

  // The input goes through a register, which the wipe clears, into a queue. So in_ready_o depends
  // on nothing that happens in this cycle.
  beat_t in_q;

  assign in_ready_o = receiving_q && (state_q == Draining || room || !in_valid_q);

  always_ff @(posedge clk_i) begin
    if (wipe_o.clear || state_q == Draining) {in_valid_q, in_q} <= '0;
    else if (room || !in_valid_q) begin
      in_valid_q <= in_valid_i && in_ready_o;
      if (in_valid_i && in_ready_o) in_q <= in_i;
    end
  end

  signet_fifo #(
      .Width      ($bits(beat_t)),
      .AddrBits   (2),
      .DataCleared(1)
  ) u_input (
      .clk_i,
      .wipe_i (wipe_o),
      .valid_i(in_valid_q),
      .ready_o(room),
      .data_i (in_q),
      .valid_o(beat_valid_o),
      .ready_i(beat_ready_i),
      .data_o (beat_o),
      .fault_o(faults[2])
  );

`ifndef SYNTHESIS
  wire clear_i = wipe_o.clear;
  signet_assert a_state_is_legal (.*, .holds_i(!(^state_q)));
  wire harmless = outcome inside {StatusNone, StatusBadCommand, StatusNoKey} || outcome == lack_i ||
      (outcome inside {StatusOk, StatusInvalid} && rights_i.public_data);
  signet_assert a_wipe_follows (.*, .holds_i(harmless || forget || cut_short || leaves_secret));
  signet_assert a_done_has_a_status (.*, .holds_i(!done_o || status_o != StatusNone));
  signet_assert a_input_only_in_a_command (.*, .holds_i(!in_ready_o || state_q != Idle));
`endif

endmodule
