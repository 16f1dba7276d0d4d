// signet_masked_algebra as the engine builds it, with ports that harness.cpp can drive in a loop.
module bench
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_scheme_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_masking_pkg::*;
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
    parameter int Falcon = 0,  // Falcon verification
    parameter int Kernels = 0,  // Hashes and polynomial arithmetic as commands
    parameter int KeyCache = 0,  // Keys that stay loaded
    parameter int MaxAttempts = 821,  // Signing attempts before the engine gives up
    parameter int QTesla = 0,  // qTESLA, for research and comparison only
    parameter int InPlace = 0,  // The hash unit's sponge has no registers for blocks
    parameter int Folded = 0,  // The hash unit's Keccak computes an eighth of a round at a time
    parameter int Serial = 0,  // The polynomial units take turns, on fewer RAMs and no queues
    parameter int LutSlots = 0,  // Banks of up to so many polynomials are LUTs, not block RAM
    parameter int Hashes = 0,  // The hashes as commands, without the other kernels
    parameter int Masked = 0  // Every secret of ML-DSA is in two shares, against power analysis
    // end generated
) (
    input  logic        clk_i,
    input  logic        wipe_i,
    output logic        wiping_o,
    input  logic        forget_i,
    input  logic [ 1:0] level_i,
    input  logic [15:0] nonce_i,
    input  logic        entropy_valid_i,
    output logic        entropy_ready_o,
    input  logic [31:0] entropy_i,
    output logic        entropy_stuck_o,
    output logic        has_seed_o,
    input  logic        draw_seed_i,
    // A bit for each unit: move, load, NTT, MAC and store.
    input  logic [ 4:0] valid_i,
    input  logic [23:0] instr_i,
    output logic [ 4:0] ready_o,
    output logic [ 4:0] done_o,
    output logic        ntt_empty_o,
    output logic        refuse_o,
    output logic        reject_o,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [63:0] in_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_o,
    output logic        w1_valid_o,
    output logic [ 9:0] w1_addr_o,
    output logic [63:0] w1_o,
    output logic [12:0] matrix_addr_o,
    input  logic [45:0] matrix_i,
    input  logic [12:0] addr_i,
    input  logic        open_i,
    input  logic [ 2:0] row_i,
    output logic [45:0] result_o,
    output logic [11:0] high_o,
    output logic        fault_o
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

  wipe_t wipe;
  report_t [4:0] reports;
  logic unused_read;

  signet_wiper u_wiper (
      .clk_i, .start_i(wipe_i), .hold_i(1'b0), .brief_i(1'b0), .keep_key_i(1'b0), .wipe_o(wipe));

  signet_masked_algebra #(
      .Build(Build),
      .Needs(needs_of(Build))
  ) u_masked (
      .*,
      .wipe_i       (wipe),
      .level_i      (level_e'(level_i)),
      .turns_i      (2'd0),
      .move_valid_i (valid_i[0]),
      .move_instr_i (instr_i[$bits(masked_move_t)-1:0]),
      .move_o       (reports[0]),
      .load_valid_i (valid_i[1]),
      .load_instr_i (instr_i[$bits(masked_load_t)-1:0]),
      .load_o       (reports[1]),
      .ntt_valid_i  (valid_i[2]),
      .ntt_instr_i  (instr_i[$bits(ntt_t)-1:0]),
      .ntt_o        (reports[2]),
      .mac_valid_i  (valid_i[3]),
      .mac_instr_i  (instr_i[$bits(mac_t)-1:0]),
      .mac_o        (reports[3]),
      .store_valid_i(valid_i[4]),
      .store_instr_i(instr_i[$bits(masked_store_t)-1:0]),
      .store_o      (reports[4]),
      .w1_o         ({w1_valid_o, w1_addr_o, w1_o}),
      .read_matrix_o(unused_read),
      .write_i      (1'b0),
      .is_factor_i  (1'b0),
      .waddr_i      ('0),
      .wdata_i      ('0),
      .result_addr_i(addr_i)
  );

  assign wiping_o = wipe.clear;

  for (genvar u = 0; u < 5; u++) begin : g_unit
    logic unused_busy;
    assign {ready_o[u], done_o[u], unused_busy} = reports[u];
  end

endmodule
