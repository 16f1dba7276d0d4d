// Falcon's norm check. It subtracts the squares of a polynomial's coefficients from the bound on
// the squared norm, Lanes / 2 a cycle, and refuses the signature ten cycles after the read that
// exceeds the bound. The polynomial is a slot of the plain bank, or that minus a result slot.
module signet_falcon_norm
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
  import signet_falcon_pkg::*;
#(
    parameter int Lanes = 2,
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int AddrBits = SlotBits + GroupBits
) (
    input  logic                        clk_i,
    input  logic                        clear_i,
    input  logic                        large_i,
    input  logic                        valid_i,
    output logic                        ready_o,
    input  norm_t                       instr_i,
    output logic                        done_o,
    output logic                        busy_o,
    output logic                        refuse_o,
    output logic                        read_result_o,  // the plain bank is read whenever busy
    output logic         [AddrBits-1:0] plain_addr_o,
    output logic         [AddrBits-1:0] result_addr_o,
    input  falcon_coef_t [   Lanes-1:0] plain_i,
    input  falcon_coef_t [   Lanes-1:0] result_i,
    output logic                        fault_o
);

  localparam int Width = Lanes / 2;
  localparam int Half = FalconQ / 2;
  localparam int SquareBits = $clog2(Half * Half + 1);
  localparam int SumBits = SquareBits + 2;

  norm_t instr_q;
  logic [3:0] faults;
  logic [GroupBits:0] step_q;  // a group, and which half of it

  assign ready_o = !busy_o || step_q == '1;
  assign read_result_o = busy_o && instr_q.less_result;
  assign plain_addr_o = {SlotBits'(instr_q.plain), step_q[GroupBits:1]};
  assign result_addr_o = {SlotBits'(instr_q.result), step_q[GroupBits:1]};
  assign fault_o = |faults;

  signet_guarded #(
      .Width($bits({busy_o, instr_q}))
  ) u_instr (
      .clk_i,
      .clear_i,
      .load_i (ready_o),
      .data_i ({valid_i, instr_i}),
      .data_o ({busy_o, instr_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits(step_q))
  ) u_step (
      .clk_i,
      .clear_i(clear_i || ready_o),
      .load_i (1'b1),
      .data_i (step_q + 1'b1),
      .data_o (step_q),
      .fault_o(faults[1])
  );

  // A step takes two cycles to read, two to centre, MultiplierCycles to square and one to sum.
  logic upper, less_result, counts, restarts;

  signet_delay #(
      .Width (2),
      .Cycles(2)
  ) u_read_latency (
      .clk_i,
      .clear_i,
      .data_i({step_q[0], instr_q.less_result}),
      .data_o({upper, less_result})
  );

  signet_delay #(
      .Width (3),
      .Cycles(2 + 2 + MultiplierCycles + 1)
  ) u_latency (
      .clk_i,
      .clear_i,
      .data_i({busy_o, busy_o && instr_q.first && step_q == '0, step_q == '1}),
      .data_o({counts, restarts, done_o})
  );

  logic [Width-1:0][2*FalconBits-1:0] squares;

  for (genvar w = 0; w < Width; w++) begin : g_lane
    falcon_coef_t minuend, subtrahend;
    logic signed [FalconBits:0] difference_q;
    logic signed [FalconBits-1:0] correction, centred_q;

    assign minuend = upper ? plain_i[Width+w] : plain_i[w];
    assign subtrahend = !less_result ? '0 : upper ? result_i[Width+w] : result_i[w];

    always_comb begin
      correction = '0;
      if (int'(difference_q) > Half) correction = FalconBits'(-FalconQ);
      if (int'(difference_q) < -Half) correction = FalconBits'(FalconQ);
    end

    always_ff @(posedge clk_i) begin
      difference_q <= {1'b0, minuend} - {1'b0, subtrahend};
      centred_q <= difference_q[FalconBits-1:0] + correction;
    end

    signet_lut_multiplier #(
        .Bits(FalconBits)
    ) u_square (
        .clk_i,
        .clear_i,
        .a_i      (centred_q),
        .b_i      (centred_q),
        .product_o(squares[w])
    );
  end

  logic [SumBits-1:0] sum, sum_q;
  logic [SumBits:0] left, left_q;  // the top bit is set once the bound is exceeded
  logic counted_q, unused_squares;

  always_comb begin
    sum = '0;
    for (int w = 0; w < Width; w++) sum += SumBits'(squares[w][SquareBits-1:0]);
  end

  assign left = restarts ? $bits(left)'(norm_bound(large_i)) : left_q;
  assign refuse_o = counted_q && left_q[SumBits];
  assign unused_squares = ^squares;

  always_ff @(posedge clk_i) sum_q <= sum;

  signet_guarded #(
      .Width($bits(left_q))
  ) u_left (
      .clk_i,
      .clear_i,
      .load_i (counts),
      .data_i ({left - {1'b0, sum_q}}),
      .data_o (left_q),
      .fault_o(faults[2])
  );

  signet_guarded #(
      .Width($bits(counted_q))
  ) u_counted (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i (counts),
      .data_o (counted_q),
      .fault_o(faults[3])
  );

endmodule
