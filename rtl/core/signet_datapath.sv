// The units that every command may use: the word memory, the move and hash units, and the
// arithmetic. The schemes' own units are attached here. A program lets only one unit at a time take
// the input, and only one take the hash unit's output, so none of these needs an arbiter.
module signet_datapath
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_scheme_pkg::*;
#(
    parameter build_t Build = '0,
    parameter needs_t Needs = '0
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    input  command_t             command_i,
    input  setup_t               setup_i,
    input  seeding_t             seeding_i,
    output status_e              entropy_lack_o,
    input  logic     [     15:0] nonce_i,
    input  logic     [      1:0] turns_i,
    input  logic     [Units-1:0] valid_i,
    input  payload_t [Units-1:0] payload_i,
    output report_t  [Units-1:0] report_o,
    output logic                 ntt_empty_o,  // it reports a transform before its end
    output logic                 reject_o,
    output logic                 refuse_o,
    input  logic                 beat_valid_i,
    output logic                 beat_ready_o,
    input  beat_t                beat_i,
    output logic                 input_short_o,
    output logic                 input_long_o,
    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output beat_t                out_o,
    output logic                 fault_o
);

  localparam int Lanes = Build.lanes;
  localparam int MacLanes = larger(Build.mac_multipliers, 1);
  localparam bit Moves = Needs.queues[UnitMove];
  localparam int Readers = 1 +
      (Build.mask_core || Build.masked ? MaskReader : Moves ? MoveReader : HashReader);

  settings_t settings;
  logic [Units-1:0] claimed, core_valid, withheld;
  report_t [Units-1:0] core_reports, algebra_reports, scheme_reports;
  acts_t move_acts, hash_acts, scheme_acts, masked_acts, acts;
  logic memory_fault;

  // The core's own unit serves a queue unless the command routes that queue to a scheme.
  always_comb begin
    claimed = '0;
    for (int s = 0; s < SchemeCount; s++) claimed |= setup_i.routes[s];
  end

  for (genvar u = 0; u < Units; u++) begin : g_report
    if (u != int'(UnitMove) && u != int'(UnitHash)) begin : g_algebra
      assign core_reports[u] = algebra_reports[u];
    end
    assign report_o[u] = either(core_reports[u], scheme_reports[u]);
  end

  assign settings = setup_i.settings;
  assign core_valid = valid_i & ~claimed;
  assign acts = move_acts | hash_acts | scheme_acts | masked_acts;
  assign {reject_o, refuse_o, beat_ready_o} = {acts.reject, acts.refuse, acts.takes_beat};
  assign {input_short_o, input_long_o} = {acts.input_short, acts.input_long};

  localparam int Words = 0, Hash = 1, Algebra = 2, Schemes = 3, Regions = 4;

  wipe_t wipes[Regions], banks_wipe;
  word_write_t move_write, scheme_write, masked_write, unit_write;
  logic erase_banks;
  logic [Regions-1:0] faults, faults_q;

  assign faults[Words] = memory_fault || move_acts.fault;
  assign {faults[Hash], faults[Schemes]} = {hash_acts.fault, scheme_acts.fault};
  assign fault_o = |faults_q;
  assign unit_write = masked_write.valid ? masked_write : scheme_write;

  always_comb begin
    banks_wipe = wipe_i;
    if (Build.wipes_briefly && !wipe_i.clear)
      {banks_wipe.erase, banks_wipe.write, banks_wipe.addr} = {{2{erase_banks}}, move_write.addr};
  end

  for (genvar r = 0; r < Regions; r++) begin : g_region
    signet_region u_region (
        .clk_i,
        .wipe_i  (r == Algebra ? banks_wipe : wipe_i),
        .wipe_o  (wipes[r]),
        .faults_i(faults[r]),
        .fault_o (faults_q[r])
    );
  end

  reading_t [MaxReaders-1:0] reading;
  word_stream_t [MaxReaders-1:0] words;

  for (genvar r = Readers; r < MaxReaders; r++) begin : g_no_reader
    assign words[r] = '0;
  end

  signet_word_memory #(
      .Words   (Needs.words_size),
      .Readers (Readers),
      .OwnPorts(Lanes > 2)
  ) u_word_memory (
      .clk_i,
      .wipe_i   (wipes[Words]),
      .write_i  (unit_write.valid || !Moves ? unit_write : move_write),
      .reading_i(reading[Readers-1:0]),
      .words_o  (words[Readers-1:0]),
      .fault_o  (memory_fault)
  );

  logic squeeze_valid, seeded, move_sends, scheme_sends, masked_sends;
  seed_t seed;
  word_t squeeze;
  moved_t moved;
  beat_t move_out, scheme_out, masked_out;

  assign out_valid_o = move_sends || scheme_sends || masked_sends;
  assign out_o = masked_sends ? masked_out : claimed[UnitMove] ? scheme_out : move_out;

  if (Moves) begin : g_move
    logic squeezes;

    assign {move_acts.reject, move_acts.takes_squeeze} = {1'b0, squeezes};
    assign move_acts.squeezed = squeezes && squeeze_valid;

    signet_move #(
        .Sends (Needs.sends),
        .Erases(Build.erases)
    ) u_move (
        .clk_i,
        .clear_i        (wipes[Words].clear),
        .tail_bytes_i   (settings.tail_bytes),
        .valid_i        (core_valid[UnitMove]),
        .ready_o        (core_reports[UnitMove].ready),
        .instr_i        (payload_i[UnitMove][$bits(move_t)-1:0]),
        .done_o         (core_reports[UnitMove].done),
        .busy_o         (core_reports[UnitMove].busy),
        .refuse_o       (move_acts.refuse),
        .beat_valid_i,
        .beat_ready_o   (move_acts.takes_beat),
        .beat_i,
        .input_short_o  (move_acts.input_short),
        .input_long_o   (move_acts.input_long),
        .squeeze_valid_i(squeeze_valid),
        .squeeze_ready_o(squeezes),
        .squeeze_i      (squeeze),
        .read_o         (reading[MoveReader].start),
        .span_o         (reading[MoveReader].span),
        .word_valid_i   (words[MoveReader].valid),
        .word_ready_o   (reading[MoveReader].ready),
        .word_i         (words[MoveReader].data),
        .write_o        (move_write.valid),
        .write_ready_i  (!unit_write.valid),
        .waddr_o        (move_write.addr),
        .wdata_o        (move_write.data),
        .erase_banks_o  (erase_banks),
        .moved_o        (moved),
        .out_valid_o    (move_sends),
        .out_ready_i,
        .out_o          (move_out),
        .fault_o        (move_acts.fault)
    );
  end else begin : g_no_move
    assign core_reports[UnitMove] = NoUnit;
    assign {move_acts, reading[MoveReader], move_write, erase_banks} = '0;
    assign {moved, move_sends, move_out} = '0;
  end

  assign {hash_acts.reject, hash_acts.refuse, hash_acts.takes_squeeze, hash_acts.squeezed} = '0;

  signet_hash #(
      .Rates       (Needs.in_any.settings.rate),
      .ServesMatrix(Needs.queues[UnitMatrix] && Build.matrix_cores == 0),
      .InPlace     (Build.in_place),
      .Folded      (Build.folded),
      .Custom      (Build.custom_hashes)
  ) u_hash (
      .clk_i,
      .wipe_i         (wipes[Hash]),
      .rate_i         (settings.rate),
      .suffix_i       (settings.suffix),
      .mode_i         (settings.prefixed ? command_i.mode : ModeInternal),
      .context_len_i  (command_i.context_len),
      .retry_nonce_i  (nonce_i),
      .valid_i        (core_valid[UnitHash]),
      .ready_o        (core_reports[UnitHash].ready),
      .instr_i        (payload_i[UnitHash][$bits(hash_t)-1:0]),
      .done_o         (core_reports[UnitHash].done),
      .busy_o         (core_reports[UnitHash].busy),
      .seed_i         (seed),
      .seeded_o       (seeded),
      .read_o         (reading[HashReader].start),
      .span_o         (reading[HashReader].span),
      .word_valid_i   (words[HashReader].valid),
      .word_ready_o   (reading[HashReader].ready),
      .word_i         (words[HashReader].data),
      .word_last_i    (words[HashReader].last),
      .beat_valid_i,
      .beat_ready_o   (hash_acts.takes_beat),
      .beat_i,
      .input_short_o  (hash_acts.input_short),
      .input_long_o   (hash_acts.input_long),
      .squeeze_valid_o(squeeze_valid),
      .squeeze_ready_i(acts.takes_squeeze),
      .squeeze_o      (squeeze),
      .squeezed_i     (acts.squeezed),
      .fault_o        (hash_acts.fault)
  );

  logic write_bank, read_matrix, read_plain, read_sum, read_result;
  operand_e bank;
  logic [SlotBits+$clog2(256/Lanes)-1:0] waddr, plain_addr, raddr;
  logic [SlotBits+$clog2(256/MacLanes)-1:0] matrix_addr;
  logic [Lanes-1:0][Build.residue_bits-1:0] wdata, plain, sum, result;
  logic [MacLanes-1:0][Build.residue_bits-1:0] matrix;

  logic [2:0] row;
  logic [11:0] high;
  reading_t scheme_reading;

  if (Build.masked) begin : g_masked
    logic unused_ports;

    signet_masked_units #(
        .Build(Build),
        .Needs(Needs)
    ) u_algebra (
        .*,
        .wipe_i         (wipes[Algebra]),
        .alg_i          (command_i.alg),
        .plain_reports_i(scheme_reports),
        .withheld_o     (withheld),
        .report_o       (algebra_reports),
        .acts_o         (masked_acts),
        .out_valid_o    (masked_sends),
        .out_o          (masked_out),
        .reading_o      (reading[MaskReader]),
        .words_i        (words[MaskReader]),
        .word_write_o   (masked_write),
        .read_matrix_o  (read_matrix),
        .matrix_addr_o  (matrix_addr),
        .matrix_i       (matrix),
        .write_i        (write_bank),
        .waddr_i        (waddr),
        .wdata_i        (wdata),
        .read_result_i  (read_result),
        .raddr_i        (raddr),
        .row_i          (row),
        .result_o       (result),
        .high_o         (high)
    );

    assign {faults[Algebra], plain, sum} = {masked_acts.fault, (2 * $bits(sum))'(0)};
    assign unused_ports = ^{bank, read_plain, plain_addr, read_sum, scheme_reading};
  end else begin : g_plain
    logic unused_ports;

    signet_algebra #(
        .Build(Build),
        .Needs(Needs)
    ) u_algebra (
        .clk_i,
        .wipe_i         (wipes[Algebra]),
        .small_modulus_i(settings.small_modulus),
        .turns_i,
        .ntt_valid_i    (core_valid[UnitNtt]),
        .ntt_instr_i    (payload_i[UnitNtt][$bits(ntt_t)-1:0]),
        .ntt_o          (algebra_reports[UnitNtt]),
        .ntt_empty_o,
        .mac_valid_i    (core_valid[UnitMac]),
        .mac_instr_i    (payload_i[UnitMac][$bits(mac_t)-1:0]),
        .mac_o          (algebra_reports[UnitMac]),
        .read_matrix_o  (read_matrix),
        .matrix_addr_o  (matrix_addr),
        .matrix_i       (matrix),
        .write_i        (write_bank),
        .wbank_i        (bank),
        .waddr_i        (waddr),
        .wdata_i        (wdata),
        .read_plain_i   (read_plain),
        .plain_addr_i   (plain_addr),
        .plain_o        (plain),
        .read_sum_i     (read_sum),
        .read_result_i  (read_result),
        .raddr_i        (raddr),
        .sum_o          (sum),
        .result_o       (result),
        .fault_o        (faults[Algebra])
    );

    for (genvar u = 0; u < Units; u++) begin : g_queue
      if (u != int'(UnitNtt) && u != int'(UnitMac)) begin : g_no_unit
        assign algebra_reports[u] = NoUnit;
      end
    end

    assign {withheld, masked_acts, masked_sends, masked_out, masked_write, high} = '0;
    assign {reading[MaskReader], entropy_lack_o} = {scheme_reading, StatusNone};
    assign unused_ports = ^{seeding_i, row};
  end

  signet_schemes #(
      .Build(Build),
      .Needs(Needs)
  ) u_schemes (
      .*,
      .wipe_i         (wipes[Schemes]),
      .routes_i       (setup_i.routes),
      .valid_i        (valid_i & ~withheld),
      .row_o          (row),
      .high_i         (high),
      .alg_i          (Build.masked ? {2'b00, level_of(command_i.alg)} : command_i.alg),
      .mode_i         (command_i.mode),
      .operand_i      (command_i.context_len & settings.operand_bits),
      .report_o       (scheme_reports),
      .acts_o         (scheme_acts),
      .out_valid_o    (scheme_sends),
      .out_o          (scheme_out),
      .seed_o         (seed),
      .seeded_i       (seeded),
      .squeeze_valid_i(squeeze_valid),
      .squeeze_i      (squeeze),
      .load_reading_o (reading[LoadReader]),
      .load_words_i   (words[LoadReader]),
      .mask_reading_o (scheme_reading),
      .mask_words_i   (words[MaskReader]),
      .word_write_o   (scheme_write),
      .moved_i        (moved),
      .write_bank_o   (write_bank),
      .bank_o         (bank),
      .waddr_o        (waddr),
      .wdata_o        (wdata),
      .read_plain_o   (read_plain),
      .plain_addr_o   (plain_addr),
      .plain_i        (plain),
      .read_sum_o     (read_sum),
      .read_result_o  (read_result),
      .raddr_o        (raddr),
      .sum_i          (sum),
      .result_i       (result),
      .read_matrix_i  (read_matrix),
      .matrix_addr_i  (matrix_addr),
      .matrix_o       (matrix)
  );

  // Other modules use these, or only the units that a build lacks.
  logic unused_bits;
  assign unused_bits = ^{command_i.op, settings, core_valid, algebra_reports, reading, words, acts.fault};

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear || wipes[Words].clear;
  signet_assert a_one_unit_takes_a_beat (
      .*, .holds_i(!beat_valid_i || $onehot0({
        move_acts.takes_beat, hash_acts.takes_beat, scheme_acts.takes_beat, masked_acts.takes_beat})));
  signet_assert a_one_unit_sends (.*, .holds_i($onehot0({move_sends, scheme_sends, masked_sends})));
  signet_assert a_one_unit_writes (.*, .holds_i(!(scheme_write.valid && masked_write.valid)));
`endif

endmodule
