// qTESLA's store unit. It reads a polynomial, one row of Lanes coefficients a cycle, from the bank,
// the NTT core's polynomial A, both, or a ROM. Five cycles later it writes the row to the bank or
// the core, and can also round, check or pack it. The core has one port, so an instruction cannot
// both read and write it.
module signet_qtesla_rows
  import signet_isa_pkg::*;
  import signet_scheme_pkg::*;
  import signet_flex_ntt_pkg::*;
  import signet_qtesla_pkg::*;
#(
    parameter int Lanes = 4,
    localparam int LaneBits = $clog2(Lanes),
    localparam type row_t = qtesla_coef_t [Lanes-1:0],
    localparam type count_t = logic [PlaceBits-LaneBits-1:0]
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  set_e         set_i,
    input  logic         valid_i,
    output logic         ready_o,
    input  qtesla_rows_t instr_i,
    output logic         done_o,
    output logic         busy_o,
    output logic         reject_o,
    output logic         read_bank_o,
    output qtesla_addr_t bank_raddr_o,
    input  row_t         bank_i,
    output logic         write_bank_o,
    output qtesla_addr_t bank_waddr_o,
    output logic         write_core_o,
    output flex_memory_e core_memory_o,
    output count_t       core_row_o,
    input  row_t         core_i,
    output row_t         row_o,
    output word_write_t  write_word_o
);

  // The latency from a row's address to its result, and to the last check or write that follows.
  localparam int ResultCycles = 5, LastCycles = ResultCycles + 5;
  localparam int BlockRowBits = BlockBits - LaneBits;

  qtesla_rows_t instr_q;
  count_t row_q, read_row, last_row, written_q;
  logic [LaneBits-1:0] lane_q;
  logic [LastCycles:0] valid_q;  // bit n is n cycles after the issue
  logic by_lanes, ends_row, writes_core;

  assign ready_o = !busy_o;
  assign by_lanes = instr_q.purpose inside {UsePackT, UsePackZ, UsePackSecret};
  assign ends_row = !by_lanes || lane_q == '1;
  assign last_row = instr_q.extent == ExtentBlock ? count_t'(2 ** BlockRowBits - 1) :
      count_t'(Sets[set_i].n / Lanes) - 1'b1;
  assign done_o = valid_q[LastCycles] && !valid_q[LastCycles-1];

  always_ff @(posedge clk_i) begin
    if (clear_i) {busy_o, instr_q, row_q, lane_q, valid_q, written_q} <= '0;
    else if (ready_o) begin
      {busy_o, instr_q, valid_q[0]} <= {valid_i, instr_i, valid_i};
      {row_q, lane_q, written_q} <= '0;
    end else begin
      valid_q <= {valid_q[LastCycles-1:0], valid_q[0] && !(ends_row && row_q == last_row)};
      if (valid_q[0]) {row_q, lane_q} <= {row_q + count_t'(ends_row), lane_q + 1'b1};
      if (valid_q[ResultCycles]) written_q <= written_q + 1'b1;
      if (done_o) busy_o <= 1'b0;
    end
  end

  // ---- Operands.

  row_t twiddles, twiddles_q;
  qtesla_coef_t mixer, mixer_q, q_q;
  logic uses_bank, uses_core, mixes;

  assign uses_bank = instr_q.term inside {TermBank, TermSum, TermDifference};
  assign uses_core = instr_q.term inside {TermCore, TermSum, TermDifference};
  assign mixes = instr_q.term inside {TermMixer, TermUnmixer};
  assign read_row = instr_q.extent == ExtentRepeat ? count_t'(row_q[BlockRowBits-1:0]) : row_q;
  assign read_bank_o = valid_q[0] && uses_bank;
  assign bank_raddr_o = row_of(instr_q.source, Lanes) + qtesla_addr_t'(read_row);

  // The sets' tables are stored largest first, so each starts at a multiple of its size.
  localparam logic [3:0][9:0] TableRows = {10'd0, 10'd512, 10'd896, 10'd768};

  for (genvar i = 0; i < Lanes / 4; i++) begin : g_four_twiddles
    signet_qtesla_twiddles u_twiddles (
        .clk_i,
        .addr_i(TableRows[set_i] | 10'(Lanes / 4 * row_q + i)),
        .data_o(twiddles[4*i+:4])
    );
  end

  signet_qtesla_mixers u_mixers (
      .clk_i,
      .addr_i({instr_q.term == TermUnmixer, instr_q.source[2:0], row_q[BlockRowBits+:3]}),
      .data_o(mixer)
  );

  always_ff @(posedge clk_i) begin
    {twiddles_q, mixer_q} <= {twiddles, mixer};
    q_q <= qtesla_coef_t'(Sets[set_i].q);
  end

  // Every term is computed as the core's coefficient, or 0, minus a value in [0, q].
  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    qtesla_coef_t other, taken_q;
    qtesla_signed_t value_q;

    assign other = uses_bank ? bank_i[lane] : mixes ? mixer_q :
        instr_q.term == TermTwiddles ? twiddles_q[lane] : '0;

    always_ff @(posedge clk_i) begin
      taken_q <= instr_q.term == TermDifference ? other : q_q - other;
      value_q <= {1'b0, uses_core ? core_i[lane] : '0} - {1'b0, taken_q};
      row_o[lane] <= residue(value_q, q_q);
    end
  end

  // ---- Results.

  assign writes_core = instr_q.sink inside {SinkA, SinkB};
  assign write_core_o = valid_q[ResultCycles] && writes_core;
  assign core_row_o = writes_core ? written_q : row_q;
  assign core_memory_o = instr_q.term == TermTwiddles ? FlexTwiddles :
      instr_q.sink == SinkB ? FlexPolynomialB : FlexPolynomialA;
  assign write_bank_o = valid_q[ResultCycles] && instr_q.sink == SinkBank;
  assign bank_waddr_o = row_of(instr_q.target, Lanes) + qtesla_addr_t'(written_q);

  signet_qtesla_encoder #(
      .Lanes(Lanes)
  ) u_encoder (
      .clk_i,
      .clear_i(clear_i || !busy_o),
      .set_i,
      .use_i  (instr_q.purpose),
      .valid_i(valid_q[ResultCycles]),
      .row_i  (row_o),
      .reject_o,
      .write_o(write_word_o)
  );

`ifndef SYNTHESIS
  signet_assert a_core_is_read_or_written (.*, .holds_i(!(busy_o && uses_core && writes_core)));
`endif

endmodule
