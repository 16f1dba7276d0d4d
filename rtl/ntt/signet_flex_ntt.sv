// A number-theoretic transform for any modulus, on its own: forward, inverse and pointwise product
// on two polynomials in its memory. docs/ntt.md is the contract of these ports.
//
// It uses constant geometry: every forward layer takes coefficients j and j + n / 2 to 2j and
// 2j + 1, and every inverse layer takes them back, from one of a polynomial's two buffers to the
// other. The parity of a row's number selects the RAM bank for it, so the two rows of a step
// always lie in different banks.
module signet_flex_ntt
  import signet_flex_ntt_pkg::*;
#(
    parameter int Butterflies = 4,  // 2, 4, 8 or 16
    parameter int Width = 23,  // of the modulus: 12 to 31
    parameter int MaxDegree = 256,  // 256, 512, 1024 or 2048
    localparam int RowBits = $clog2(MaxDegree / Butterflies),
    localparam type row_t = logic [Butterflies-1:0][Width-1:0]
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic erase_i,

    input  logic             start_i,
    input  logic [      1:0] op_i,
    input  logic             polynomial_i,
    input  logic [      3:0] log_degree_i,
    input  logic             incomplete_i,
    input  logic [Width-1:0] modulus_i,
    output logic             busy_o,
    output logic             done_o,
    output logic             error_o,

    input  logic               write_i,
    input  logic [        1:0] memory_i,
    input  logic [RowBits-1:0] row_i,
    input  row_t               wdata_i,
    output row_t               rdata_o
);

  if (Butterflies < 2 || Butterflies > 16 || 2 ** $clog2(Butterflies) != Butterflies) begin : g_bad_butterflies
    $error("Butterflies must be 2, 4, 8 or 16");
  end
  if (Width < 12 || Width > 31) begin : g_bad_width
    $error("Width must be from 12 to 31");
  end
  if (MaxDegree < 256 || MaxDegree > 2048 || 2 ** $clog2(MaxDegree) != MaxDegree) begin : g_bad_degree
    $error("MaxDegree must be 256, 512, 1024 or 2048");
  end

  localparam int PipelineCycles = pipeline_cycles(Width);

  // ---- The command.

  logic clear;
  assign clear = !rst_ni || erase_i;

  flex_op_e op_q;
  logic polynomial_q, incomplete_q, accept, legal, finishes, forward, pointwise;
  logic [3:0] log_degree_q;
  logic [Width-1:0] q_q;
  logic signed [Width-DigitBits:0] minus_k_q;

  assign accept = start_i && !busy_o;
  assign legal = op_i <= FlexPointwise && modulus_i[DigitBits-1:0] == 1 &&
      int'(log_degree_i) inside {[MinLogDegree : $clog2(MaxDegree)]};
  assign {forward, pointwise} = {op_q == FlexForward, op_q == FlexPointwise};

  always_ff @(posedge clk_i) begin
    if (clear) begin
      op_q <= FlexForward;
      {polynomial_q, incomplete_q, log_degree_q, q_q} <= '0;
    end else if (accept) begin
      op_q <= flex_op_e'(op_i);
      {polynomial_q, incomplete_q, log_degree_q} <= {polynomial_i, incomplete_i, log_degree_i};
      q_q <= modulus_i;
    end
    minus_k_q <= -{1'b0, q_q[Width-1:DigitBits]};

    if (clear) {busy_o, done_o, error_o} <= '0;
    else begin
      busy_o <= accept ? legal : busy_o && !finishes;
      done_o <= accept ? !legal : finishes;
      if (accept) error_o <= !legal;
    end
  end

  logic stepping, ends_pass, ends_command;
  pass_e pass;
  logic [3:0] count, layer;
  logic [RowBits-1:0] step, half_rows;

  signet_flex_schedule #(
      .Butterflies(Butterflies),
      .Latency    (PipelineCycles + 1),
      .RowBits    (RowBits)
  ) u_schedule (
      .clk_i,
      .clear_i       (clear),
      .start_i       (accept && legal),
      .op_i          (op_q),
      .log_degree_i  (log_degree_q),
      .incomplete_i  (incomplete_q),
      .valid_o       (stepping),
      .pass_o        (pass),
      .count_o       (count),
      .layer_o       (layer),
      .step_o        (step),
      .half_rows_o   (half_rows),
      .ends_pass_o   (ends_pass),
      .ends_command_o(ends_command)
  );

  // ---- Where each row is stored.

  typedef struct packed {
    logic             bank;
    logic [RowBits:0] addr;
  } place_t;

  logic [1:0] buffer_q;  // which of its two buffers holds each polynomial

  function automatic place_t place(logic polynomial, logic buffer, logic [RowBits-1:0] row);
    return '{bank: ^{polynomial, row}, addr: {polynomial, buffer, row[RowBits-1:1]}};
  endfunction

  // The rows of a step: neighbours, or half a polynomial apart, or one of each polynomial.
  function automatic place_t [1:0] places(logic neighbours, logic buffer, logic [RowBits-1:0] at);
    logic [RowBits-1:0] first = neighbours ? at << 1 : at;
    logic [RowBits-1:0] second = neighbours ? first | 1 : at | half_rows;
    if (pointwise)
      return {place(polynomial_q, buffer, at), place(!polynomial_q, buffer_q[!polynomial_q], at)};
    return {place(polynomial_q, buffer, second), place(polynomial_q, buffer, first)};
  endfunction

  place_t port_place;
  place_t [1:0] reads_q, writes_q;
  logic written_buffer;
  logic [RowBits-1:0] written_step;
  logic [PipelineCycles:0] valid_q, last_q;

  assign port_place = place(memory_i[0], buffer_q[memory_i[0]], row_i);
  assign finishes = last_q[PipelineCycles];

  signet_delay #(
      .Width (1 + RowBits),
      .Cycles(PipelineCycles)
  ) u_written (
      .clk_i,
      .clear_i(clear),
      .data_i ({buffer_q[polynomial_q] == pointwise, step}),
      .data_o ({written_buffer, written_step})
  );

  always_ff @(posedge clk_i) begin
    reads_q  <= busy_o ? places(!forward, buffer_q[polynomial_q], step) : {2{port_place}};
    writes_q <= places(forward, written_buffer, written_step);

    if (clear) {buffer_q, valid_q, last_q} <= '0;
    else begin
      valid_q <= {valid_q[PipelineCycles-1:0], stepping};
      last_q  <= {last_q[PipelineCycles-1:0], ends_command};
      if (ends_pass && !pointwise) buffer_q[polynomial_q] <= !buffer_q[polynomial_q];
    end
  end

  // ---- The banks.

  row_t [1:0] results, rdata;  // results by row, rdata by bank
  logic [RowBits:0] erased_q;
  logic port_writes;

  assign port_writes = write_i && !busy_o && !erase_i;
  always_ff @(posedge clk_i) erased_q <= erase_i ? erased_q + 1'b1 : '0;

  for (genvar bank = 0; bank < 2; bank++) begin : g_bank
    logic written_row, writes, port_selects;
    logic [RowBits:0] raddr;

    assign raddr = reads_q[reads_q[0].bank!=bank].addr;
    assign written_row = writes_q[1].bank == bank;
    assign writes = valid_q[PipelineCycles] && (written_row || !pointwise);
    assign port_selects = memory_i < FlexTwiddles && port_place.bank == bank;

    // Erasing reads too, to replace what the RAM's output holds, but never the word that it writes.
    signet_ram #(
        .Width($bits(row_t)),
        .Depth(2 ** (RowBits + 1))
    ) u_ram (
        .clk_i,
        .write_i(erase_i || writes || (port_writes && port_selects)),
        .waddr_i(erase_i ? erased_q : busy_o ? writes_q[written_row].addr : port_place.addr),
        .wdata_i(erase_i ? '0 : busy_o ? results[written_row] : wdata_i),
        .read_i (!erase_i || erased_q[0] != raddr[0]),
        .raddr_i(raddr),
        .rdata_o(rdata[bank])
    );
  end

  // ---- The butterflies.

  logic [1:0] interleaved_q;
  logic first_bank_q;
  pass_e [2:0] pass_q;
  logic [2:0] by_other_q;  // the first pass of a product
  logic [3:0] layer_q;
  logic [RowBits-1:0] step_q;
  logic [2*Butterflies-1:0][Width-1:0] rows, spread;
  row_t a_q, b_q, twiddles, new_a, new_b;

  assign rows = {rdata[!first_bank_q], rdata[first_bank_q]};
  assign results = forward ? spread : {new_b, new_a};
  assign rdata_o = a_q;

  always_ff @(posedge clk_i) begin
    first_bank_q <= reads_q[0].bank;
    interleaved_q <= {interleaved_q[0], busy_o && op_q == FlexInverse};
    pass_q <= {pass_q[1:0], pass};
    by_other_q <= {by_other_q[1:0], pointwise && count == '0};
    {layer_q, step_q} <= {layer, step};
  end

  signet_flex_twiddles #(
      .Butterflies(Butterflies),
      .Width      (Width),
      .RowBits    (RowBits)
  ) u_twiddles (
      .*,
      .write_i    (port_writes && memory_i == FlexTwiddles),
      .layer_i    (layer_q),
      .step_i     (step_q),
      .backwards_i(!forward),
      .product_i  (pointwise),
      .twiddles_o (twiddles)
  );

  for (genvar lane = 0; lane < Butterflies; lane++) begin : g_lane
    assign {spread[2*lane+1], spread[2*lane]} = {new_b[lane], new_a[lane]};

    always_ff @(posedge clk_i) begin
      a_q[lane] <= interleaved_q[1] ? rows[2*lane] : rows[lane];
      b_q[lane] <= interleaved_q[1] ? rows[2*lane+1] : rows[Butterflies+lane];
    end

    signet_flex_butterfly #(
        .Width(Width)
    ) u_butterfly (
        .clk_i,
        .clear_i  (clear),
        .q_i      (q_q),
        .minus_k_i(minus_k_q),
        .pass_i   (pass_q[2]),
        .a_i      (a_q[lane]),
        .b_i      (b_q[lane]),
        .twiddle_i(by_other_q[2] ? a_q[lane] : twiddles[lane]),
        .a_o      (new_a[lane]),
        .b_o      (new_b[lane])
    );
  end

`ifndef SYNTHESIS
  signet_assert a_steps_only_while_busy (
      .clk_i, .clear_i(clear), .holds_i(busy_o || !(stepping || valid_q != '0)));
`endif

endmodule
