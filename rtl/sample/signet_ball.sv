// SampleInBall (FIPS 204, Algorithm 29): takes a byte a cycle until the challenge is complete, then
// gives it in 256 / Lanes consecutive groups, of the fields 1 - c.
//
// A step writes twice, c[i] = c[j] and c[j] = +-1. So that it takes one cycle, the first write goes
// to a table of its own, which counts only where the second table holds 0. Reading out clears both.
module signet_ball
  import signet_pkg::*;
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
    output logic   [Lanes-1:0][1:0] fields_o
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

  state_e state_q;
  logic [63:0] signs_q;
  logic [5:0] step_q;  // counts the bytes of signs, then the signs
  logic [5:0] i_q;  // i - 192: tau is under 64
  logic [7:0] j_q;  // while reading out, the index of the group's first coefficient
  logic offered_q, accept;
  trit_t [Lanes-1:0] group;

  assign accept = state_q == Shuffle && offered_q && j_q <= {2'b11, i_q};

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) begin
      state_q <= Idle;
      {signs_q, step_q, i_q, j_q, offered_q} <= '0;
    end else begin
      offered_q <= valid_i;
      j_q <= byte_i;
      case (state_q)
        Idle: begin
          step_q <= '0;
          offered_q <= 1'b0;
          i_q <= 6'(by_level(level_i, -tau(Level44), -tau(Level65), -tau(Level87)));
          if (start_i) state_q <= Signs;
        end
        Signs:
        if (offered_q) begin
          signs_q <= {j_q, signs_q[63:8]};
          step_q  <= step_q == 6'd7 ? '0 : step_q + 1'b1;
          if (step_q == 6'd7) state_q <= Shuffle;
        end
        Shuffle:
        if (accept) begin
          step_q <= step_q + 1'b1;
          i_q <= i_q + 1'b1;
          if (i_q == '1) begin
            state_q <= ReadOut;
            j_q <= '0;
          end
        end
        default: begin
          j_q <= j_q + 8'(Lanes);
          if (j_q[7:LaneBits] == '1) state_q <= Idle;
        end
      endcase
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
        .wdata_i(valid_o ? 2'b00 : {1'b1, signs_q[step_q]}),
        .raddr_i(j_q[7:LaneBits]),
        .rdata_o(placed)
    );

    // Written again and again until a j is accepted; the last write is the one that counts.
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

endmodule
