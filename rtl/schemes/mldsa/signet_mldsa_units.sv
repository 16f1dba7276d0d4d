// ML-DSA's load, matrix and store units, and an optional second hash unit for the masks y.
//
// The small bank holds the store unit's narrow second operand. In key generation, the load unit
// writes s1 and s2 there. In signing, the store unit keeps the high parts that it computed there.
module signet_mldsa_units
  import signet_mldsa_pkg::*;
// generated: scheme ports
/* verilator lint_off UNUSED */  // No scheme needs every parameter and input.
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_scheme_pkg::*;
#(
    parameter build_t Build = '0,
    parameter needs_t Needs = '0,
    localparam int Lanes = Build.lanes,
    localparam int MacLanes = larger(Build.mac_multipliers, 1),
    localparam type addr_t = logic [SlotBits+$clog2(256/Lanes)-1:0],
    localparam type matrix_addr_t = logic [SlotBits+$clog2(256/MacLanes)-1:0],
    localparam type group_t = logic [Lanes-1:0][Build.residue_bits-1:0],
    localparam type matrix_group_t = logic [MacLanes-1:0][Build.residue_bits-1:0]
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    // The command, its instructions, and the input.
    input  logic     [      3:0] alg_i,
    input  mode_e                mode_i,
    input  logic     [      7:0] operand_i,
    input  logic     [     15:0] nonce_i,
    input  logic     [Units-1:0] valid_i,
    input  payload_t [Units-1:0] payload_i,
    output report_t  [Units-1:0] report_o,
    output acts_t                acts_o,
    input  logic                 beat_valid_i,
    input  beat_t                beat_i,
    input  moved_t               moved_i,
    // The hash unit, for the load and matrix queues.
    output seed_t                seed_o,
    input  logic                 seeded_i,
    input  logic                 squeeze_valid_i,
    input  word_t                squeeze_i,
    // For the move queue.
    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output beat_t                out_o,
    // For the load queue.
    output reading_t             load_reading_o,
    input  word_stream_t         load_words_i,
    output logic                 write_bank_o,
    output operand_e             bank_o,
    output addr_t                waddr_o,
    output group_t               wdata_o,
    // For the store queue. A bank gives its data two cycles after a read.
    output word_write_t          word_write_o,
    output logic                 read_plain_o,
    output addr_t                plain_addr_o,
    input  group_t               plain_i,
    output logic                 read_sum_o,
    output logic                 read_result_o,
    output addr_t                raddr_o,
    input  group_t               sum_i,
    input  group_t               result_i,
    // In a masked build, the result comes later, and with the high parts that are kept for a row.
    output logic     [      2:0] row_o,
    input  logic     [     11:0] high_i,
    // For the matrix and mask-hash queues, which only one scheme may serve.
    input  logic                 read_matrix_i,
    input  matrix_addr_t         matrix_addr_i,
    output matrix_group_t        matrix_o,
    output reading_t             mask_reading_o,
    input  word_stream_t         mask_words_i
);
/* verilator lint_on UNUSED */
// end generated

  localparam int GroupBits = $clog2(256 / Lanes);

  level_e level;
  logic matrix_squeezes, matrix_fault, store_refuses, store_fault, load_refuses, load_fault;
  logic load_squeezes, load_squeezed, load_samples_mask, from_mask_hash, level_fault;

  // The command's own register is far away.
  signet_guarded #(
      .Width($bits(level))
  ) u_level (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i (alg_i[1:0]),
      .data_o ({level}),
      .fault_o(level_fault)
  );

  assign from_mask_hash = Build.mask_core && load_samples_mask;
  assign acts_o.takes_squeeze = matrix_squeezes || (load_squeezes && !from_mask_hash);
  assign acts_o.squeezed = load_squeezed && !from_mask_hash;
  assign acts_o.refuse = load_refuses || store_refuses;
  assign acts_o.fault = load_fault || store_fault || matrix_fault || level_fault;
  assign {acts_o.input_long, out_valid_o, out_o, read_plain_o, plain_addr_o, read_sum_o} = '0;
  assign bank_o = OperandPlain;
  assign {report_o[UnitMove], report_o[UnitHash]} = {2{NoUnit}};
  assign {report_o[UnitNtt], report_o[UnitMac]} = {2{NoUnit}};

  logic mask_valid;
  word_t mask_word;

  if (Build.mask_core) begin : g_mask_hash
    logic [4:0] unused_outputs;

    signet_hash u_mask_hash (
        .clk_i,
        .wipe_i,
        .rate_i         (Shake256Rate),
        .suffix_i       (ShakeSuffix),
        .mode_i         (ModeInternal),
        .context_len_i  ('0),
        .retry_nonce_i  (nonce_i),
        .valid_i        (valid_i[UnitMaskHash]),
        .ready_o        (report_o[UnitMaskHash].ready),
        .instr_i        (payload_i[UnitMaskHash][$bits(hash_t)-1:0]),
        .done_o         (report_o[UnitMaskHash].done),
        .busy_o         (report_o[UnitMaskHash].busy),
        .seed_i         ('0),
        .seeded_o       (unused_outputs[0]),
        .read_o         (mask_reading_o.start),
        .span_o         (mask_reading_o.span),
        .word_valid_i   (mask_words_i.valid),
        .word_ready_o   (mask_reading_o.ready),
        .word_i         (mask_words_i.data),
        .word_last_i    (mask_words_i.last),
        .beat_valid_i   (1'b0),
        .beat_ready_o   (unused_outputs[1]),
        .beat_i         ('0),
        .input_short_o  (unused_outputs[2]),
        .input_long_o   (unused_outputs[3]),
        .squeeze_valid_o(mask_valid),
        .squeeze_ready_i(load_squeezes && from_mask_hash),
        .squeeze_o      (mask_word),
        .squeezed_i     (load_squeezed && from_mask_hash),
        .fault_o        (unused_outputs[4])
    );
  end else begin : g_one_hash
    assign report_o[UnitMaskHash] = NoUnit;
    assign {mask_reading_o, mask_valid, mask_word} = '0;
  end

  localparam int SmallSlots = 8;

  logic load_writes_small, store_writes_small;
  logic [GroupBits+2:0] load_small_addr, store_small_addr, small_raddr;
  small_t [Lanes-1:0] load_small, store_small, small_rdata;

  assign row_o = small_raddr[GroupBits+:3];

  if (Build.masked) begin : g_no_small
    logic unused_small;
    assign small_rdata = high_i;
    assign unused_small = ^{load_writes_small, load_small_addr, load_small, store_writes_small,
                            store_small_addr, store_small, small_raddr};
  end else begin : g_small
    signet_bank #(
        .Width    (Lanes * SmallBits),
        .Depth    (SmallSlots * 2 ** GroupBits),
        .BlockBits(SmallSlots <= Build.slots_in_luts ? 0 : -1)
    ) u_small (
        .clk_i,
        .wipe_i,
        .write_i(load_writes_small || store_writes_small),
        .waddr_i(store_writes_small ? store_small_addr : load_small_addr),
        .wdata_i(store_writes_small ? store_small : load_small),
        .read_i (read_result_o),
        .raddr_i(small_raddr),
        .rdata_o(small_rdata)
    );
  end

  signet_load #(
      .Lanes  (Lanes),
      .Private(Build.private_keys)
  ) u_load (
      .clk_i,
      .wipe_i,
      .level_i        (level),
      .valid_i        (valid_i[UnitLoad]),
      .ready_o        (report_o[UnitLoad].ready),
      .instr_i        (payload_i[UnitLoad][$bits(load_t)-1:0]),
      .done_o         (report_o[UnitLoad].done),
      .busy_o         (report_o[UnitLoad].busy),
      .refuse_o       (load_refuses),
      .read_o         (load_reading_o.start),
      .span_o         (load_reading_o.span),
      .word_valid_i   (load_words_i.valid),
      .word_ready_o   (load_reading_o.ready),
      .word_i         (load_words_i.data),
      .beat_valid_i,
      .beat_ready_o   (acts_o.takes_beat),
      .beat_i,
      .input_short_o  (acts_o.input_short),
      .samples_mask_o (load_samples_mask),
      .squeeze_valid_i(from_mask_hash ? mask_valid : squeeze_valid_i),
      .squeeze_ready_o(load_squeezes),
      .squeeze_i      (from_mask_hash ? mask_word : squeeze_i),
      .squeezed_o     (load_squeezed),
      .write_plain_o  (write_bank_o),
      .plain_addr_o   (waddr_o),
      .plain_o        (wdata_o),
      .write_small_o  (load_writes_small),
      .small_addr_o   (load_small_addr),
      .small_o        (load_small),
      .fault_o        (load_fault)
  );

  assign {seed_o.custom, seed_o.shake128, seed_o.addr} = {2'b01, 6'(RhoAddr)};

  // The ExpandA kernel passes its row and column in the operand, which is zero in other commands.
  matrix_t entry;
  assign entry = '{slot: '0, row: operand_i[6:4], column: operand_i[2:0]};

  // With several lanes it has four ways or more, which would each take a block RAM.
  localparam int MatrixSlotsInLuts = larger(Build.slots_in_luts, MacLanes > 1 ? 2 : 0);

  signet_matrix #(
      .Lanes    (MacLanes),
      .Cores    (Build.matrix_cores),
      .Slots    (Needs.matrix_size),
      .BlockBits(Needs.matrix_size <= MatrixSlotsInLuts ? 0 : -1)
  ) u_matrix (
      .clk_i,
      .wipe_i,
      .valid_i        (valid_i[UnitMatrix]),
      .ready_o        (report_o[UnitMatrix].ready),
      .instr_i        (payload_i[UnitMatrix][$bits(matrix_t)-1:0] | entry),
      .done_o         (report_o[UnitMatrix].done),
      .busy_o         (report_o[UnitMatrix].busy),
      .rho_valid_i    (moved_i.from_memory),
      .rho_i          (moved_i.word),
      .seed_valid_o   (seed_o.valid),
      .seed_nonce_o   (seed_o.nonce),
      .seeded_i,
      .squeeze_valid_i,
      .squeeze_ready_o(matrix_squeezes),
      .squeeze_i,
      .read_i         (read_matrix_i),
      .raddr_i        (matrix_addr_i),
      .rdata_o        (matrix_o),
      .fault_o        (matrix_fault)
  );

  signet_store #(
      .Lanes   (Lanes),
      .Private (Build.private_keys),
      .Verifies(Build.verify),
      .Opens   (Build.masked)
  ) u_store (
      .clk_i,
      .wipe_i,
      .level_i      (level),
      .valid_i      (valid_i[UnitStore]),
      .ready_o      (report_o[UnitStore].ready),
      .instr_i      (payload_i[UnitStore][$bits(store_t)-1:0]),
      .done_o       (report_o[UnitStore].done),
      .busy_o       (report_o[UnitStore].busy),
      .reject_o     (acts_o.reject),
      .refuse_o     (store_refuses),
      .write_hints_i(moved_i.from_input),
      .hints_addr_i (moved_i.addr[3:0]),
      .hints_i      (beat_i.data),
      .read_o       (read_result_o),
      .result_addr_o(raddr_o),
      .result_i,
      .small_raddr_o(small_raddr),
      .small_i      (small_rdata),
      .write_small_o(store_writes_small),
      .small_waddr_o(store_small_addr),
      .small_o      (store_small),
      .write_word_o (word_write_o.valid),
      .word_addr_o  (word_write_o.addr),
      .word_o       (word_write_o.data),
      .fault_o      (store_fault)
  );

endmodule
