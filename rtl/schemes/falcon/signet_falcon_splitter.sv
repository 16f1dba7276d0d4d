// Splits a polynomial into two or four parts: coefficient i becomes coefficient i / parts of part i
// mod parts. It takes up to Lanes / 2 coefficients a cycle, and drops any after the last.
//
// The coefficients enter a shift register (the window) in rows of Lanes / 2. Once it holds a group
// of every part, those groups leave in turn, each from its own taps, while more rows arrive.
module signet_falcon_splitter
  import signet_pkg::*;
  import signet_falcon_pkg::*;
#(
    parameter int Lanes = 2,
    localparam int Width = Lanes / 2,
    localparam int GroupBits = $clog2(256 / Lanes)
) (
    input  logic                         clk_i,
    input  logic                         clear_i,  // also starts a new polynomial
    input  logic                         large_i,
    input  logic         [    Width-1:0] valid_i,
    input  falcon_coef_t [    Width-1:0] coefs_i,
    output logic                         write_o,
    output logic         [          1:0] part_o,
    output logic         [GroupBits-1:0] group_o,
    output falcon_coef_t [    Lanes-1:0] coefs_o,
    output logic                         exact_o,  // the number received equals the degree
    output logic                         finished_o,
    output logic                         fault_o
);

  // ---- Rows.

  logic [11:0] count_q;  // wide enough for the longest signature that the framer accepts
  falcon_coef_t [Width-1:0] row;
  logic row_valid;
  logic [2:0] faults;

  if (Width == 1) begin : g_single
    assign {row_valid, row} = {valid_i, coefs_i};
  end else begin : g_scatter
    localparam int WayBits = $clog2(Width);
    falcon_coef_t [Width-1:0] placed, held_q;
    logic [Width-1:0] writes, is_held;
    logic [WayBits:0] unused_kept;

    signet_scatter #(
        .Width (FalconBits),
        .Inputs(Width),
        .Ways  (Width)
    ) u_scatter (
        .count_i   (count_q[WayBits-1:0]),
        .keep_i    (valid_i),
        .data_i    (coefs_i),
        .kept_o    (unused_kept),
        .write_o   (writes),
        .next_row_o(is_held),
        .data_o    (placed)
    );

    always_ff @(posedge clk_i) begin
      row_valid <= writes[Width-1] && !clear_i;
      for (int w = 0; w < Width; w++) begin
        if (clear_i) held_q[w] <= '0;
        else if (writes[w]) held_q[w] <= placed[w];
        row[w] <= is_held[w] ? held_q[w] : placed[w];
      end
    end
  end

  assign exact_o = count_q == 12'(degree(large_i));
  assign fault_o = |faults;

  signet_guarded #(
      .Width($bits(count_q))
  ) u_count (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i (count_q + 12'($countones(valid_i))),
      .data_o (count_q),
      .fault_o(faults[0])
  );

  // ---- The window has the newest coefficient first. A group of every part takes 2 * parts rows.

  localparam int Ages = 4 * Lanes + 3 * (Width - 1);

  function automatic int tap(int parts, int part, int lane);
    return part * Width + parts * (Lanes - lane) - 1 - part;
  endfunction

  falcon_coef_t [Ages-1:0] window_q;
  logic [GroupBits:0] groups_q;  // complete groups of each part
  logic [2:0] rows_q;  // rows since the last complete group
  logic shifts, completes, finishes, shifted_q, any_group_q;

  assign shifts = !finished_o && (row_valid || groups_q[GroupBits]);
  assign completes = rows_q == (large_i ? 3'd7 : 3'd3);
  assign finishes = groups_q[GroupBits] && rows_q == (large_i ? 3'd2 : 3'd0);

  always_ff @(posedge clk_i) begin
    if (clear_i) {window_q, shifted_q} <= '0;
    else begin
      shifted_q <= shifts;
      if (shifts) begin
        window_q[Ages-1:Width] <= window_q[Ages-Width-1:0];
        for (int w = 0; w < Width; w++) window_q[Width-1-w] <= row[w];
      end
    end
  end

  signet_guarded #(
      .Width($bits({rows_q, finished_o}))
  ) u_rows (
      .clk_i,
      .clear_i,
      .load_i (shifts),
      .data_i ({completes ? 3'd0 : rows_q + 1'b1, finishes}),
      .data_o ({rows_q, finished_o}),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width($bits({groups_q, any_group_q, group_o}))
  ) u_groups (
      .clk_i,
      .clear_i,
      .load_i (shifts && completes),
      .data_i ({groups_q + 1'b1, 1'b1, groups_q[GroupBits-1:0]}),
      .data_o ({groups_q, any_group_q, group_o}),
      .fault_o(faults[2])
  );

  assign write_o = shifted_q && any_group_q && rows_q < (large_i ? 3'd4 : 3'd2);
  assign part_o  = rows_q[1:0];

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    falcon_coef_t of_four[4], of_two[2];
    (* keep *) falcon_coef_t fourth;  // or synthesis spreads the choice over more LUTs

    for (genvar part = 0; part < 4; part++) begin : g_part
      assign of_four[part] = window_q[tap(4, part, lane)];
      if (part < 2) begin : g_of_two
        assign of_two[part] = window_q[tap(2, part, lane)];
      end
    end
    assign fourth = of_four[part_o];
    assign coefs_o[lane] = large_i ? fourth : of_two[part_o[0]];
  end

`ifndef SYNTHESIS
  signet_assert a_count_fits (.*, .holds_i(int'(count_q) + Width < 2 ** $bits(count_q)));
`endif

endmodule
