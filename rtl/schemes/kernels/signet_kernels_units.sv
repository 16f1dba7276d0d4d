// The kernels' load and store units, and SHAKE's move unit. ExpandA also uses ML-DSA's matrix unit.
module signet_kernels_units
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

  report_t squeeze, load, store;
  logic bad_length, bad_coefficient;

  always_comb begin
    report_o = {Units{NoUnit}};
    {report_o[UnitMove], report_o[UnitLoad], report_o[UnitStore]} = {squeeze, load, store};
  end

  assign {acts_o.reject, acts_o.input_long, acts_o.fault, seed_o} = '0;
  assign {mask_reading_o, read_plain_o, plain_addr_o, matrix_o} = '0;
  assign acts_o.refuse = bad_length || bad_coefficient;

  signet_kernel_squeeze u_squeeze (
      .clk_i,
      .clear_i        (wipe_i.clear),
      .valid_i        (valid_i[UnitMove]),
      .ready_o        (squeeze.ready),
      .instr_i        (payload_i[UnitMove][$bits(squeeze_t)-1:0]),
      .done_o         (squeeze.done),
      .busy_o         (squeeze.busy),
      .refuse_o       (bad_length),
      .beat_valid_i,
      .beat_ready_o   (acts_o.takes_beat),
      .beat_i,
      .input_short_o  (acts_o.input_short),
      .squeeze_valid_i,
      .squeeze_ready_o(acts_o.takes_squeeze),
      .squeeze_i,
      .squeezed_o     (acts_o.squeezed),
      .out_valid_o,
      .out_ready_i,
      .out_o
  );

  if (Build.kernels) begin : g_polynomials
    signet_kernel_load #(
        .Lanes(Lanes)
    ) u_load (
        .clk_i,
        .clear_i     (wipe_i.clear),
        .valid_i     (valid_i[UnitLoad]),
        .ready_o     (load.ready),
        .instr_i     (payload_i[UnitLoad][$bits(kernel_load_t)-1:0]),
        .done_o      (load.done),
        .busy_o      (load.busy),
        .refuse_o    (bad_coefficient),
        .read_o      (load_reading_o.start),
        .span_o      (load_reading_o.span),
        .word_valid_i(load_words_i.valid),
        .word_ready_o(load_reading_o.ready),
        .word_i      (load_words_i.data),
        .write_o     (write_bank_o),
        .bank_o,
        .addr_o      (waddr_o),
        .coefs_o     (wdata_o)
    );

    signet_kernel_store #(
        .Lanes(Lanes)
    ) u_store (
        .clk_i,
        .clear_i     (wipe_i.clear),
        .valid_i     (valid_i[UnitStore]),
        .ready_o     (store.ready),
        .instr_i     (payload_i[UnitStore][$bits(kernel_store_t)-1:0]),
        .done_o      (store.done),
        .busy_o      (store.busy),
        .read_sum_o,
        .read_result_o,
        .raddr_o,
        .sum_i,
        .result_i,
        .write_word_o(word_write_o.valid),
        .word_addr_o (word_write_o.addr),
        .word_o      (word_write_o.data)
    );
  end else begin : g_hashes_only
    assign {load, store} = {2{NoUnit}};
    assign {bad_coefficient, load_reading_o, write_bank_o, waddr_o, wdata_o, bank_o} = '0;
    assign {read_sum_o, read_result_o, raddr_o, word_write_o} = '0;
  end

endmodule
