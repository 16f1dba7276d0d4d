// Falcon's units: its load unit, and the norm check, which serves the store queue.
module signet_falcon_units
  import signet_falcon_pkg::*;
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

  falcon_coef_t [Lanes-1:0] loaded, plain, result;
  report_t load, norm;
  logic malformed, too_long, load_fault, norm_fault;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    assign wdata_o[lane] = $bits(wdata_o[lane])'(loaded[lane]);
    assign plain[lane]   = falcon_coef_t'(plain_i[lane]);
    assign result[lane]  = falcon_coef_t'(result_i[lane]);
  end

  always_comb begin
    report_o = {Units{NoUnit}};
    {report_o[UnitLoad], report_o[UnitStore]} = {load, norm};
  end

  assign {acts_o.reject, acts_o.input_long, seed_o, out_valid_o, out_o} = '0;
  assign {load_reading_o, mask_reading_o, read_sum_o, matrix_o} = '0;
  assign bank_o = OperandPlain;
  assign acts_o.refuse = malformed || too_long;
  assign acts_o.fault = load_fault || norm_fault;
  assign read_plain_o = norm.busy;

  signet_falcon_load #(
      .Lanes(Lanes)
  ) u_load (
      .clk_i,
      .clear_i        (wipe_i.clear),
      .large_i        (alg_i[0]),
      .format_i       (format_e'(mode_i)),
      .valid_i        (valid_i[UnitLoad]),
      .ready_o        (load.ready),
      .instr_i        (payload_i[UnitLoad][$bits(falcon_load_t)-1:0]),
      .done_o         (load.done),
      .busy_o         (load.busy),
      .refuse_o       (malformed),
      .beat_valid_i,
      .beat_ready_o   (acts_o.takes_beat),
      .beat_i,
      .input_short_o  (acts_o.input_short),
      .squeeze_valid_i,
      .squeeze_ready_o(acts_o.takes_squeeze),
      .squeeze_i,
      .squeezed_o     (acts_o.squeezed),
      .write_word_o   (word_write_o.valid),
      .word_addr_o    (word_write_o.addr),
      .word_o         (word_write_o.data),
      .write_plain_o  (write_bank_o),
      .plain_addr_o   (waddr_o),
      .plain_o        (loaded),
      .fault_o        (load_fault)
  );

  signet_falcon_norm #(
      .Lanes(Lanes)
  ) u_norm (
      .clk_i,
      .clear_i     (wipe_i.clear),
      .large_i     (alg_i[0]),
      .valid_i     (valid_i[UnitStore]),
      .ready_o     (norm.ready),
      .instr_i     (payload_i[UnitStore][$bits(norm_t)-1:0]),
      .done_o      (norm.done),
      .busy_o      (norm.busy),
      .refuse_o    (too_long),
      .read_result_o,
      .plain_addr_o,
      .result_addr_o(raddr_o),
      .plain_i     (plain),
      .result_i    (result),
      .fault_o     (norm_fault)
  );

endmodule
