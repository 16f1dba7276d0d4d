// qTESLA's units, which share one bank: a load unit, a store unit that moves rows, and the flexible
// NTT core. The programs let only one unit at a time write the bank, and only one use the core.
module signet_qtesla_units
  import signet_qtesla_pkg::*;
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

  assign row_o = '0;

  localparam int RowLanes = larger(Lanes, 4);  // coefficients in a row, and butterflies

  set_e set;
  report_t load, store, core;
  logic key_rejected, attempt_rejected;

  always_comb begin
    report_o = {Units{NoUnit}};
    {report_o[UnitLoad], report_o[UnitStore], report_o[UnitNtt]} = {load, store, core};
  end

  assign {acts_o.input_long, acts_o.squeezed, acts_o.fault, out_valid_o, out_o} = '0;
  assign {load_reading_o, mask_reading_o, write_bank_o, waddr_o, wdata_o, matrix_o} = '0;
  assign {read_plain_o, plain_addr_o, read_sum_o, read_result_o, raddr_o} = '0;
  assign bank_o = OperandPlain;
  assign set = set_e'(alg_i[1:0]);
  assign acts_o.reject = key_rejected || attempt_rejected;

  logic [RowLanes-1:0] load_writes;
  logic rows_read, rows_write;
  qtesla_addr_t load_addr, rows_raddr, rows_waddr;
  qtesla_coef_t loaded;
  qtesla_coef_t [RowLanes-1:0] row, bank_row, core_row;

  for (genvar lane = 0; lane < RowLanes; lane++) begin : g_lane
    signet_bank #(
        .Width   (QteslaBits),
        .Depth   ((Needs.blocks_size << BlockBits) / RowLanes),
        .AddrBits($bits(qtesla_addr_t))
    ) u_bank (
        .clk_i,
        .wipe_i,
        .write_i(rows_write || load_writes[lane]),
        .waddr_i(rows_write ? rows_waddr : load_addr),
        .wdata_i(rows_write ? row[lane] : loaded),
        .read_i (rows_read),
        .raddr_i(rows_raddr),
        .rdata_o(bank_row[lane])
    );
  end

  signet_qtesla_load #(
      .Lanes(RowLanes)
  ) u_load (
      .clk_i,
      .wipe_i,
      .set_i          (set),
      .retries_i      (nonce_i[7:0]),
      .valid_i        (valid_i[UnitLoad]),
      .ready_o        (load.ready),
      .instr_i        (payload_i[UnitLoad][$bits(qtesla_load_t)-1:0]),
      .done_o         (load.done),
      .busy_o         (load.busy),
      .refuse_o       (acts_o.refuse),
      .reject_o       (key_rejected),
      .beat_valid_i,
      .beat_ready_o   (acts_o.takes_beat),
      .beat_i,
      .input_short_o  (acts_o.input_short),
      .seed_o,
      .seeded_i,
      .squeeze_valid_i,
      .squeeze_ready_o(acts_o.takes_squeeze),
      .squeeze_i,
      .write_o        (load_writes),
      .addr_o         (load_addr),
      .coef_o         (loaded)
  );

  logic writes_core, unused_error;
  signet_flex_ntt_pkg::flex_memory_e core_memory;
  logic [PlaceBits-$clog2(RowLanes)-1:0] core_addr;

  signet_qtesla_rows #(
      .Lanes(RowLanes)
  ) u_rows (
      .clk_i,
      .clear_i      (wipe_i.clear),
      .set_i        (set),
      .valid_i      (valid_i[UnitStore]),
      .ready_o      (store.ready),
      .instr_i      (payload_i[UnitStore][$bits(qtesla_rows_t)-1:0]),
      .done_o       (store.done),
      .busy_o       (store.busy),
      .reject_o     (attempt_rejected),
      .read_bank_o  (rows_read),
      .bank_raddr_o (rows_raddr),
      .bank_i       (bank_row),
      .write_bank_o (rows_write),
      .bank_waddr_o (rows_waddr),
      .write_core_o (writes_core),
      .core_memory_o(core_memory),
      .core_row_o   (core_addr),
      .core_i       (core_row),
      .row_o        (row),
      .write_word_o (word_write_o)
  );

  qtesla_run_t run;

  assign run = payload_i[UnitNtt][$bits(run)-1:0];
  assign core.ready = !core.busy;

  signet_flex_ntt #(
      .Butterflies(RowLanes),
      .Width      (QteslaBits),
      .MaxDegree  (2 ** PlaceBits)
  ) u_core (
      .clk_i,
      .rst_ni      (1'b1),
      .erase_i     (wipe_i.clear),
      .start_i     (valid_i[UnitNtt]),
      .op_i        (run.op),
      .polynomial_i(run.on_b),
      .log_degree_i(run.log_degree),
      .incomplete_i(1'b0),
      .modulus_i   (qtesla_coef_t'(Sets[set].q)),
      .busy_o      (core.busy),
      .done_o      (core.done),
      .error_o     (unused_error),
      .write_i     (writes_core),
      .memory_i    (core_memory),
      .row_i       (core_addr),
      .wdata_i     (row),
      .rdata_o     (core_row)
  );

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_bank_has_one_writer (.*, .holds_i(!rows_write || load_writes == '0));
  signet_assert a_core_is_written_while_idle (.*, .holds_i(!(writes_core && core.busy)));
  signet_assert a_core_accepts_every_command (.*, .holds_i(!unused_error));
`endif

endmodule
