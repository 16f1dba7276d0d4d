// What every command shares (the word memory, the hash unit and the algebra), and the crews that
// take turns on it. A program lets one unit at a time take the input, and one the hash.
module signet_datapath
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_crew_pkg::*;
#(
    parameter build_t Build = '0,
    parameter needs_t Needs = '0
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    input  op_e                  op_i,
    input  logic                 falcon_i,
    input  logic                 qtesla_i,
    input  level_e               level_i,
    input  mode_e                mode_i,
    input  logic     [      7:0] context_len_i,
    input  logic     [     15:0] kappa_i,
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
  localparam int Bits = residue_bits(Build.schemes);
  localparam int Readers = 1 +
      (Build.mask_core ? MaskReader : Build.schemes.ml_dsa ? MoveReader : HashReader);

  typedef logic [SlotBits+$clog2(256/Lanes)-1:0] addr_t;
  typedef logic [Lanes-1:0][Bits-1:0] group_t;

  // What a crew asks of the shared part.
  typedef struct packed {
    acts_t       acts;
    logic        out_valid;
    beat_t       out;
    word_write_t word_write;
    logic        write;
    addr_t       waddr;
    group_t      wdata;
    logic        read_result;
    addr_t       raddr;
  } crew_t;

  // ---- Which crew is at work. The command is known a few cycles before its first instruction.

  struct packed {logic falcon, qtesla, kernel, shake, shake128, expand;} task_d, task_q;
  logic falcon, task_fault, memory_fault, algebra_fault;
  logic [Units-1:0] for_kernels, for_qtesla;

  assign falcon = runs_falcon(Build.schemes, task_q.falcon);

  always_comb begin
    task_d.falcon = Build.schemes.falcon && falcon_i;
    task_d.qtesla = Build.qtesla && qtesla_i;
    task_d.kernel = Build.kernels && is_kernel(op_i);
    task_d.shake = Build.kernels && op_i inside {OpShake128, OpShake256};
    task_d.shake128 = (Build.kernels && op_i == OpShake128) ||
        (Build.qtesla && qtesla_i && !level_i[1]);  // sets I and II
    task_d.expand = Build.kernels && op_i == OpExpandA;
  end

  signet_guarded #(
      .Width($bits(task_q))
  ) u_task (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i (task_d),
      .data_o (task_q),
      .fault_o(task_fault)
  );

  always_comb begin
    {for_kernels, for_qtesla} = '0;
    {for_qtesla[UnitLoad], for_qtesla[UnitStore], for_qtesla[UnitNtt]} = {3{task_q.qtesla}};
    {for_kernels[UnitMove], for_kernels[UnitLoad], for_kernels[UnitStore]} = {
      task_q.shake, task_q.kernel, task_q.kernel
    };
  end

  crew_t of_ml_dsa, of_falcon, of_kernels, at_work;
  acts_t hash_acts, qtesla_acts, acts;
  word_write_t qtesla_write;
  logic ml_dsa_rejects, qtesla_rejects;
  report_t [Units-1:0] ml_dsa_reports, falcon_reports, kernel_reports, qtesla_reports;
  report_t hash_report, ntt_report, mac_report;

  assign at_work = falcon ? of_falcon : task_q.kernel ? of_kernels : of_ml_dsa;
  assign acts = hash_acts | of_ml_dsa.acts | of_falcon.acts | of_kernels.acts | qtesla_acts;
  assign fault_o = acts.fault || task_fault || memory_fault || algebra_fault;
  assign reject_o = ml_dsa_rejects || qtesla_rejects;
  assign {refuse_o, beat_ready_o} = {acts.refuse, acts.takes_beat};
  assign {input_short_o, input_long_o} = {acts.input_short, acts.input_long};
  assign out_valid_o = of_ml_dsa.out_valid || of_kernels.out_valid;
  assign out_o = task_q.shake ? of_kernels.out : of_ml_dsa.out;

  always_comb begin
    report_o = ml_dsa_reports;
    {report_o[UnitHash], report_o[UnitNtt], report_o[UnitMac]} = {
      hash_report, ntt_report, mac_report
    };
    for (int u = 0; u < Units; u++) begin
      report_o[u] = either(report_o[u], falcon_reports[u]);
      report_o[u] = either(report_o[u], either(kernel_reports[u], qtesla_reports[u]));
    end
  end

  // ---- The shared part.

  reading_t [MaxReaders-1:0] reading;
  reading_t [MaskReader:LoadReader] ml_dsa_reading;
  reading_t kernel_reading;
  word_stream_t [MaxReaders-1:0] words;

  assign reading[MaskReader:MoveReader] = ml_dsa_reading[MaskReader:MoveReader];
  assign reading[LoadReader] = task_q.kernel ? kernel_reading : ml_dsa_reading[LoadReader];

  for (genvar r = Readers; r < MaxReaders; r++) begin : g_no_reader
    assign words[r] = '0;
  end

  signet_word_memory #(
      .Words   (Needs.words),
      .Readers (Readers),
      .OwnPorts(Lanes > 2)
  ) u_word_memory (
      .clk_i,
      .wipe_i,
      .write_i  (falcon ? of_falcon.word_write : of_ml_dsa.word_write),
      .reading_i(reading[Readers-1:0]),
      .words_o  (words[Readers-1:0]),
      .fault_o  (memory_fault)
  );

  logic squeeze_valid, seeded;
  seed_t matrix_seed, qtesla_seed;
  word_t squeeze;

  assign {hash_acts.refuse, hash_acts.takes_squeeze, hash_acts.squeezed} = '0;

  signet_hash #(
      .ServesMatrix(Build.schemes.ml_dsa && Build.matrix_cores == 0),
      .Shake128    (Build.kernels || Build.qtesla),
      .Custom      (Build.qtesla)
  ) u_hash (
      .clk_i,
      .clear_i        (wipe_i.clear),
      .shake128_i     (task_q.shake128),
      .mode_i         (falcon || task_q.kernel || task_q.qtesla ? ModeInternal : mode_i),
      .context_len_i,
      .kappa_i,
      .valid_i        (valid_i[UnitHash]),
      .ready_o        (hash_report.ready),
      .instr_i        (payload_i[UnitHash][$bits(hash_t)-1:0]),
      .done_o         (hash_report.done),
      .busy_o         (hash_report.busy),
      .seed_i         (task_q.qtesla ? qtesla_seed : matrix_seed),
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

  logic read_matrix, read_plain, read_sum;
  logic [SlotBits+$clog2(256/MacLanes)-1:0] matrix_addr;
  logic [MacLanes-1:0][Bits-1:0] matrix;
  operand_e kernel_bank;
  addr_t plain_addr;
  group_t plain, sum, result;

  signet_algebra #(
      .Build(Build),
      .Needs(Needs)
  ) u_algebra (
      .clk_i,
      .wipe_i,
      .falcon_i     (falcon),
      .turns_i,
      .ntt_valid_i  (valid_i[UnitNtt] && !task_q.qtesla),
      .ntt_instr_i  (payload_i[UnitNtt][$bits(ntt_t)-1:0]),
      .ntt_o        (ntt_report),
      .ntt_empty_o,
      .mac_valid_i  (valid_i[UnitMac]),
      .mac_instr_i  (payload_i[UnitMac][$bits(mac_t)-1:0]),
      .mac_o        (mac_report),
      .read_matrix_o(read_matrix),
      .matrix_addr_o(matrix_addr),
      .matrix_i     (matrix),
      .write_i      (at_work.write),
      .wbank_i      (task_q.kernel ? kernel_bank : OperandPlain),
      .waddr_i      (at_work.waddr),
      .wdata_i      (at_work.wdata),
      .read_plain_i (read_plain),
      .plain_addr_i (plain_addr),
      .plain_o      (plain),
      .read_sum_i   (read_sum),
      .read_result_i(at_work.read_result),
      .raddr_i      (at_work.raddr),
      .sum_o        (sum),
      .result_o     (result),
      .fault_o      (algebra_fault)
  );

  // ---- The crews.

  if (Build.schemes.ml_dsa) begin : g_ml_dsa
    signet_mldsa_crew #(
        .Build      (Build),
        .MatrixSlots(Needs.matrix)
    ) u_crew (
        .clk_i,
        .wipe_i,
        .level_i,
        .kappa_i,
        .entry_i        (task_q.expand ? {context_len_i[6:4], context_len_i[2:0]} : '0),
        .valid_i        (falcon ? '0 : valid_i & ~for_kernels & ~for_qtesla),
        .payload_i,
        .report_o       (ml_dsa_reports),
        .acts_o         (of_ml_dsa.acts),
        .reject_o       (ml_dsa_rejects),
        .beat_valid_i,
        .beat_i,
        .out_valid_o    (of_ml_dsa.out_valid),
        .out_ready_i,
        .out_o          (of_ml_dsa.out),
        .reading_o      (ml_dsa_reading),
        .words_i        (words[MaskReader:LoadReader]),
        .other_write_i  (task_q.qtesla ? qtesla_write : of_kernels.word_write),
        .write_o        (of_ml_dsa.word_write),
        .seed_o         (matrix_seed),
        .seeded_i       (seeded),
        .squeeze_valid_i(squeeze_valid),
        .squeeze_i      (squeeze),
        .read_matrix_i  (read_matrix),
        .matrix_addr_i  (matrix_addr),
        .matrix_o       (matrix),
        .write_plain_o  (of_ml_dsa.write),
        .plain_addr_o   (of_ml_dsa.waddr),
        .plain_o        (of_ml_dsa.wdata),
        .read_result_o  (of_ml_dsa.read_result),
        .result_addr_o  (of_ml_dsa.raddr),
        .result_i       (result)
    );
  end else begin : g_no_ml_dsa
    assign ml_dsa_reports = {Units{NoUnit}};
    assign {of_ml_dsa, ml_dsa_reading, ml_dsa_rejects, matrix_seed, matrix} = '0;
  end

  if (Build.schemes.falcon) begin : g_falcon
    assign {of_falcon.out_valid, of_falcon.out} = '0;

    signet_falcon_crew #(
        .Lanes(Lanes),
        .Bits (Bits)
    ) u_crew (
        .clk_i,
        .clear_i        (wipe_i.clear),
        .large_i        (level_i[0]),
        .format_i       (signet_falcon_pkg::format_e'(mode_i)),
        .valid_i        (falcon ? valid_i : '0),
        .payload_i,
        .report_o       (falcon_reports),
        .acts_o         (of_falcon.acts),
        .beat_valid_i,
        .beat_i,
        .squeeze_valid_i(squeeze_valid),
        .squeeze_i      (squeeze),
        .write_o        (of_falcon.word_write),
        .write_plain_o  (of_falcon.write),
        .plain_waddr_o  (of_falcon.waddr),
        .plain_o        (of_falcon.wdata),
        .read_plain_o   (read_plain),
        .plain_raddr_o  (plain_addr),
        .plain_i        (plain),
        .read_result_o  (of_falcon.read_result),
        .result_addr_o  (of_falcon.raddr),
        .result_i       (result)
    );
  end else begin : g_no_falcon
    assign falcon_reports = {Units{NoUnit}};
    assign {of_falcon, read_plain, plain_addr} = '0;
  end

  if (Build.kernels) begin : g_kernels
    signet_kernel_crew #(
        .Lanes(Lanes)
    ) u_crew (
        .clk_i,
        .clear_i        (wipe_i.clear),
        .valid_i        (valid_i & for_kernels),
        .payload_i,
        .report_o       (kernel_reports),
        .acts_o         (of_kernels.acts),
        .beat_valid_i,
        .beat_i,
        .out_valid_o    (of_kernels.out_valid),
        .out_ready_i,
        .out_o          (of_kernels.out),
        .squeeze_valid_i(squeeze_valid),
        .squeeze_i      (squeeze),
        .reading_o      (kernel_reading),
        .words_i        (words[LoadReader]),
        .write_o        (of_kernels.word_write),
        .write_operand_o(of_kernels.write),
        .operand_bank_o (kernel_bank),
        .operand_addr_o (of_kernels.waddr),
        .operand_o      (of_kernels.wdata),
        .read_sum_o     (read_sum),
        .read_result_o  (of_kernels.read_result),
        .raddr_o        (of_kernels.raddr),
        .sum_i          (sum),
        .result_i       (result)
    );
  end else begin : g_no_kernels
    assign kernel_reports = {Units{NoUnit}};
    assign kernel_bank = OperandPlain;
    assign {of_kernels, kernel_reading, read_sum} = '0;
  end

  if (Build.qtesla) begin : g_qtesla
    signet_qtesla_crew #(
        .Lanes (larger(Lanes, 4)),
        .Blocks(Needs.blocks)
    ) u_crew (
        .clk_i,
        .wipe_i,
        .set_i          (signet_qtesla_pkg::set_e'(level_i)),
        .retries_i      (kappa_i[7:0]),
        .valid_i        (valid_i & for_qtesla),
        .payload_i,
        .report_o       (qtesla_reports),
        .acts_o         (qtesla_acts),
        .reject_o       (qtesla_rejects),
        .beat_valid_i,
        .beat_i,
        .seed_o         (qtesla_seed),
        .seeded_i       (seeded),
        .squeeze_valid_i(squeeze_valid),
        .squeeze_i      (squeeze),
        .write_o        (qtesla_write)
    );
  end else begin : g_no_qtesla
    assign qtesla_reports = {Units{NoUnit}};
    assign {qtesla_acts, qtesla_rejects, qtesla_seed, qtesla_write} = '0;
  end

  // What only an absent crew would use.
  logic unused_bits;
  assign unused_bits = ^{
    level_i, out_ready_i, for_kernels, at_work, reading, words, seeded, read_matrix, matrix_addr,
    plain, sum, for_qtesla, qtesla_write, task_q.expand
  };

endmodule
