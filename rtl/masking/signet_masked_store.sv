// Rounds or checks a polynomial of the two result banks, one coefficient a cycle, and the next
// instruction may follow without a gap. All that is opened is w1, or whether a coefficient passes.
//
// It keeps w1, and checks the low part of w - c * s2 as its distance from 2 * gamma2 * w1.
// Decomposing it anew would open a high part that is secret in a rejected attempt.
module signet_masked_store
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_masking_pkg::*;
(
    input  logic                             clk_i,
    input  wipe_t                            wipe_i,
    input  store_random_t                    random_i,
    input  level_e                           level_i,
    input  logic                             valid_i,
    input  masked_store_t                    instr_i,
    output report_t                          report_o,
    output logic                             reject_o,
    output logic                             read_o,
    output slot_addr_t                       result_addr_o,
    input  pair_t         [             1:0] result_i,
    input  logic                             read_high_i,  // only while this unit is not busy
    input  row_addr_t                        high_addr_i,
    output small_t        [             1:0] high_o,  // two cycles after a read
    output logic                             write_word_o,
    output logic          [WordAddrBits-1:0] word_addr_o,
    output word_t                            word_o,
    output logic                             fault_o
);

  typedef struct packed {
    logic          valid;
    masked_store_t instr;
    logic [7:0]    index;
  } step_t;

  localparam int Read = 2, Scaled = Read + 1 + ScaleCycles;
  localparam int Rounded = Scaled + round_cycles(CoefBits), Packed = Rounded + 2;

  step_t step_q, rounded;
  step_t [Packed:1] steps_q;

  assign report_o = '{
          ready: !step_q.valid || step_q.index == '1,
          done: steps_q[Packed].index == '1,
          busy: step_q.valid
      };

  signet_guarded #(
      .Width($bits(step_q))
  ) u_step (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i (report_o.ready ? {valid_i, instr_i, 8'd0} :
          {1'b1, step_q.instr, step_q.index + 1'b1}),
      .data_o (step_q),
      .fault_o
  );

  // The wipe flushes this line. Without a reset, most of it maps to shift-register LUTs.
  always_ff @(posedge clk_i) steps_q <= {steps_q[Packed-1:1], step_q};

  assign rounded = steps_q[Rounded];
  assign read_o = step_q.valid;
  assign result_addr_o = {SlotBits'(step_q.instr.source), step_q.index[7:1]};

  function automatic logic decomposes(logic valid, rounding_e format);
    return valid && format == RoundingHigh;
  endfunction

  // ---- A check moves the interval to start at zero, and decomposing rounds to the nearest.

  function automatic int bound(level_e level, rounding_e format);
    return (format == RoundingCheckZ ? gamma1(level) : gamma2(level)) - beta(level);
  endfunction

  typedef coef_t offsets_t[64];

  function automatic offsets_t low_offsets(level_e level);
    offsets_t by_high;
    int at_zero = bound(level, RoundingCheckLow) - 1 + 4 * Q;
    for (int high = 0; high < 64; high++)
      by_high[high] = coef_t'((at_zero - 2 * gamma2(level) * high) % Q);
    return by_high;
  endfunction

  localparam offsets_t Low44 = low_offsets(Level44), Low65 = low_offsets(Level65);
  localparam offsets_t Low87 = low_offsets(Level87);

  coef_t [1:0] x_q, remainders;
  coef_t offset_q, width_q;
  small_t [1:0] quotients;
  small_t kept_high, residue_q;
  rounding_e format;
  logic narrow, lane;

  assign narrow = level_i == Level44;
  assign {format, lane} = {steps_q[Read].instr.format, steps_q[Read].index[0]};
  assign kept_high = high_o[lane];

  always_ff @(posedge clk_i) begin
    for (int s = 0; s < 2; s++) x_q[s] <= steps_q[Read].valid ? result_i[s][lane] : '0;

    offset_q <= narrow ? Low44[kept_high] :
        level_i == Level65 ? Low65[kept_high%16] : Low87[kept_high%16];
    if (format == RoundingHigh) offset_q <= coef_t'((Q - 1) / 2);

    width_q <= '0;
    for (level_e l = Level44; l <= Level87; l = level_e'(l + 1'b1)) begin
      if (level_i == l) begin
        if (format == RoundingCheckZ) offset_q <= coef_t'(bound(l, RoundingCheckZ) - 1);
        width_q <= coef_t'(steps_q[Scaled-1].instr.format == RoundingCheckZ ?
            2 * bound(l, RoundingCheckZ) - 1 : 2 * bound(l, RoundingCheckLow) - 1);
      end
    end
  end

  for (genvar s = 0; s < 2; s++) begin : g_side
    signet_masked_scale u_scale (
        .clk_i,
        .narrow_i    (narrow),
        .decomposes_i(steps_q[Read+1].instr.format == RoundingHigh),
        .x_i         (x_q[s]),
        .offset_i    (s == 0 ? offset_q : '0),
        .quotient_o  (quotients[s]),
        .remainder_o (remainders[s])
    );
  end

  // The whole part of 44 or 16 times a random fraction. Its bias is below 2^-18.
  logic [27:0] thrice_q, eightfold_q, elevenfold;

  assign elevenfold = thrice_q + eightfold_q;

  always_ff @(posedge clk_i) begin
    thrice_q <= 28'(random_i.fraction) + 28'({random_i.fraction, 1'b0});
    eightfold_q <= 28'({random_i.fraction, 3'b000});
    residue_q <= narrow ? elevenfold[27:22] : small_t'(eightfold_q[26:23]);
  end

  small_t high, even_q;

  signet_masked_round u_round (
      .clk_i,
      .clear_i     (wipe_i.clear),
      .random_i    (random_i.wraps),
      .residue_i   (residue_q),
      .highs_i     (narrow ? 6'd44 : 6'd16),
      .decomposes_i(decomposes(steps_q[Scaled].valid, steps_q[Scaled].instr.format)),
      .checks_i    (steps_q[Scaled].valid && steps_q[Scaled].instr.format != RoundingHigh),
      .width_i     (width_q),
      .quotient_i  (quotients),
      .remainder_i (remainders),
      .high_o      (high),
      .outside_o   (reject_o)
  );

  // ---- w1 is public. It is kept for the checks and the hints, and packed for the hash.

  logic packs, takes;
  logic [5:1] position_q, position_d;
  logic [1:0] writes_q;

  assign packs = decomposes(rounded.valid, rounded.instr.format);
  assign {takes, position_d} = 6'(position_q) + (packs ? 6'(high_bits(level_i) / 2) : '0);
  assign write_word_o = writes_q[1];

  always_ff @(posedge clk_i) begin
    even_q <= high;
    {position_q, writes_q} <= wipe_i.clear ? '0 : {position_d, writes_q[0], takes};
    // The last word of a row leaves while the first coefficients of the next arrive.
    word_addr_o <= steps_q[Packed].index == '0 ? steps_q[Packed].instr.addr :
        word_addr_o + WordAddrBits'(write_word_o);
  end

  signet_bank #(
      .Width(2 * SmallBits),
      .Depth(8 * 128)
  ) u_highs (
      .clk_i,
      .wipe_i,
      .write_i(packs && rounded.index[0] && !wipe_i.clear),
      .waddr_i({rounded.instr.row, rounded.index[7:1]}),
      .wdata_i({high, even_q}),
      .read_i (step_q.valid || read_high_i),
      .raddr_i(step_q.valid ? {step_q.instr.row, step_q.index[7:1]} : high_addr_i),
      .rdata_o(high_o)
  );

  signet_packer #(
      .MaxBits(SmallBits)
  ) u_packer (
      .clk_i,
      .clear_i   (wipe_i.clear),
      .bits_i    (high),
      .position_i(position_q),
      .take_i    (takes),
      .word_o
  );

  logic unused_bits;
  assign unused_bits = ^{steps_q[Packed], rounded, elevenfold};

endmodule
