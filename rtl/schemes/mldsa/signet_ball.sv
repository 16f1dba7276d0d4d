// SampleInBall (FIPS 204, Algorithm 29). It takes one byte a cycle until the challenge c is
// complete, and then outputs the values 1 - c in 256 / Lanes consecutive cycles.
//
// A step of the shuffle writes twice: c[i] = c[j] and c[j] = +-1. To do both in one cycle, the
// first write goes to u_moved and the second to u_placed. An entry of u_moved is used only where
// u_placed holds 0. Reading the challenge out clears both tables.
module signet_ball
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
#(
    parameter int Lanes = 2
) (
    input  logic                    clk_i,
    input  wipe_t                   wipe_i,
    input  level_e                  level_i,
    input  logic                    start_i,
    input  logic                    valid_i,
    input  logic   [           7:0] byte_i,
    output logic                    valid_o,
    output logic   [Lanes-1:0][1:0] fields_o,
    output logic                    fault_o
);

  localparam int LaneBits = $clog2(Lanes);
  localparam int GroupBits = 8 - LaneBits;

  typedef struct packed {
    logic nonzero;
    logic negative;
  } trit_t;

  typedef enum logic [1:0] {
    Idle,
    Signs,
    Shuffle,
    ReadOut
  } state_e;

  state_e state_q, state_d;
  logic [7:0][7:0] signs_q;
  logic [2:0] step_q;  // counts the sign bytes as they arrive, then the bits used of the lowest
  logic [5:0] i_q, first_i;  // i - 192: tau is under 64
  logic [7:0] j_q;  // while reading out, the index of the group's first coefficient
  logic offered_q, fits_q, takes_signs, accept, state_fault, count_fault;
  trit_t [Lanes-1:0] group;

  assign takes_signs = state_q == Signs && offered_q;
  assign accept = state_q == Shuffle && offered_q && fits_q;
  assign first_i = 6'(by_level(level_i, -tau(Level44), -tau(Level65), -tau(Level87)));
  assign fault_o = state_fault || count_fault;

  always_comb begin
    state_d = state_q;
    case (state_q)
      Idle: if (start_i) state_d = Signs;
      Signs: if (takes_signs && step_q == '1) state_d = Shuffle;
      Shuffle: if (accept && i_q == '1) state_d = ReadOut;
      default: if (j_q[7:LaneBits] == '1) state_d = Idle;
    endcase
  end

  signet_guarded #(
      .Width($bits(state_q))
  ) u_state (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i (state_d),
      .data_o ({state_q}),
      .fault_o(state_fault)
  );

  signet_guarded #(
      .Width($bits(i_q))
  ) u_count (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (accept || state_q == Idle),
      .data_i (state_q == Idle ? first_i : i_q + 1'b1),
      .data_o (i_q),
      .fault_o(count_fault)
  );

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {signs_q, step_q, j_q, offered_q, fits_q} <= '0;
    else begin
      offered_q <= valid_i && state_q != Idle;
      // j <= i, where i is about to grow if the byte before this one is accepted.
      fits_q <= byte_i <= {2'b11, i_q} || (accept && byte_i == {2'b11, i_q + 1'b1});
      j_q <= valid_o ? j_q + 8'(Lanes) : state_d == ReadOut ? '0 : byte_i;
      if (state_q == Idle) step_q <= '0;
      if (takes_signs || accept) step_q <= step_q + 1'b1;
      if (takes_signs || (accept && step_q == '1)) signs_q <= {j_q, signs_q[7:1]};
    end
  end

  assign valid_o = state_q == ReadOut;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    trit_t placed, moved;

    signet_table #(
        .Width   (2),
        .AddrBits(GroupBits)
    ) u_placed (
        .clk_i,
        .wipe_i,
        .write_i(valid_o || (accept && j_q[LaneBits-1:0] == lane)),
        .waddr_i(j_q[7:LaneBits]),
        .wdata_i(valid_o ? 2'b00 : {1'b1, signs_q[0][step_q]}),
        .raddr_i(j_q[7:LaneBits]),
        .rdata_o(placed)
    );

    // Entry i is rewritten every cycle until a j is accepted, so only the last write matters.
    signet_table #(
        .Width   (2),
        .AddrBits(GroupBits - 2)
    ) u_moved (
        .clk_i,
        .wipe_i,
        .write_i(valid_o ? j_q[7:6] == 2'b11 : state_q == Shuffle && i_q[LaneBits-1:0] == lane),
        .waddr_i(valid_o ? j_q[5:LaneBits] : i_q[5:LaneBits]),
        .wdata_i(valid_o ? 2'b00 : group[j_q[LaneBits-1:0]]),
        .raddr_i(j_q[5:LaneBits]),
        .rdata_o(moved)
    );

    assign group[lane] = placed.nonzero || j_q[7:6] != 2'b11 ? placed : moved;
    assign fields_o[lane] = {group[lane].negative, !group[lane].nonzero};
  end

`ifndef SYNTHESIS
  signet_assert a_starts_idle (.*, .clear_i(wipe_i.clear), .holds_i(!start_i || state_q == Idle));
`endif

endmodule
