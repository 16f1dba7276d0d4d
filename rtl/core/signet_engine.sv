// Signet's engine, with no bus. A command takes one packet of input, and gives one packet of output
// and a status. docs/ports.md is the contract of these ports, docs/builds.md says what each
// parameter costs and gains, and docs/architecture.md explains the inside.
module signet_engine
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
#(
    // generated: parameters
    parameter int Lanes = 2,  // Coefficients that the polynomial units handle in a cycle
    parameter int NttStages = 4,  // Layers of the transform that run side by side
    parameter int MacMultipliers = 2,  // Products in a cycle; with 0, a butterfly makes them
    parameter int MatrixCores = 1,  // Keccak cores that only sample the matrix
    parameter int MaxDsps = 80,  // DSP blocks that the multipliers may take in place of LUTs
    parameter int Overlap = 1,  // How far the units run ahead of each other, on more memory
    parameter int KeyGen = 1,  // ML-DSA key generation
    parameter int Sign = 1,  // ML-DSA signing
    parameter int Verify = 1,  // ML-DSA verification
    parameter int Round3 = 1,  // Round-3.1 Dilithium beside ML-DSA
    parameter int KeyCache = 0,  // Keys that stay loaded
    parameter int MaxAttempts = 821,  // Signing attempts before the engine gives up
    parameter int Falcon = 0,  // Falcon verification
    parameter int Kernels = 0,  // Hashes and polynomial arithmetic as commands
    parameter int QTesla = 0,  // qTESLA, for research and comparison only
    parameter int InPlace = 0,  // The hash unit's sponge has no registers for blocks
    parameter int Folded = 0,  // The hash unit's Keccak computes an eighth of a round at a time
    parameter int Serial = 0,  // The polynomial units take turns, on fewer RAMs and no queues
    parameter int LutSlots = 0,  // Banks of up to so many polynomials are LUTs, not block RAM
    parameter int Hashes = 0,  // The hashes as commands, without the other kernels
    parameter int Masked = 0  // Every secret of ML-DSA is in two shares, against power analysis
    // end generated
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
    output logic [ 6:0] activity_o,

    // Only a masked build reads these.
    input  logic        entropy_valid_i = 1'b0,
    input  logic [31:0] entropy_i = '0
);

  // generated: build
  localparam bit PrivateKeys = KeyGen != 0 || Sign != 0;
  localparam bit MlDsa = PrivateKeys || Verify != 0;
  localparam bit MaskCore = Overlap == 2 && Sign != 0;
  localparam bit CustomHashes = QTesla != 0;
  localparam bit SavesBlockRam = Overlap == 0 || (MlDsa && MatrixCores == 0);
  localparam bit Erases = Overlap == 2 && PrivateKeys;
  localparam bit WipesBriefly = Erases && MacMultipliers == 8 && NttStages == 8 && MatrixCores >= 4 &&
        KeyCache == 0 && Kernels == 0 && Hashes == 0;
  localparam int SlotsInLuts = larger(LutSlots, SavesBlockRam ? 0 : 2);
  localparam int Schedule = Masked != 0 ? 6 : Serial != 0 ? 4 : MatrixCores != 0 && Overlap == 0 ? 3 :
        MlDsa && MatrixCores == 0 && Overlap == 1 ? 5 : Overlap;
  localparam int ResidueBits = MlDsa ? CoefBits : FalconBits;

  if (!(Lanes == 2 || Lanes == 4 || Lanes == 8)) begin : g_rule_0
    $error("Lanes must be 2, 4 or 8");
  end
  if (!(NttStages == 1 || NttStages == 2 || NttStages == 4 || NttStages == 8)) begin : g_rule_1
    $error("NttStages must be 1, 2, 4 or 8");
  end
  if (!(MatrixCores == 0 || MatrixCores == 1 || MatrixCores == 2 || MatrixCores == 4 || MatrixCores == 8)) begin : g_rule_2
    $error("MatrixCores must be 0, 1, 2, 4 or 8");
  end
  if (!(Overlap == 0 || Overlap == 1 || Overlap == 2)) begin : g_rule_3
    $error("Overlap must be 0, 1 or 2");
  end
  if (!(KeyGen == 0 || KeyGen == 1)) begin : g_rule_4
    $error("KeyGen must be 0 or 1");
  end
  if (!(Sign == 0 || Sign == 1)) begin : g_rule_5
    $error("Sign must be 0 or 1");
  end
  if (!(Verify == 0 || Verify == 1)) begin : g_rule_6
    $error("Verify must be 0 or 1");
  end
  if (!(Round3 == 0 || Round3 == 1)) begin : g_rule_7
    $error("Round3 must be 0 or 1");
  end
  if (!(Falcon == 0 || Falcon == 1)) begin : g_rule_8
    $error("Falcon must be 0 or 1");
  end
  if (!(Kernels == 0 || Kernels == 1)) begin : g_rule_9
    $error("Kernels must be 0 or 1");
  end
  if (!(KeyCache == 0 || KeyCache == 1)) begin : g_rule_10
    $error("KeyCache must be 0 or 1");
  end
  if (!(QTesla == 0 || QTesla == 1)) begin : g_rule_11
    $error("QTesla must be 0 or 1");
  end
  if (!(InPlace == 0 || InPlace == 1)) begin : g_rule_12
    $error("InPlace must be 0 or 1");
  end
  if (!(Folded == 0 || Folded == 1)) begin : g_rule_13
    $error("Folded must be 0 or 1");
  end
  if (!(Serial == 0 || Serial == 1)) begin : g_rule_14
    $error("Serial must be 0 or 1");
  end
  if (!(Hashes == 0 || Hashes == 1)) begin : g_rule_15
    $error("Hashes must be 0 or 1");
  end
  if (!(Masked == 0 || Masked == 1)) begin : g_rule_16
    $error("Masked must be 0 or 1");
  end
  if (!(MacMultipliers == 0 || MacMultipliers == 1 || MacMultipliers == Lanes)) begin : g_rule_17
    $error("MacMultipliers must be 0, 1 or equal to Lanes");
  end
  if (!(!MlDsa || MaxDsps >= NttStages * Lanes / 2 + MacMultipliers)) begin : g_rule_18
    $error("MaxDsps must be at least NttStages * Lanes / 2 + MacMultipliers");
  end
  if (!(MaxDsps >= 0)) begin : g_rule_19
    $error("MaxDsps must not be negative");
  end
  if (!(!MlDsa || MatrixCores != 0 || Overlap < 2)) begin : g_rule_20
    $error("Overlap must be 0 or 1 when MatrixCores is 0");
  end
  if (!(MlDsa || Falcon != 0)) begin : g_rule_21
    $error("one of KeyGen, Sign, Verify and Falcon must be 1");
  end
  if (!(KeyCache == 0 || Sign != 0 || Verify != 0)) begin : g_rule_22
    $error("KeyCache needs Sign or Verify");
  end
  if (!(Kernels == 0 || MlDsa)) begin : g_rule_23
    $error("Kernels needs KeyGen, Sign or Verify");
  end
  if (!(Hashes == 0 || MlDsa)) begin : g_rule_24
    $error("Hashes needs KeyGen, Sign or Verify");
  end
  if (!(QTesla == 0 || Sign != 0)) begin : g_rule_25
    $error("QTesla needs Sign");
  end
  if (!(InPlace == 0 || Folded == 0)) begin : g_rule_26
    $error("only one of InPlace and Folded may be 1");
  end
  if (!(Serial == 0 || (Lanes == 2 && NttStages <= 2 && MacMultipliers == 0))) begin : g_rule_27
    $error("Serial needs Lanes 2, NttStages 1 or 2, and MacMultipliers 0");
  end
  if (!(Serial == 0 || (MatrixCores == 0 && Overlap == 0 && QTesla == 0))) begin : g_rule_28
    $error("Serial needs MatrixCores, Overlap and QTesla to be 0");
  end
  if (!(Masked == 0 || (Sign != 0 && Lanes == 2 && MacMultipliers == 2 &&
        Overlap == 1 && MatrixCores != 0))) begin : g_rule_29
    $error("Masked needs Sign, Lanes 2, MacMultipliers 2, Overlap 1, and a matrix core");
  end
  if (!(Masked == 0 || Round3 + KeyCache + Falcon + Kernels + QTesla == 0)) begin : g_rule_30
    $error("Masked needs Round3, KeyCache, Falcon, Kernels and QTesla to be 0");
  end
  if (!(LutSlots >= 0 && LutSlots <= 64)) begin : g_rule_31
    $error("LutSlots must be from 0 to 64");
  end
  if (!(MaxAttempts >= 1 && MaxAttempts <= 2 ** 16 / 7 - 2)) begin : g_rule_32
    $error("MaxAttempts must be from 1 to 9360");
  end

  localparam build_t Build = '{
      lanes: Lanes,
      ntt_stages: NttStages,
      mac_multipliers: MacMultipliers,
      matrix_cores: MatrixCores,
      max_dsps: MaxDsps,
      overlap: Overlap,
      key_gen: KeyGen != 0,
      sign: Sign != 0,
      verify: Verify != 0,
      round3: Round3 != 0,
      falcon: Falcon != 0,
      kernels: Kernels != 0,
      key_cache: KeyCache != 0,
      max_attempts: MaxAttempts,
      q_tesla: QTesla != 0,
      in_place: InPlace != 0,
      folded: Folded != 0,
      serial: Serial != 0,
      lut_slots: LutSlots,
      hashes: Hashes != 0,
      masked: Masked != 0,
      private_keys: PrivateKeys,
      ml_dsa: MlDsa,
      mask_core: MaskCore,
      custom_hashes: CustomHashes,
      saves_block_ram: SavesBlockRam,
      erases: Erases,
      wipes_briefly: WipesBriefly,
      slots_in_luts: SlotsInLuts,
      schedule: Schedule,
      residue_bits: ResidueBits
  };
  // end generated

  // The ROM holds only the programs that this build runs, and the memories are as large as they
  // need.
  localparam needs_t Needs = needs_of(Build);

  wipe_t wipe, queues_wipe;
  command_t command;
  rights_t rights;
  setup_t setup;
  pc_t entry, pc;
  logic supported, setup_differs, start, attempted, finished, erased, refused, exhausted;
  logic beat_valid, beat_ready, input_short, input_long;
  logic sequencer_fault, queues_fault, datapath_fault;
  logic [Units-1:0] queue_faults;
  beat_t beat;
  status_e entropy_lack;
  seeding_t seeding;
  logic uses_masks;

  // Only a command that has a private key can refuse it.
  assign uses_masks = Build.masked && rights.refusal == StatusBadKey;
  assign seeding = '{entropy_valid_i, entropy_i, start && uses_masks, !rst_ni || zeroize_i};

  signet_command #(
      .KeyCache(Build.key_cache)
  ) u_command (
      .*,
      .in_i           ({in_last_i, in_bytes_i, in_data_i}),
      .wipe_o         (wipe),
      .command_o      (command),
      .rights_i       (rights),
      .supported_i    (supported),
      .lack_i         (uses_masks ? entropy_lack : StatusNone),
      .setup_differs_i(setup_differs),
      .start_o        (start),
      .beat_valid_o   (beat_valid),
      .beat_ready_i   (beat_ready),
      .beat_o         (beat),
      .input_short_i  (input_short),
      .input_long_i   (input_long),
      .attempted_i    (attempted),
      .finished_i     (finished),
      .erased_i       (Build.wipes_briefly && erased),
      .refused_i      (refused),
      .exhausted_i    (exhausted),
      .fault_i        (sequencer_fault || queues_fault || datapath_fault)
  );

  signet_decoder #(
      .Build(Build),
      .Needs(Needs)
  ) u_decoder (
      .clk_i,
      .command_i  (command),
      .supported_o(supported),
      .entry_o    (entry),
      .rights_o   (rights),
      .setup_o    (setup),
      .differs_o  (setup_differs)
  );

  instruction_t fetched, instr;
  logic fetch, barrier, reject, refuse, rejected, ntt_empty;
  logic [1:0] turns;
  logic [15:0] nonce;
  logic [Units-1:0] issued, has_room, empty;

  signet_program #(
      .Schedule(Build.schedule),
      .Needs   (Needs)
  ) u_program (
      .clk_i,
      .fetch_i(fetch || wipe.clear),
      .pc_i   (pc),
      .instr_o(fetched)
  );

  signet_sequencer #(
      .Retries    (Needs.in_any.settings.nonce_step != '0),
      .MaxAttempts(MaxAttempts)
  ) u_sequencer (
      .clk_i,
      .clear_i    (wipe.clear),
      .start_i    (start),
      .entry_i    (entry),
      .settings_i (setup.settings),
      .mode_i     (command.mode),
      .fetch_o    (fetch),
      .pc_o       (pc),
      .fetched_i  (fetched),
      .valid_o    (issued),
      .ready_i    (has_room),
      .instr_o    (instr),
      .all_empty_i(&empty && ntt_empty),
      .barrier_o  (barrier),
      .reject_i   (reject),
      .refuse_i   (refuse),
      .rejected_o (rejected),
      .turns_o    (turns),
      .nonce_o    (nonce),
      .attempted_o(attempted),
      .finished_o (finished),
      .erased_o   (erased),
      .refused_o  (refused),
      .exhausted_o(exhausted),
      .fault_o    (sequencer_fault)
  );

  logic [Units-1:0] unit_valid, unit_busy;
  report_t [Units-1:0] report;
  payload_t [Units-1:0] payload;

  signet_region #(
      .Faults(Units)
  ) u_queues_region (
      .clk_i,
      .wipe_i  (wipe),
      .wipe_o  (queues_wipe),
      .faults_i(queue_faults),
      .fault_o (queues_fault)
  );

  for (genvar u = 0; u < Units; u++) begin : g_busy
    assign unit_busy[u] = report[u].busy;
  end

  if (Build.serial) begin : g_serial
    logic room, fault;

    signet_turns u_turns (
        .clk_i,
        .clear_i    (queues_wipe.clear),
        .rejected_i (rejected),
        .ntt_empty_i(ntt_empty),
        .empty_o    (empty),
        .valid_i    (issued & Needs.queues),
        .ready_o    (room),
        .instr_i    (instr),
        .valid_o    (unit_valid),
        .report_i   (report),
        .fault_o    (fault)
    );

    assign {has_room, payload} = {{Units{room}}, {Units{instr.payload}}};
    assign queue_faults = Units'(fault);

    logic unused_signals;
    assign unused_signals = ^{barrier, queues_wipe};
  end else begin : g_queued
    signet_queues #(
        .Build(Build),
        .Needs(Needs)
    ) u_queues (
        .clk_i,
        .wipe_i    (queues_wipe),
        .barrier_i (barrier),
        .rejected_i(rejected),
        .empty_o   (empty),
        .valid_i   (issued),
        .ready_o   (has_room),
        .instr_i   (instr),
        .valid_o   (unit_valid),
        .payload_o (payload),
        .report_i  (report),
        .faults_o  (queue_faults)
    );
  end

  logic out_valid;

  signet_datapath #(
      .Build(Build),
      .Needs(Needs)
  ) u_datapath (
      .clk_i,
      .wipe_i       (wipe),
      .command_i    (command),
      .setup_i      (setup),
      .seeding_i    (seeding),
      .entropy_lack_o(entropy_lack),
      .nonce_i      (nonce),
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

`ifndef SYNTHESIS
  wire clear_i = wipe.clear;
  signet_assert a_absent_queues_get_nothing (.*, .holds_i((issued & ~Needs.queues) == '0));
  signet_assert a_output_ends_before_done (.*, .holds_i(!(done_o && out_valid_o)));
`endif

endmodule
