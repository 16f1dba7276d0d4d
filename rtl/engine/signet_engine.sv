// Signet's engine: ML-DSA key generation, signing and verification (FIPS 204), with no bus. A command
// takes one packet of input and gives one packet of output and a status. docs/ports.md is the
// contract of these ports, and docs/architecture.md explains the inside.
module signet_engine
  import signet_pkg::*;
  import signet_isa_pkg::*;
#(
    parameter int Lanes = 2,  // coefficients that every unit handles in a cycle
    parameter int NttStages = 4,  // layers of the transform pipeline, of Lanes / 2 butterflies each
    parameter int MatrixCores = 1,  // Keccak cores for the matrix, beside the one for hashing
    parameter int MaxAttempts = 821
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic       cmd_valid_i,
    output logic       cmd_ready_o,
    input  logic [3:0] cmd_op_i,
    input  logic [3:0] cmd_alg_i,
    input  logic [1:0] cmd_mode_i,
    input  logic [7:0] cmd_context_len_i,

    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [63:0] in_data_i,
    input  logic [ 3:0] in_bytes_i,
    input  logic        in_last_i,

    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_data_o,
    output logic [ 3:0] out_bytes_o,
    output logic        out_last_o,

    input  logic        abort_i,
    input  logic        zeroize_i,
    output logic        done_o,
    output logic [ 3:0] status_o,
    output logic [47:0] cycles_o,
    output logic [15:0] attempts_o,
    output logic [ 6:0] activity_o
);

  wipe_t wipe;
  logic [3:0] op, alg;
  level_e level;
  mode_e mode;
  logic [7:0] context_len;
  logic supported, start, attempted, finished, refused, exhausted;
  logic beat_valid, beat_ready, input_short, input_long;
  beat_t beat;

  assign level = level_e'(alg[1:0]);

  signet_command u_command (
      .clk_i,
      .rst_ni,
      .cmd_valid_i,
      .cmd_ready_o,
      .cmd_op_i,
      .cmd_alg_i,
      .cmd_mode_i,
      .cmd_context_len_i,
      .in_valid_i,
      .in_ready_o,
      .in_i         ({in_last_i, in_bytes_i, in_data_i}),
      .abort_i,
      .zeroize_i,
      .done_o,
      .status_o,
      .cycles_o,
      .attempts_o,
      .wipe_o       (wipe),
      .op_o         (op),
      .alg_o        (alg),
      .mode_o       (mode),
      .context_len_o(context_len),
      .supported_i  (supported),
      .start_o      (start),
      .beat_valid_o (beat_valid),
      .beat_ready_i (beat_ready),
      .beat_o       (beat),
      .input_short_i(input_short),
      .input_long_i (input_long),
      .attempted_i  (attempted),
      .finished_i   (finished),
      .refused_i    (refused),
      .exhausted_i  (exhausted)
  );

  pc_t entry, pc;
  instruction_t fetched, instr;
  logic fetch, barrier, reject, refuse, rejected, odd_attempt;
  logic [15:0] kappa;
  logic [Units-1:0] dealt, has_room, empty;

  signet_program u_program (
      .clk_i,
      .op_i       (op),
      .alg_i      (alg),
      .supported_o(supported),
      .entry_o    (entry),
      .fetch_i    (fetch || wipe.clear),
      .pc_i       (pc),
      .instr_o    (fetched)
  );

  signet_sequencer #(
      .MaxAttempts(MaxAttempts)
  ) u_sequencer (
      .clk_i,
      .clear_i      (wipe.clear),
      .start_i      (start),
      .entry_i      (entry),
      .level_i      (level),
      .mode_i       (mode),
      .fetch_o      (fetch),
      .pc_o         (pc),
      .fetched_i    (fetched),
      .valid_o      (dealt),
      .ready_i      (has_room),
      .instr_o      (instr),
      .all_empty_i  (&empty),
      .barrier_o    (barrier),
      .reject_i     (reject),
      .refuse_i     (refuse),
      .rejected_o   (rejected),
      .odd_attempt_o(odd_attempt),
      .kappa_o      (kappa),
      .attempted_o  (attempted),
      .finished_o   (finished),
      .refused_o    (refused),
      .exhausted_o  (exhausted)
  );

  logic [Units-1:0] unit_valid, unit_ready, unit_done, unit_busy;
  payload_t [Units-1:0] payload;
  progress_t [Units-1:0] progress;

  for (genvar u = 0; u < Units; u++) begin : g_queue
    logic [PayloadWidths[u]-1:0] own_payload;

    signet_queue #(
        .Width(PayloadWidths[u])
    ) u_queue (
        .clk_i,
        .wipe_i    (wipe),
        .barrier_i (barrier),
        .rejected_i(rejected),
        .progress_i(progress),
        .progress_o(progress[u]),
        .empty_o   (empty[u]),
        .valid_i   (dealt[u]),
        .ready_o   (has_room[u]),
        .instr_i   (instr),
        .valid_o   (unit_valid[u]),
        .ready_i   (unit_ready[u]),
        .payload_o (own_payload),
        .done_i    (unit_done[u])
    );

    assign payload[u] = payload_t'(own_payload);
  end

  logic out_valid;

  signet_datapath #(
      .Lanes      (Lanes),
      .NttStages  (NttStages),
      .MatrixCores(MatrixCores)
  ) u_datapath (
      .clk_i,
      .wipe_i       (wipe),
      .level_i      (level),
      .mode_i       (mode),
      .context_len_i(context_len),
      .kappa_i      (kappa),
      .odd_attempt_i(odd_attempt),
      .valid_i      (unit_valid),
      .ready_o      (unit_ready),
      .payload_i    (payload),
      .done_o       (unit_done),
      .busy_o       (unit_busy),
      .reject_o     (reject),
      .refuse_o     (refuse),
      .beat_valid_i (beat_valid),
      .beat_ready_o (beat_ready),
      .beat_i       (beat),
      .input_short_o(input_short),
      .input_long_o (input_long),
      .out_valid_o  (out_valid),
      .out_ready_i,
      .out_o        ({out_last_o, out_bytes_o, out_data_o})
  );

  assign out_valid_o = out_valid && !wipe.clear;

  always_ff @(posedge clk_i) activity_o <= wipe.clear ? '0 : unit_busy;

endmodule
