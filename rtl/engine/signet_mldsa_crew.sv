// The units that only ML-DSA needs: move, load, matrix and store, and a hash unit for the masks.
//
// The small bank holds narrow companions for the store unit: s1 and s2 from the load unit during
// key generation, and its own high parts during signing.
module signet_mldsa_crew
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_crew_pkg::*;
#(
    parameter build_t Build = '0,
    parameter int MatrixSlots = 8,
    localparam int Lanes = Build.lanes,
    localparam int MacLanes = larger(Build.mac_multipliers, 1),
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam type addr_t = logic [SlotBits+GroupBits-1:0],
    localparam type matrix_addr_t = logic [SlotBits+$clog2(256/MacLanes)-1:0]
) (
    input  logic                                  clk_i,
    input  wipe_t                                 wipe_i,
    input  level_e                                level_i,
    input  logic         [                  15:0] kappa_i,
    input  logic         [                   5:0] entry_i,  // of the ExpandA kernel
    input  logic         [             Units-1:0] valid_i,
    input  payload_t     [             Units-1:0] payload_i,
    output report_t      [             Units-1:0] report_o,
    output acts_t                                 acts_o,
    output logic                                  reject_o,
    input  logic                                  beat_valid_i,
    input  beat_t                                 beat_i,
    output logic                                  out_valid_o,
    input  logic                                  out_ready_i,
    output beat_t                                 out_o,
    output reading_t     [ MaskReader:LoadReader] reading_o,
    input  word_stream_t [ MaskReader:LoadReader] words_i,
    input  word_write_t                           other_write_i,  // goes before the move unit's
    output word_write_t                           write_o,
    output seed_t                                 seed_o,
    input  logic                                  seeded_i,
    input  logic                                  squeeze_valid_i,
    input  word_t                                 squeeze_i,
    input  logic                                  read_matrix_i,
    input  matrix_addr_t                          matrix_addr_i,
    output coef_t        [          MacLanes-1:0] matrix_o,
    output logic                                  write_plain_o,
    output addr_t                                 plain_addr_o,
    output coef_t        [             Lanes-1:0] plain_o,
    output logic                                  read_result_o,
    output addr_t                                 result_addr_o,
    input  coef_t        [             Lanes-1:0] result_i
);

  acts_t move_acts, load_acts;
  word_write_t move_write, store_write;
  logic matrix_squeezes, store_refuses, store_fault, matrix_fault, rho_valid, hints_valid;
  logic load_squeezes, load_squeezed, load_samples_mask, from_mask_hash;

  assign from_mask_hash = Build.mask_core && load_samples_mask;
  assign load_acts.takes_squeeze = load_squeezes && !from_mask_hash;
  assign load_acts.squeezed = load_squeezed && !from_mask_hash;
  assign load_acts.input_long = 1'b0;
  assign move_acts.squeezed = move_acts.takes_squeeze;

  assign acts_o = move_acts | load_acts | acts_t'{
      takes_squeeze: matrix_squeezes,
      refuse: store_refuses,
      fault: store_fault || matrix_fault,
      default: 0
  };
  assign write_o = other_write_i.valid ? other_write_i :
      store_write.valid ? store_write : move_write;
  assign {report_o[UnitHash], report_o[UnitNtt], report_o[UnitMac]} = {3{NoUnit}};

  signet_move #(
      .Sends(Build.private_keys || Build.kernels)
  ) u_move (
      .clk_i,
      .clear_i        (wipe_i.clear),
      .level_i,
      .valid_i        (valid_i[UnitMove]),
      .ready_o        (report_o[UnitMove].ready),
      .instr_i        (payload_i[UnitMove][$bits(move_t)-1:0]),
      .done_o         (report_o[UnitMove].done),
      .busy_o         (report_o[UnitMove].busy),
      .refuse_o       (move_acts.refuse),
      .beat_valid_i,
      .beat_ready_o   (move_acts.takes_beat),
      .beat_i,
      .input_short_o  (move_acts.input_short),
      .input_long_o   (move_acts.input_long),
      .squeeze_valid_i,
      .squeeze_ready_o(move_acts.takes_squeeze),
      .squeeze_i,
      .read_o         (reading_o[MoveReader].start),
      .span_o         (reading_o[MoveReader].span),
      .word_valid_i   (words_i[MoveReader].valid),
      .word_ready_o   (reading_o[MoveReader].ready),
      .word_i         (words_i[MoveReader].data),
      .write_o        (move_write.valid),
      .write_ready_i  (!store_write.valid && !other_write_i.valid),
      .waddr_o        (move_write.addr),
      .wdata_o        (move_write.data),
      .rho_valid_o    (rho_valid),
      .hints_valid_o  (hints_valid),
      .out_valid_o,
      .out_ready_i,
      .out_o,
      .fault_o        (move_acts.fault)
  );

  logic mask_valid;
  word_t mask_word;

  if (Build.mask_core) begin : g_mask_hash
    logic [4:0] unused_outputs;

    signet_hash u_mask_hash (
        .clk_i,
        .clear_i        (wipe_i.clear),
        .shake128_i     (1'b0),
        .mode_i         (ModeInternal),
        .context_len_i  ('0),
        .kappa_i,
        .valid_i        (valid_i[UnitMaskHash]),
        .ready_o        (report_o[UnitMaskHash].ready),
        .instr_i        (payload_i[UnitMaskHash][$bits(hash_t)-1:0]),
        .done_o         (report_o[UnitMaskHash].done),
        .busy_o         (report_o[UnitMaskHash].busy),
        .seed_i         ('0),
        .seeded_o       (unused_outputs[0]),
        .read_o         (reading_o[MaskReader].start),
        .span_o         (reading_o[MaskReader].span),
        .word_valid_i   (words_i[MaskReader].valid),
        .word_ready_o   (reading_o[MaskReader].ready),
        .word_i         (words_i[MaskReader].data),
        .word_last_i    (words_i[MaskReader].last),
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
    assign {reading_o[MaskReader], mask_valid, mask_word} = '0;
  end

  logic load_writes_small, store_writes_small;
  logic [GroupBits+2:0] load_small_addr, store_small_addr, small_raddr;
  small_t [Lanes-1:0] load_small, store_small, small_rdata;

  signet_bank #(
      .Width(Lanes * SmallBits),
      .Depth(8 * 2 ** GroupBits)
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

  signet_load #(
      .Lanes  (Lanes),
      .Private(Build.private_keys)
  ) u_load (
      .clk_i,
      .wipe_i,
      .level_i,
      .valid_i        (valid_i[UnitLoad]),
      .ready_o        (report_o[UnitLoad].ready),
      .instr_i        (payload_i[UnitLoad][$bits(load_t)-1:0]),
      .done_o         (report_o[UnitLoad].done),
      .busy_o         (report_o[UnitLoad].busy),
      .refuse_o       (load_acts.refuse),
      .read_o         (reading_o[LoadReader].start),
      .span_o         (reading_o[LoadReader].span),
      .word_valid_i   (words_i[LoadReader].valid),
      .word_ready_o   (reading_o[LoadReader].ready),
      .word_i         (words_i[LoadReader].data),
      .beat_valid_i,
      .beat_ready_o   (load_acts.takes_beat),
      .beat_i,
      .input_short_o  (load_acts.input_short),
      .samples_mask_o (load_samples_mask),
      .squeeze_valid_i(from_mask_hash ? mask_valid : squeeze_valid_i),
      .squeeze_ready_o(load_squeezes),
      .squeeze_i      (from_mask_hash ? mask_word : squeeze_i),
      .squeezed_o     (load_squeezed),
      .write_plain_o,
      .plain_addr_o,
      .plain_o,
      .write_small_o  (load_writes_small),
      .small_addr_o   (load_small_addr),
      .small_o        (load_small),
      .fault_o        (load_acts.fault)
  );

  assign {seed_o.custom, seed_o.shake128, seed_o.addr} = {2'b01, 6'(RhoSpan.addr)};

  signet_matrix #(
      .Lanes    (MacLanes),
      .Cores    (Build.matrix_cores),
      .Slots    (MatrixSlots),
      .BlockBits(Build.saves_block_ram && MatrixSlots <= 2 ? 0 : -1)
  ) u_matrix (
      .clk_i,
      .wipe_i,
      .valid_i        (valid_i[UnitMatrix]),
      .ready_o        (report_o[UnitMatrix].ready),
      .instr_i        (payload_i[UnitMatrix][$bits(matrix_t)-1:0] | matrix_t'(entry_i)),
      .done_o         (report_o[UnitMatrix].done),
      .busy_o         (report_o[UnitMatrix].busy),
      .rho_valid_i    (rho_valid),
      .rho_i          (words_i[MoveReader].data),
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
      .Verifies(Build.verifies)
  ) u_store (
      .clk_i,
      .wipe_i,
      .level_i,
      .valid_i      (valid_i[UnitStore]),
      .ready_o      (report_o[UnitStore].ready),
      .instr_i      (payload_i[UnitStore][$bits(store_t)-1:0]),
      .done_o       (report_o[UnitStore].done),
      .busy_o       (report_o[UnitStore].busy),
      .reject_o,
      .refuse_o     (store_refuses),
      .write_hints_i(hints_valid),
      .hints_addr_i (move_write.addr[3:0]),
      .hints_i      (beat_i.data),
      .read_o       (read_result_o),
      .result_addr_o,
      .result_i,
      .small_raddr_o(small_raddr),
      .small_i      (small_rdata),
      .write_small_o(store_writes_small),
      .small_waddr_o(store_small_addr),
      .small_o      (store_small),
      .write_word_o (store_write.valid),
      .word_addr_o  (store_write.addr),
      .word_o       (store_write.data),
      .fault_o      (store_fault)
  );

  logic unused_inputs;
  assign unused_inputs = ^{valid_i, payload_i, words_i, kappa_i};

endmodule
