// HintBitPack (FIPS 204, Algorithm 20). It takes the hints of rows 0 to k - 1 in order, one group a
// cycle. Afterwards byte_o is the byte of their encoding at position_i, with a latency of one
// cycle. Bytes past the end are 0.
module signet_hint_encoder
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
#(
    parameter int Lanes = 2,
    localparam int GroupBits = $clog2(256 / Lanes)
) (
    input  logic                   clk_i,
    input  wipe_t                  wipe_i,
    input  level_e                 level_i,
    input  logic                   restart_i,  // before row 0
    input  logic                   valid_i,
    input  logic   [          2:0] row_i,
    input  logic   [GroupBits-1:0] group_i,
    input  logic   [    Lanes-1:0] hints_i,
    output logic                   too_many_o,
    input  logic   [          6:0] position_i,
    output logic   [          7:0] byte_o
);

  localparam int LaneBits = $clog2(Lanes);

  logic [6:0] count_q;
  logic [2:0] row_q;
  logic counted_q;
  logic [Lanes-1:0][LaneBits-1:0] lanes, scattered;
  logic [Lanes-1:0] write, next_row;
  logic [LaneBits:0] kept;
  logic [Lanes-1:0][7:0] indices;
  logic [7:0] row_count;

  signet_scatter #(
      .Width (LaneBits),
      .Inputs(Lanes),
      .Ways  (Lanes)
  ) u_scatter (
      .count_i   (count_q[LaneBits-1:0]),
      .keep_i    (hints_i),
      .data_i    (lanes),
      .kept_o    (kept),
      .write_o   (write),
      .next_row_o(next_row),
      .data_o    (scattered)
  );

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    assign lanes[lane] = lane;

    signet_table #(
        .Width   (8),
        .AddrBits(7 - LaneBits)
    ) u_indices (
        .clk_i,
        .wipe_i,
        .write_i(valid_i && write[lane]),
        .waddr_i(count_q[6:LaneBits] + (7 - LaneBits)'(next_row[lane])),
        .wdata_i({group_i, scattered[lane]}),
        .raddr_i(position_i[6:LaneBits]),
        .rdata_o(indices[lane])
    );
  end

  signet_table #(
      .Width      (8),
      .AddrBits   (3),
      .DataCleared(1)
  ) u_counts (
      .clk_i,
      .wipe_i,
      .write_i(counted_q),
      .waddr_i(row_q),
      .wdata_i(8'(count_q)),
      .raddr_i(position_i[2:0] - 3'(omega(level_i))),
      .rdata_o(row_count)
  );

  // The count wraps only long after it has passed omega, when the attempt is already rejected.
  assign too_many_o = counted_q && count_q > 7'(omega(level_i));

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear || restart_i) count_q <= '0;
    else if (valid_i) count_q <= count_q + 7'(kept);
    row_q <= row_i;
    counted_q <= valid_i && !wipe_i.clear;

    if (position_i >= 7'(hint_bytes(level_i))) byte_o <= '0;
    else if (position_i >= 7'(omega(level_i))) byte_o <= row_count;
    else byte_o <= position_i < count_q ? indices[position_i[LaneBits-1:0]] : '0;
  end

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_rows_in_order (.*, .holds_i(!(valid_i && counted_q) || row_i - row_q <= 3'd1));
`endif

endmodule
