// RejNTTPoly (FIPS 204, Algorithm 30). It samples a matrix entry from one SHAKE128 word a cycle,
// and stores Slots entries. A read returns Lanes coefficients two cycles later.
//
// A word holds up to three candidates, so the memory has at least four ways (columns), each with
// its own write address. Rejecting a candidate therefore needs no buffer and no extra cycle.
module signet_uniform
  import signet_pkg::*;
#(
    parameter int Lanes = 2,
    parameter int Slots = 8,
    parameter int BlockBits = -1,  // see signet_bank
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int SlotBits = $clog2(Slots)
) (
    input  logic                  clk_i,
    input  wipe_t                 wipe_i,
    input  logic                  start_i,
    input  logic  [ SlotBits-1:0] slot_i,
    output logic                  busy_o,  // takes every word that is offered
    input  logic                  word_valid_i,
    input  word_t                 word_i,
    input  logic                  read_i,
    input  logic  [ SlotBits-1:0] read_slot_i,
    input  logic  [GroupBits-1:0] read_group_i,
    output coef_t [    Lanes-1:0] rdata_o
);

  localparam int Ways = Lanes < 4 ? 4 : Lanes;
  localparam int WayBits = $clog2(Ways);
  localparam int RowBits = 8 - WayBits;

  logic [SlotBits-1:0] slot_q;
  logic [8:0] count_q;
  logic [1:0] phase_q;  // three words hold eight candidates: two, three and three
  logic [15:0] carry_q;
  logic [2:0][23:0] triples;
  coef_t [2:0] candidates, candidates_q;
  logic [2:0] keep_q;
  logic [1:0] kept;

  always_comb begin
    case (phase_q)
      2'd0: triples = {word_i[55:32], word_i[47:0]};
      2'd1: triples = {word_i[55:0], carry_q};
      default: triples = {word_i, carry_q[15:8]};
    endcase
    for (int i = 0; i < 3; i++) candidates[i] = triples[i][CoefBits-1:0];
  end

  assign busy_o = !count_q[8];

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) begin
      {slot_q, phase_q, carry_q, candidates_q, keep_q} <= '0;
      count_q <= 9'd256;
    end else if (start_i) begin
      {slot_q, count_q, phase_q, keep_q} <= {slot_i, 9'd0, 2'd0, 3'b000};
    end else if (busy_o) begin
      if (word_valid_i) begin
        phase_q <= phase_q == 2'd2 ? '0 : phase_q + 1'b1;
        carry_q <= word_i[63:48];
      end
      candidates_q <= candidates;
      for (int i = 0; i < 3; i++)
        keep_q[i] <= word_valid_i && (i < 2 || phase_q != '0) && is_below_q(candidates[i]);
      count_q <= count_q + 9'(kept);
    end
  end

  logic [Ways-1:0] write, next_row;
  coef_t [Ways-1:0] wdata, rdata;
  logic [RowBits-1:0] row, row_after;

  assign row = count_q[7:WayBits];
  assign row_after = row + 1'b1;

  signet_scatter #(
      .Width (CoefBits),
      .Inputs(3),
      .Ways  (Ways)
  ) u_scatter (
      .count_i   (count_q[WayBits-1:0]),
      .keep_i    (keep_q),
      .data_i    (candidates_q),
      .kept_o    (kept),
      .write_o   (write),
      .next_row_o(next_row),
      .data_o    (wdata)
  );

  for (genvar w = 0; w < Ways; w++) begin : g_way
    signet_bank #(
        .Width    (CoefBits),
        .Depth    (Slots * 2 ** RowBits),
        .BlockBits(BlockBits)
    ) u_entries (
        .clk_i,
        .wipe_i (sparing_key(wipe_i)),
        .write_i(busy_o && write[w] && !(next_row[w] && row == '1)),
        .waddr_i({slot_q, next_row[w] ? row_after : row}),
        .wdata_i(wdata[w]),
        .read_i,
        .raddr_i({read_slot_i, read_group_i[GroupBits-1-:RowBits]}),
        .rdata_o(rdata[w])
    );
  end

  if (Ways == Lanes) begin : g_whole_row
    assign rdata_o = rdata;
  end else begin : g_half_row
    logic [1:0] upper_q;
    always_ff @(posedge clk_i) upper_q <= {upper_q[0], read_group_i[0]};
    assign rdata_o = upper_q[1] ? rdata[3:2] : rdata[1:0];
  end

  logic unused_top_bits;
  assign unused_top_bits = ^{triples[2][23], triples[1][23], triples[0][23]};

endmodule
