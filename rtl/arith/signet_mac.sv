// The multiply-accumulate unit: accumulator (or 0) + factor * vector / 256, coefficient by
// coefficient, where the factor is an entry of the matrix, a polynomial of the key, or 1.
//
// An instruction takes 256 / Lanes cycles and the next may follow without a gap. The accumulators
// are the unit's own; a finished sum goes to the sum bank.
module signet_mac
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter int Lanes = 2,
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int AddrBits = SlotBits + GroupBits
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    input  logic                 odd_attempt_i,
    input  logic                 valid_i,
    output logic                 ready_o,
    input  mac_t                 instr_i,
    output logic                 done_o,
    output logic                 busy_o,
    output logic                 read_matrix_o,
    output logic                 read_key_o,
    output logic  [AddrBits-1:0] factor_addr_o,
    input  coef_t [   Lanes-1:0] matrix_i,
    input  coef_t [   Lanes-1:0] key_i,
    output logic                 read_vector_o,
    output logic  [AddrBits-1:0] vector_addr_o,
    input  coef_t [   Lanes-1:0] vector_i,
    output logic                 write_sum_o,
    output logic  [AddrBits-1:0] sum_addr_o,
    output coef_t [   Lanes-1:0] sum_o
);

  typedef struct packed {
    logic                 valid;
    mac_t                 instr;
    logic [GroupBits-1:0] group;
  } step_t;

  // One step, as it reads its operands, multiplies them, reads the accumulator, adds, and writes.
  step_t reading_q, multiplying, fetching, adding, writing;

  assign ready_o = !reading_q.valid || reading_q.group == '1;
  assign busy_o  = reading_q.valid;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) reading_q <= '0;
    else if (!ready_o) reading_q.group <= reading_q.group + 1'b1;
    else reading_q <= '{valid_i, instr_i, '0};
  end

  localparam int Delays[4] = '{2, MultiplierCycles - 2, 2, AccumulateCycles};
  step_t steps[5];
  assign steps[0] = reading_q;
  assign {multiplying, fetching, adding, writing} = {steps[1], steps[2], steps[3], steps[4]};

  for (genvar i = 0; i < 4; i++) begin : g_delay
    signet_delay #(
        .Width ($bits(step_t)),
        .Cycles(Delays[i])
    ) u_step (
        .clk_i,
        .clear_i(wipe_i.clear),
        .data_i (steps[i]),
        .data_o (steps[i+1])
    );
  end

  assign read_matrix_o = reading_q.valid && reading_q.instr.factor == FactorMatrix;
  assign read_key_o = reading_q.valid && reading_q.instr.factor == FactorKey;
  assign factor_addr_o = {reading_q.instr.factor_slot, reading_q.group};
  assign read_vector_o = reading_q.valid;
  assign vector_addr_o = {
    slot_in_attempt(SlotBits'(reading_q.instr.vector), odd_attempt_i), reading_q.group
  };

  coef_t [Lanes-1:0] accumulator;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    coef_t factor;
    logic [2*CoefBits-1:0] product;

    always_comb begin
      case (multiplying.instr.factor)
        FactorMatrix: factor = matrix_i[lane];
        FactorKey: factor = key_i[lane];
        default: factor = coef_t'(1);
      endcase
    end

    signet_multiplier u_multiplier (
        .clk_i,
        .a_i      (vector_i[lane]),
        .b_i      (factor),
        .product_o(product)
    );

    signet_accumulate u_accumulate (
        .clk_i,
        .product_i(product),
        .addend_i (adding.instr.add ? accumulator[lane] : '0),
        .result_o (sum_o[lane])
    );
  end

  function automatic logic [AddrBits-1:0] accumulator_addr(step_t step);
    logic unused_fields = ^step;
    return {slot_in_attempt(SlotBits'(step.instr.accumulator), odd_attempt_i), step.group};
  endfunction

  signet_bank #(
      .Width   (Lanes * CoefBits),
      .Depth   (AccumulatorSlots * 2 ** GroupBits),
      .AddrBits(AddrBits)
  ) u_accumulators (
      .clk_i,
      .wipe_i,
      .write_i(writing.valid && writing.instr.keep),
      .waddr_i(accumulator_addr(writing)),
      .wdata_i(sum_o),
      .read_i (fetching.valid && fetching.instr.add),
      .raddr_i(accumulator_addr(fetching)),
      .rdata_o(accumulator)
  );

  assign write_sum_o = writing.valid && writing.instr.finish;
  assign sum_addr_o = {SlotBits'(writing.instr.sum), writing.group};
  assign done_o = writing.group == '1;

  logic unused_fields;
  assign unused_fields = ^{multiplying, adding};

endmodule
