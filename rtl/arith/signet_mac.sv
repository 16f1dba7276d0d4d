// The multiply-accumulate unit. For each coefficient it computes accumulator (or 0) + factor *
// vector / 256, where the factor is a matrix entry or a polynomial of the key. It can instead
// compute a signature's response, (vector + key * challenge) / 256, or Falcon's rotation, which
// multiplies the accumulator by the polynomial x.
//
// An instruction takes 256 / MacLanes cycles, and the next may follow without a gap. A result is
// written ten cycles after its read: to this unit's accumulators, or if finished to the sum bank.
module signet_mac
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
  import signet_ntt_pkg::*;
#(
    parameter schemes_t Schemes = MlDsaOnly,
    parameter int Lanes = 2,
    parameter int MacLanes = Lanes,  // Lanes or 1
    parameter bit Borrows = 0,  // it uses one of the transform unit's multipliers
    parameter int Dsps = 4,  // for all the multipliers
    parameter bit Signs = 1,
    parameter int Accumulators = 16,
    parameter int BlockBits = -1,  // of the accumulators: see signet_bank
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int StepBits = $clog2(256 / MacLanes),
    localparam type residue_t = logic [residue_bits(Schemes)-1:0]
) (
    input  logic                              clk_i,
    input  wipe_t                             wipe_i,
    input  logic                              falcon_i,
    input  logic     [                   1:0] turns_i,
    input  logic                              valid_i,
    output logic                              ready_o,
    input  mac_t                              instr_i,
    output logic                              done_o,
    output logic                              busy_o,
    output loan_t                             loan_o,
    input  product_t                          product_i,
    output logic                              read_matrix_o,
    output logic     [ SlotBits+StepBits-1:0] matrix_addr_o,
    input  residue_t [          MacLanes-1:0] matrix_i,
    output logic                              read_key_o,
    output logic     [SlotBits+GroupBits-1:0] key_addr_o,
    input  residue_t [             Lanes-1:0] key_i,
    output logic                              read_vector_o,
    output logic     [SlotBits+GroupBits-1:0] vector_addr_o,
    input  residue_t [             Lanes-1:0] vector_i,
    input  residue_t [             Lanes-1:0] challenge_i,  // read with the key's address
    output logic                              write_sum_o,
    output logic     [SlotBits+GroupBits-1:0] sum_addr_o,
    output residue_t [             Lanes-1:0] sum_o
);

  localparam int StepsInGroup = Lanes / MacLanes;

  typedef struct packed {
    logic                valid;
    mac_t                instr;
    logic [StepBits-1:0] index;
  } step_t;

  // The control of each pipeline stage: read operands, multiply, fetch the addend, add, write.
  step_t reading_q, multiplying, fetching, adding, writing;

  assign ready_o = !reading_q.valid || reading_q.index == '1;
  assign busy_o  = reading_q.valid;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) reading_q <= '0;
    else if (!ready_o) reading_q.index <= reading_q.index + 1'b1;
    else reading_q <= '{valid_i, instr_i, '0};
  end

  localparam int Multiplying = 2, Adding = Multiplying + MultiplierCycles;
  localparam int Writing = Adding + AccumulateCycles;

  // The wipe flushes this line. Without a reset, most of it maps to shift-register LUTs.
  step_t [Writing:1] steps_q;

  always_ff @(posedge clk_i) steps_q <= {steps_q[Writing-1:1], reading_q};
  assign {multiplying, fetching} = {steps_q[Multiplying], steps_q[Adding-2]};
  assign {adding, writing} = {steps_q[Adding], steps_q[Writing]};

  logic [GroupBits-1:0] group;
  assign group = reading_q.index[StepBits-1-:GroupBits];
  assign read_matrix_o = reading_q.valid && reading_q.instr.factor == FactorMatrix;
  assign matrix_addr_o = {reading_q.instr.factor_slot, reading_q.index};
  assign read_key_o = reading_q.valid && reading_q.instr.factor != FactorMatrix;
  assign key_addr_o = {reading_q.instr.factor_slot, group};
  assign read_vector_o = reading_q.valid;
  assign vector_addr_o = {SlotBits'(in_ring(reading_q.instr.vector, turns_i)), group};

  function automatic logic rotates(factor_e factor);
    return Schemes.falcon && factor == FactorRotation;
  endfunction

  // A rotation multiplies the accumulator, so with Falcon it is read together with the operands.
  step_t recalling;
  residue_t [MacLanes-1:0] accumulator, addends, totals;
  logic responding, from_matrix;

  assign recalling = Schemes.falcon ? reading_q : fetching;
  assign responding = Signs && multiplying.instr.factor == FactorResponse;
  assign from_matrix = Schemes.ml_dsa && multiplying.instr.factor == FactorMatrix;

  if (Schemes.falcon) begin : g_early
    // The last register's reset drops an addend that is not wanted.
    signet_delay #(
        .Width ($bits(addends)),
        .Cycles(MultiplierCycles)
    ) u_addends (
        .clk_i,
        .clear_i(!steps_q[Adding-1].instr.add),
        .data_i (accumulator),
        .data_o (addends)
    );
  end else begin : g_late
    assign addends = adding.instr.add ? accumulator : '0;
  end

  for (genvar lane = 0; lane < MacLanes; lane++) begin : g_lane
    int source;
    residue_t rotation_q, factor, operand, mask;
    product_t product;

    assign source = lane + int'(multiplying.index) % StepsInGroup;

    always_ff @(posedge clk_i)
      rotation_q <= residue_t'(FalconRotation[MacLanes*steps_q[Multiplying-1].index+lane]);

    always_comb begin
      factor = from_matrix ? matrix_i[lane] : key_i[source];
      operand = responding ? challenge_i[source] : vector_i[source];
      mask = responding ? vector_i[source] : '0;
      if (rotates(multiplying.instr.factor)) {factor, operand} = {rotation_q, accumulator[lane]};
    end

    if (Borrows) begin : g_borrowed
      assign loan_o  = '{multiplying.valid, coef_t'(operand), coef_t'(factor), coef_t'(mask)};
      assign product = product_i;
    end else begin : g_own
      signet_multiplier #(
          .Schemes(Schemes),
          .Dsps   (dsps_of(lane, MacLanes, Dsps))
      ) u_multiplier (
          .clk_i,
          .clear_i  (wipe_i.clear),
          .a_i      (operand),
          .b_i      (factor),
          .c_i      (mask),
          .product_o(product)
      );
    end

    signet_accumulate #(
        .Schemes(Schemes)
    ) u_accumulate (
        .clk_i,
        .falcon_i,
        .product_i(product),
        .addend_i (addends[lane]),
        .result_o (totals[lane])
    );
  end

  if (!Borrows) begin : g_no_loan
    assign loan_o = '0;
  end

  // With one lane, many accumulators fill their block RAMs better as pairs of coefficients.
  localparam bit InPairs = MacLanes == 1 && Lanes == 2 && Accumulators > 4;
  localparam int RowBits = InPairs ? GroupBits : StepBits;

  residue_t [(InPairs ? 2 : MacLanes)-1:0] kept, recalled;

  function automatic logic [SlotBits+RowBits-1:0] row_of(logic [3:0] slot, logic [StepBits-1:0] index);
    return {SlotBits'(in_ring(slot, turns_i)), RowBits'(index >> InPairs)};
  endfunction

  signet_bank #(
      .Width    ($bits(kept)),
      .Depth    (Accumulators * 2 ** RowBits),
      .AddrBits (SlotBits + RowBits),
      .BlockBits(BlockBits)
  ) u_accumulators (
      .clk_i,
      .wipe_i,
      .write_i(writing.valid && writing.instr.keep),
      .waddr_i(row_of(writing.instr.accumulator, writing.index)),
      .wdata_i(kept),
      .read_i (recalling.valid && (recalling.instr.add || rotates(recalling.instr.factor))),
      .raddr_i(row_of(recalling.instr.accumulator, recalling.index)),
      .rdata_o(recalled)
  );

  if (InPairs) begin : g_pairs
    localparam int Recalled = Schemes.falcon ? Multiplying : Adding;

    logic odd_q;  // Its reset keeps it out of a shift-register LUT, which is too slow here.

    always_ff @(posedge clk_i) odd_q <= !wipe_i.clear && steps_q[Recalled-1].index[0];
    assign {kept, accumulator} = {sum_o, recalled[odd_q]};
  end else begin : g_rows
    assign {kept, accumulator} = {totals, recalled};
  end

  // With one lane, each group is written once per coefficient. Only the last write is complete.
  if (MacLanes == Lanes) begin : g_whole_group
    assign sum_o = totals;
  end else begin : g_gather
    residue_t [Lanes-2:0] earlier_q;
    always_ff @(posedge clk_i) earlier_q <= sum_o[Lanes-1:1];
    assign sum_o = {totals, earlier_q};
  end

  assign write_sum_o = writing.valid && writing.instr.finish;
  assign sum_addr_o = {SlotBits'(writing.instr.sum), writing.index[StepBits-1-:GroupBits]};
  assign done_o = writing.index == '1;

  logic unused_fields;
  assign unused_fields = ^{multiplying, fetching, recalling, adding, writing, product_i};

`ifndef SYNTHESIS
  signet_assert a_result_is_used (
      .*, .clear_i(wipe_i.clear), .holds_i(!valid_i || instr_i.keep || instr_i.finish));
`endif

endmodule
