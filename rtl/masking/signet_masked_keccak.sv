// Keccak-f[1600] on Boolean shares. A round takes six cycles: one for theta, rho and pi on each side,
// and five in which every lane shifts through chi, a quarter at a time.
//
// While it is not busy, any lane can be read or replaced. A new state needs all 25 lanes, each with
// a fresh mask, because chi needs independent masks even on lanes of zeros.
module signet_masked_keccak
  import signet_pkg::*;
  import signet_keccak_pkg::*;
  import signet_masking_pkg::*;
(
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic  [25*ChiSlices-1:0] random_i,
    input  logic                     write_i,
    input  logic  [             4:0] write_lane_i,
    input  word_t [             1:0] word_i,  // a cycle after write_i
    input  logic  [             4:0] read_lane_i,  // one of SHAKE256's rate
    output word_t [             1:0] word_o,
    input  logic                     permute_i,
    output logic                     busy_o,
    output logic                     fault_o
);

  localparam int Parts = WordBits / ChiSlices, LastStep = Parts + 1;
  localparam int RateWords = words_of(Shake256Rate);

  // ---- Control. Step 0 is the linear layer, and step n + 2 takes back part n from chi.

  logic [$clog2(LastStep+1)-1:0] step_q, step_d;
  logic [4:0] round_q, round_d;
  logic [24:0] enable_q;
  logic [ChiSlices-1:0] constant_q;
  logic busy_d, shifting_q, ends_round;

  assign ends_round = int'(step_q) == LastStep;
  assign busy_d = permute_i || (busy_o && !(ends_round && int'(round_q) == Rounds - 1));
  assign step_d = busy_o && !ends_round ? step_q + 1'b1 : '0;
  assign round_d = busy_o ? round_q + 5'(ends_round) : '0;

  signet_guarded #(
      .Width($bits({busy_o, shifting_q, step_q, round_q}))
  ) u_control (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({busy_d, step_d != '0, step_d, round_d}),
      .data_o ({busy_o, shifting_q, step_q, round_q}),
      .fault_o
  );

  word_t constant;
  assign constant = as_lane(RoundConstants[round_q]);

  always_ff @(posedge clk_i) begin
    for (int lane = 0; lane < 25; lane++)
      enable_q[lane] <= busy_d || (write_i && int'(write_lane_i) == lane);
    constant_q <= '0;
    for (int part = 0; part < Parts; part++)
      if (int'(step_q) == part + 1) constant_q <= constant[ChiSlices*part+:ChiSlices];
  end

  // ---- The state. Chi takes five planes side by side.

  logic [1:0][4:0][4:0][ChiSlices-1:0] leaving, returning;  // by side, x and y

  signet_masked_chi #(5 * ChiSlices) u_chi (
      .clk_i, .random_i, .rows_i(leaving), .rows_o(returning));

  for (genvar s = 0; s < 2; s++) begin : g_side
    word_t state[25], linear[25], parity[5];

    for (genvar x = 0; x < 5; x++) begin : g_x
      word_t effect;

      assign parity[x] = state[x] ^ state[x+5] ^ state[x+10] ^ state[x+15] ^ state[x+20];
      assign effect = parity[(x+4)%5] ^ rotate(parity[(x+1)%5], 1);

      for (genvar y = 0; y < 5; y++) begin : g_y
        localparam int Lane = x + 5 * y;
        word_t lane_q, shifted;

        assign state[Lane] = lane_q;
        assign linear[after_pi(Lane)] = rotate(lane_q ^ effect, int'(RhoOffsets[Lane]));
        assign leaving[s][x][y] = lane_q[ChiSlices-1:0];
        assign shifted = {
          returning[s][x][y] ^ (s == 0 && Lane == 0 ? constant_q : '0), lane_q[WordBits-1:ChiSlices]
        };

        always_ff @(posedge clk_i) begin
          if (clear_i) lane_q <= '0;
          else if (enable_q[Lane]) lane_q <= shifting_q ? shifted : busy_o ? linear[Lane] : word_i[s];
        end
      end
    end

    assign word_o[s] = int'(read_lane_i) >= RateWords - 1 ? state[RateWords-1] :
        state[{1'b0, read_lane_i[3:0]}];
  end

`ifndef SYNTHESIS
  signet_assert a_left_alone_while_busy (.*, .holds_i(!busy_o || !(write_i || permute_i)));
`endif

endmodule
