// signet_masked_algebra at the size of `compact`, with ports that harness.cpp can drive in a loop.
module bench
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_scheme_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_masking_pkg::*;
(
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
    input  logic        write_i,
    input  logic        is_factor_i,
    input  logic [12:0] addr_i,
    input  logic [45:0] wdata_i,
    input  logic        open_i,
    input  logic [ 2:0] row_i,
    output logic [45:0] result_o,
    output logic [11:0] high_o,
    output logic        fault_o
);

  localparam build_t Build = '{
      lanes: 2,
      ntt_stages: 4,
      mac_multipliers: 2,
      matrix_cores: 1,
      max_dsps: 12,
      overlap: 1,
      key_gen: 1,
      sign: 1,
      verify: 1,
      private_keys: 1,
      ml_dsa: 1,
      slots_in_luts: 2,
      schedule: 1,
      residue_bits: CoefBits,
      default: 0
  };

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
      .waddr_i      (addr_i),
      .result_addr_i(addr_i)
  );

  assign wiping_o = wipe.clear;

  for (genvar u = 0; u < 5; u++) begin : g_unit
    logic unused_busy;
    assign {ready_o[u], done_o[u], unused_busy} = reports[u];
  end

endmodule
