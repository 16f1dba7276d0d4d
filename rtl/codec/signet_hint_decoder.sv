// HintBitUnpack (FIPS 204, Algorithm 21). Takes the omega + k bytes, then walks them at two cycles a
// byte, checking them and setting bits in a map. Each group of the map is cleared as it is read, and
// a verification reads them all.
module signet_hint_decoder
  import signet_pkg::*;
#(
    parameter int Lanes = 2,
    localparam int GroupBits = $clog2(256 / Lanes)
) (
    input  logic                   clk_i,
    input  wipe_t                  wipe_i,
    input  level_e                 level_i,
    input  logic                   start_i,
    input  logic                   valid_i,
    input  logic   [          7:0] byte_i,
    output logic                   done_o,
    output logic                   malformed_o,
    input  logic                   read_i,
    input  logic   [          2:0] row_i,
    input  logic   [GroupBits-1:0] group_i,
    output logic   [    Lanes-1:0] hints_o       // a cycle after the read
);

  localparam int LaneBits = $clog2(Lanes);

  typedef enum logic [2:0] {
    Idle,
    Receive,
    Count,    // the number of hints up to this row's end
    Indices,
    Padding
  } state_e;

  state_e state_q;
  logic [6:0] at_q, count_at_q;
  logic [2:0] row_q;
  logic [7:0] stored, byte_q, count_q;
  logic [8:0] least_q;  // the smallest index that may come next
  logic fetched_q, at_omega, row_ends, set;

  signet_table #(
      .Width      (8),
      .AddrBits   (7),
      .DataCleared(1)
  ) u_bytes (
      .clk_i,
      .wipe_i,
      .write_i(state_q == Receive && valid_i),
      .waddr_i(at_q),
      .wdata_i(byte_i),
      .raddr_i(state_q == Count ? count_at_q : at_q),
      .rdata_o(stored)
  );

  assign at_omega = at_q == 7'(omega(level_i));
  assign row_ends = count_q == 8'(at_q) || at_omega;
  assign set = fetched_q && state_q == Indices && !row_ends;
  assign done_o = fetched_q && state_q == Padding && at_omega;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) begin
      state_q <= Idle;
      {at_q, count_at_q, row_q, byte_q, count_q, least_q, fetched_q, malformed_o} <= '0;
    end else begin
      byte_q <= stored;
      fetched_q <= !fetched_q && state_q != Idle && state_q != Receive;
      malformed_o <= 1'b0;
      case (state_q)
        Idle: begin
          {at_q, row_q} <= '0;
          count_at_q <= 7'(omega(level_i));
          if (start_i) state_q <= Receive;
        end
        Receive:
        if (at_q == 7'(hint_bytes(level_i))) begin
          at_q <= '0;
          state_q <= Count;
        end else if (valid_i) at_q <= at_q + 1'b1;
        Count:
        if (fetched_q) begin
          count_q <= byte_q;
          count_at_q <= count_at_q + 1'b1;
          least_q <= '0;
          state_q <= Indices;
        end
        Indices:
        if (set) begin
          malformed_o <= 9'(byte_q) < least_q;
          least_q <= 9'(byte_q) + 1'b1;
          at_q <= at_q + 1'b1;
        end else if (fetched_q) begin
          // A count that decreases, or is over omega, is never reached.
          malformed_o <= count_q != 8'(at_q);
          row_q <= row_q + 1'b1;
          state_q <= count_at_q == 7'(hint_bytes(level_i)) ? Padding : Count;
        end
        default:
        if (done_o) state_q <= Idle;
        else if (fetched_q) begin
          malformed_o <= byte_q != '0;
          at_q <= at_q + 1'b1;
        end
      endcase
    end
  end

  logic [GroupBits+2:0] map_addr;
  assign map_addr = read_i ? {row_i, group_i} : {row_q, byte_q[7:LaneBits]};

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic hint;

    signet_table #(
        .Width   (1),
        .AddrBits(GroupBits + 3)
    ) u_map (
        .clk_i,
        .wipe_i,
        .write_i(read_i || (set && byte_q[LaneBits-1:0] == lane)),
        .waddr_i(map_addr),
        .wdata_i(!read_i),
        .raddr_i({row_i, group_i}),
        .rdata_o(hint)
    );

    always_ff @(posedge clk_i) hints_o[lane] <= hint;
  end

endmodule
