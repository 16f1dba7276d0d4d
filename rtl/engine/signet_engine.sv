// Signet's engine: key generation, signing and verification for ML-DSA (FIPS 204), Dilithium
// and qTESLA, and verification for Falcon, with no bus. A command takes one packet of input and
// gives one packet of output and a status. docs/ports.md is the contract of these ports, and
// docs/architecture.md explains the inside.
module signet_engine
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
#(
    // docs/builds.md says what each parameter costs and gains. The defaults are the preset
    // `compact`.
    parameter int Lanes = 2,  // coefficients that the units handle in a cycle: 2, 4 or 8
    parameter int NttStages = 4,  // transform layers, of Lanes / 2 butterflies each: 1, 2, 4 or 8
    parameter int MacMultipliers = 2,  // Lanes, 1, or 0 to borrow a butterfly's
    parameter int MatrixCores = 1,  // Keccak cores beside the one for hashing: 0, 1, 2, 4 or 8
    parameter int MaxDsps = 80,  // a multiplier takes two DSP blocks while they last, then one
    parameter int Overlap = 1,  // how far units run ahead of each other, on more memory: 0, 1 or 2
    parameter int KeyGen = 1,  // these three are ML-DSA's operations
    parameter int Sign = 1,
    parameter int Verify = 1,
    parameter int Round3 = 1,  // Dilithium 3.1 as well
    parameter int KeyCache = 0,  // keys that stay loaded
    parameter int MaxAttempts = 821,
    parameter int Falcon = 0,  // its verification
    parameter int Kernels = 0,  // SHAKE and polynomial arithmetic as commands of their own
    parameter int QTesla = 0  // withdrawn by its designers: for research and comparison only
) (
    input  logic clk_i,
    input  logic rst_ni,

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

  localparam int Multipliers = NttStages * Lanes / 2 + MacMultipliers;
  localparam bit Private = KeyGen != 0 || Sign != 0;
  localparam bit MlDsa = Private || Verify != 0;
  localparam int Switches = KeyGen | Sign | Verify | Round3 | KeyCache | Falcon | Kernels | QTesla;
  localparam bit MaskCore = Overlap == 2 && Sign != 0;

  if (!(Lanes inside {2, 4, 8})) begin : g_bad_lanes
    $error("Lanes must be 2, 4 or 8");
  end
  if (!(NttStages inside {1, 2, 4, 8})) begin : g_bad_stages
    $error("NttStages must be 1, 2, 4 or 8");
  end
  if (!(MacMultipliers inside {0, 1, Lanes})) begin : g_bad_mac
    $error("MacMultipliers must be 0, 1 or equal to Lanes");
  end
  if (!(MatrixCores inside {0, 1, 2, 4, 8})) begin : g_bad_cores
    $error("MatrixCores must be 0, 1, 2, 4 or 8");
  end
  if (MlDsa && MaxDsps < Multipliers) begin : g_bad_dsps
    $error("MaxDsps must be at least NttStages * Lanes / 2 + MacMultipliers");
  end
  if (MaxDsps < 0) begin : g_negative_dsps
    $error("MaxDsps must not be negative");
  end
  if (!(Overlap inside {0, 1, 2})) begin : g_bad_overlap
    $error("Overlap must be 0, 1 or 2");
  end
  if (MlDsa && MatrixCores == 0 && Overlap != 0) begin : g_bad_sharing
    $error("Overlap must be 0 when MatrixCores is 0");
  end
  if (Switches >> 1 != 0) begin : g_bad_switch
    $error(
        "KeyGen, Sign, Verify, Round3, KeyCache, Falcon, Kernels and QTesla must each be 0 or 1"
    );
  end
  if (!MlDsa && Falcon == 0) begin : g_no_operation
    $error("one of KeyGen, Sign, Verify and Falcon must be 1");
  end
  if (KeyCache != 0 && Sign == 0 && Verify == 0) begin : g_bad_cache
    $error("KeyCache needs Sign or Verify");
  end
  if (Kernels != 0 && !MlDsa) begin : g_bad_kernels
    $error("Kernels needs KeyGen, Sign or Verify");
  end
  if (QTesla != 0 && Sign == 0) begin : g_bad_qtesla
    $error("QTesla needs Sign");
  end

  localparam build_t Build = '{
      schemes: '{ml_dsa: MlDsa, falcon: Falcon != 0},
      kernels: Kernels != 0,
      qtesla: QTesla != 0,
      private_keys: Private,
      signs: Sign != 0,
      verifies: Verify != 0,
      mask_core: MaskCore,
      saves_block_ram: Overlap == 0,
      lanes: Lanes,
      ntt_stages: NttStages,
      mac_multipliers: MacMultipliers,
      matrix_cores: MatrixCores,
      dsps: MaxDsps
  };

  // The ROM holds only the programs that this build runs, and the memories are as large as they
  // need.
  localparam programs_t Programs = '{
      verify: Verify != 0,
      private_key: Private,
      verify_loaded: Verify != 0 && KeyCache != 0,
      sign_loaded: Sign != 0 && KeyCache != 0,
      falcon: Falcon != 0,
      kernels: Kernels != 0,
      qtesla: QTesla != 0
  };

  wipe_t wipe;
  logic [3:0] op, alg;
  level_e level;
  mode_e mode;
  logic [7:0] context_len;
  logic round3, qtesla, in_rom, supported, start, attempted, finished, refused, exhausted;
  logic beat_valid, beat_ready, input_short, input_long;
  logic sequencer_fault, datapath_fault;
  logic [Units-1:0] queue_faults;
  beat_t beat;

  assign level = level_e'(alg[1:0]);
  assign round3 = Round3 != 0 && alg[3:2] == 2'd1;
  assign qtesla = QTesla != 0 && alg[3:2] == 2'd3;

  // Dilithium runs ML-DSA's programs, but has no context, no prefix and no kernels.
  assign supported = in_rom && !(round3 && is_kernel(op)) &&
      (op != OpExpandA || {context_len[7], context_len[3]} == '0) &&
      (KeyGen != 0 || qtesla || op != OpKeyGen) &&
      (Sign != 0 || !(op inside {OpSign, OpSignFromSeed})) &&
      !(round3 && mode inside {ModePure, ModePreHash} &&
        op inside {OpSign, OpSignFromSeed, OpVerify, OpSignLoaded, OpVerifyLoaded});

  signet_command #(
      .KeyCache(KeyCache != 0)
  ) u_command (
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
      .exhausted_i  (exhausted),
      .fault_i      (sequencer_fault || queue_faults != '0 || datapath_fault)
  );

  pc_t entry, pc;
  instruction_t fetched, instr;
  logic fetch, barrier, reject, refuse, rejected, ntt_empty;
  logic [1:0] turns;
  logic [15:0] kappa;
  logic [Units-1:0] dealt, has_room, empty;

  signet_program #(
      .Overlap (Overlap),
      .Programs(Programs)
  ) u_program (
      .clk_i,
      .op_i   (op),
      .alg_i  (round3 ? 4'(level) : alg),
      .found_o(in_rom),
      .entry_o(entry),
      .fetch_i(fetch || wipe.clear),
      .pc_i   (pc),
      .instr_o(fetched)
  );

  signet_sequencer #(
      .Signs      (Sign != 0),
      .MaxAttempts(MaxAttempts)
  ) u_sequencer (
      .clk_i,
      .clear_i    (wipe.clear),
      .start_i    (start),
      .entry_i    (entry),
      .op_i       (op_e'(op)),
      .round3_i   (round3),
      .qtesla_i   (qtesla),
      .level_i    (level),
      .mode_i     (mode),
      .fetch_o    (fetch),
      .pc_o       (pc),
      .fetched_i  (fetched),
      .valid_o    (dealt),
      .ready_i    (has_room),
      .instr_o    (instr),
      .all_empty_i(&empty && ntt_empty),
      .barrier_o  (barrier),
      .reject_i   (reject),
      .refuse_i   (refuse),
      .rejected_o (rejected),
      .turns_o    (turns),
      .kappa_o    (kappa),
      .attempted_o(attempted),
      .finished_o (finished),
      .refused_o  (refused),
      .exhausted_o(exhausted),
      .fault_o    (sequencer_fault)
  );

  logic [Units-1:0] unit_valid, unit_busy;
  report_t [Units-1:0] report;
  payload_t [Units-1:0] payload;
  progress_t [Units-1:0] progress;

  function automatic bit is_served(unit_e unit);
    return unit == UnitMaskHash ? MaskCore : MlDsa || !(unit inside {UnitMove, UnitMatrix});
  endfunction

  function automatic int running_bits(unit_e unit);
    case (unit)
      UnitNtt: return Lanes == 2 && NttStages < 8 ? 1 : 3;
      UnitMatrix: return MatrixCores == 0 ? 0 : $clog2(MatrixCores + 1);
      UnitMac, UnitStore: return Overlap == 0 ? 0 : 1;
      default: return 0;
    endcase
  endfunction

  for (genvar u = 0; u < Units; u++) begin : g_queue
    assign unit_busy[u] = report[u].busy;

    if (!is_served(unit_e'(u))) begin : g_absent
      logic unused_unit;
      assign {progress[u], has_room[u], unit_valid[u], payload[u], queue_faults[u]} = '0;
      assign empty[u] = 1'b1;
      assign unused_unit = ^{dealt[u], report[u]};
    end else begin : g_present
      logic [PayloadWidths[u]-1:0] own_payload;

      signet_queue #(
          .Width      (PayloadWidths[u]),
          .WaitingBits(Overlap == 0 && !Private ? 0 : 5),
          .RunningBits(running_bits(unit_e'(u)))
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
          .ready_i   (report[u].ready),
          .payload_o (own_payload),
          .done_i    (report[u].done),
          .fault_o   (queue_faults[u])
      );

      assign payload[u] = payload_t'(own_payload);
    end
  end

  logic out_valid;

  signet_datapath #(
      .Build(Build),
      .Needs(needs_of(Overlap, Programs))
  ) u_datapath (
      .clk_i,
      .wipe_i       (wipe),
      .op_i         (op_e'(op)),
      .falcon_i     (alg[3] && !qtesla),
      .qtesla_i     (qtesla),
      .level_i      (level),
      .mode_i       (mode),
      .context_len_i(context_len),
      .kappa_i      (kappa),
      .turns_i      (turns),
      .valid_i      (unit_valid),
      .payload_i    (payload),
      .report_o     (report),
      .ntt_empty_o  (ntt_empty),
      .reject_o     (reject),
      .refuse_o     (refuse),
      .beat_valid_i (beat_valid),
      .beat_ready_o (beat_ready),
      .beat_i       (beat),
      .input_short_o(input_short),
      .input_long_o (input_long),
      .out_valid_o  (out_valid),
      .out_ready_i,
      .out_o        ({out_last_o, out_bytes_o, out_data_o}),
      .fault_o      (datapath_fault)
  );

  assign out_valid_o = out_valid && !wipe.clear;

  always_ff @(posedge clk_i)
    activity_o <= wipe.clear ? '0 : unit_busy[6:0] | 7'(unit_busy[UnitMaskHash]) << UnitHash;

endmodule
