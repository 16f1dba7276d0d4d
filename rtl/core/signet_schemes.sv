// Holds every scheme of the build, and makes them look like one. A command's routes say which
// scheme serves each queue, and that scheme gets the ports that belong to the queue.
//
// The top module of each scheme has the parameters and ports of this one, but for routes_i.
// `make generate` copies them there, and writes the instances below.
module signet_schemes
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
    input  routes_t              routes_i,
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

  // generated: schemes
  report_t  [Units-1:0] report[SchemeCount];
  acts_t acts[SchemeCount];
  seed_t seed[SchemeCount];
  logic out_valid[SchemeCount];
  beat_t out[SchemeCount];
  reading_t load_reading[SchemeCount];
  logic write_bank[SchemeCount];
  operand_e bank[SchemeCount];
  addr_t waddr[SchemeCount];
  group_t wdata[SchemeCount];
  word_write_t word_write[SchemeCount];
  logic read_plain[SchemeCount];
  addr_t plain_addr[SchemeCount];
  logic read_sum[SchemeCount];
  logic read_result[SchemeCount];
  addr_t raddr[SchemeCount];
  logic     [      2:0] row[SchemeCount];
  matrix_group_t matrix[SchemeCount];
  reading_t mask_reading[SchemeCount];

  if (Needs.in_any.routes[0] != '0) begin : g_mldsa
    signet_mldsa_units #(.Build(Build), .Needs(Needs)) u_units (
        .*,
        .report_o(report[0]),
        .acts_o(acts[0]),
        .seed_o(seed[0]),
        .out_valid_o(out_valid[0]),
        .out_o(out[0]),
        .load_reading_o(load_reading[0]),
        .write_bank_o(write_bank[0]),
        .bank_o(bank[0]),
        .waddr_o(waddr[0]),
        .wdata_o(wdata[0]),
        .word_write_o(word_write[0]),
        .read_plain_o(read_plain[0]),
        .plain_addr_o(plain_addr[0]),
        .read_sum_o(read_sum[0]),
        .read_result_o(read_result[0]),
        .raddr_o(raddr[0]),
        .row_o(row[0]),
        .matrix_o(matrix[0]),
        .mask_reading_o(mask_reading[0]),
        .valid_i(valid_i & routes_i[0])
    );
  end else begin : g_no_mldsa
    assign report[0] = {Units{NoUnit}};
    assign acts[0] = '0;
    assign seed[0] = '0;
    assign out_valid[0] = '0;
    assign out[0] = '0;
    assign load_reading[0] = '0;
    assign write_bank[0] = '0;
    assign bank[0] = operand_e'(0);
    assign waddr[0] = '0;
    assign wdata[0] = '0;
    assign word_write[0] = '0;
    assign read_plain[0] = '0;
    assign plain_addr[0] = '0;
    assign read_sum[0] = '0;
    assign read_result[0] = '0;
    assign raddr[0] = '0;
    assign row[0] = '0;
    assign matrix[0] = '0;
    assign mask_reading[0] = '0;
  end

  if (Needs.in_any.routes[1] != '0) begin : g_falcon
    signet_falcon_units #(.Build(Build), .Needs(Needs)) u_units (
        .*,
        .report_o(report[1]),
        .acts_o(acts[1]),
        .seed_o(seed[1]),
        .out_valid_o(out_valid[1]),
        .out_o(out[1]),
        .load_reading_o(load_reading[1]),
        .write_bank_o(write_bank[1]),
        .bank_o(bank[1]),
        .waddr_o(waddr[1]),
        .wdata_o(wdata[1]),
        .word_write_o(word_write[1]),
        .read_plain_o(read_plain[1]),
        .plain_addr_o(plain_addr[1]),
        .read_sum_o(read_sum[1]),
        .read_result_o(read_result[1]),
        .raddr_o(raddr[1]),
        .row_o(row[1]),
        .matrix_o(matrix[1]),
        .mask_reading_o(mask_reading[1]),
        .valid_i(valid_i & routes_i[1])
    );
  end else begin : g_no_falcon
    assign report[1] = {Units{NoUnit}};
    assign acts[1] = '0;
    assign seed[1] = '0;
    assign out_valid[1] = '0;
    assign out[1] = '0;
    assign load_reading[1] = '0;
    assign write_bank[1] = '0;
    assign bank[1] = operand_e'(0);
    assign waddr[1] = '0;
    assign wdata[1] = '0;
    assign word_write[1] = '0;
    assign read_plain[1] = '0;
    assign plain_addr[1] = '0;
    assign read_sum[1] = '0;
    assign read_result[1] = '0;
    assign raddr[1] = '0;
    assign row[1] = '0;
    assign matrix[1] = '0;
    assign mask_reading[1] = '0;
  end

  if (Needs.in_any.routes[2] != '0) begin : g_kernels
    signet_kernels_units #(.Build(Build), .Needs(Needs)) u_units (
        .*,
        .report_o(report[2]),
        .acts_o(acts[2]),
        .seed_o(seed[2]),
        .out_valid_o(out_valid[2]),
        .out_o(out[2]),
        .load_reading_o(load_reading[2]),
        .write_bank_o(write_bank[2]),
        .bank_o(bank[2]),
        .waddr_o(waddr[2]),
        .wdata_o(wdata[2]),
        .word_write_o(word_write[2]),
        .read_plain_o(read_plain[2]),
        .plain_addr_o(plain_addr[2]),
        .read_sum_o(read_sum[2]),
        .read_result_o(read_result[2]),
        .raddr_o(raddr[2]),
        .row_o(row[2]),
        .matrix_o(matrix[2]),
        .mask_reading_o(mask_reading[2]),
        .valid_i(valid_i & routes_i[2])
    );
  end else begin : g_no_kernels
    assign report[2] = {Units{NoUnit}};
    assign acts[2] = '0;
    assign seed[2] = '0;
    assign out_valid[2] = '0;
    assign out[2] = '0;
    assign load_reading[2] = '0;
    assign write_bank[2] = '0;
    assign bank[2] = operand_e'(0);
    assign waddr[2] = '0;
    assign wdata[2] = '0;
    assign word_write[2] = '0;
    assign read_plain[2] = '0;
    assign plain_addr[2] = '0;
    assign read_sum[2] = '0;
    assign read_result[2] = '0;
    assign raddr[2] = '0;
    assign row[2] = '0;
    assign matrix[2] = '0;
    assign mask_reading[2] = '0;
  end

  if (Needs.in_any.routes[3] != '0) begin : g_qtesla
    signet_qtesla_units #(.Build(Build), .Needs(Needs)) u_units (
        .*,
        .report_o(report[3]),
        .acts_o(acts[3]),
        .seed_o(seed[3]),
        .out_valid_o(out_valid[3]),
        .out_o(out[3]),
        .load_reading_o(load_reading[3]),
        .write_bank_o(write_bank[3]),
        .bank_o(bank[3]),
        .waddr_o(waddr[3]),
        .wdata_o(wdata[3]),
        .word_write_o(word_write[3]),
        .read_plain_o(read_plain[3]),
        .plain_addr_o(plain_addr[3]),
        .read_sum_o(read_sum[3]),
        .read_result_o(read_result[3]),
        .raddr_o(raddr[3]),
        .row_o(row[3]),
        .matrix_o(matrix[3]),
        .mask_reading_o(mask_reading[3]),
        .valid_i(valid_i & routes_i[3])
    );
  end else begin : g_no_qtesla
    assign report[3] = {Units{NoUnit}};
    assign acts[3] = '0;
    assign seed[3] = '0;
    assign out_valid[3] = '0;
    assign out[3] = '0;
    assign load_reading[3] = '0;
    assign write_bank[3] = '0;
    assign bank[3] = operand_e'(0);
    assign waddr[3] = '0;
    assign wdata[3] = '0;
    assign word_write[3] = '0;
    assign read_plain[3] = '0;
    assign plain_addr[3] = '0;
    assign read_sum[3] = '0;
    assign read_result[3] = '0;
    assign raddr[3] = '0;
    assign row[3] = '0;
    assign matrix[3] = '0;
    assign mask_reading[3] = '0;
  end
  // end generated

  always_comb begin
    report_o = {Units{NoUnit}};
    {acts_o, seed_o, out_valid_o, out_o, matrix_o, mask_reading_o} = '0;
    {load_reading_o, write_bank_o, waddr_o, wdata_o, bank_o} = '0;
    {word_write_o, read_plain_o, plain_addr_o, read_sum_o, read_result_o, raddr_o} = '0;
    row_o = '0;

    for (int s = 0; s < SchemeCount; s++) begin
      for (int u = 0; u < Units; u++) report_o[u] = either(report_o[u], report[s][u]);
      {acts_o, matrix_o, mask_reading_o} |= {acts[s], matrix[s], mask_reading[s]};
      if (routes_i[s][UnitMove]) {out_valid_o, out_o} |= {out_valid[s], out[s]};
      if (routes_i[s][UnitLoad] || routes_i[s][UnitMatrix]) seed_o |= seed[s];
      if (routes_i[s][UnitLoad]) begin
        {load_reading_o, bank_o} |= {load_reading[s], bank[s]};
        {write_bank_o, waddr_o, wdata_o} |= {write_bank[s], waddr[s], wdata[s]};
      end
      if (routes_i[s][UnitStore]) begin
        {word_write_o, read_plain_o, plain_addr_o} |= {word_write[s], read_plain[s], plain_addr[s]};
        {read_sum_o, read_result_o, raddr_o} |= {read_sum[s], read_result[s], raddr[s]};
        row_o |= row[s];
      end
    end
  end

endmodule
