// signet_public_filter marks rho and t1 in key generation's output and nothing else, however long
// the output goes on. The sizes are written out here, from FIPS 204 and docs/ports.md.
`include "formal.svh"

module public_filter_proof
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
(
    input logic clk_i, restart_i, beat_i,
    input level_e level_i
);

  localparam int Rho = 32 / 8, T1 = 320 / 8, T0 = 416 / 8;
  localparam int Rows[3] = '{4, 6, 8};
  localparam int FirstRow[3] = '{(64 + 8 * 96) / 8, (64 + 11 * 128) / 8, (64 + 15 * 96) / 8};

  logic public_o, last_o, is_public, is_last;
  logic [9:0] beats_q;  // stops at its top, past the longest output
  logic [1:0] level_q;

  signet_public_filter dut (.*);

  always_ff @(posedge clk_i) begin
    if (restart_i) {beats_q, level_q} <= {10'd0, level_i};
    else if (beat_i && beats_q != '1) beats_q <= beats_q + 1'b1;
  end

  // The segment that a beat is in: where it ends, and how many rows start after it.
  logic [9:0] segment_end;
  logic [3:0] rows_left;
  logic [7:0] next_gap;

  always_comb begin
    {is_public, is_last, segment_end, rows_left, next_gap} = '0;
    for (int level = 0; level < 3; level++) begin
      if (level_q == level) begin
        is_public = beats_q < Rho;
        segment_end = is_public ? Rho : FirstRow[level];
        {rows_left, next_gap} = {4'(Rows[level]), 8'(is_public ? FirstRow[level] - Rho : T0)};
        for (int row = 0; row < Rows[level]; row++) begin
          automatic int first = FirstRow[level] + row * (T1 + T0);
          if (beats_q >= first) begin
            is_public = beats_q < first + T1;
            is_last = row == Rows[level] - 1 && beats_q == first + T1 - 1;
            segment_end = first + T1 + (is_public ? 0 : T0);
            rows_left = Rows[level] - 1 - row;
          end
        end
      end
    end
  end

  `START(restart_i)
  `ASSUME(level_i <= Level87)
  `ASSERT(marks_the_public_key, public_o == is_public)
  `ASSERT(marks_its_last_beat, !public_o || last_o == is_last)
  `COVER(leaves_rho, !public_o)

  `LEMMA(follows, level_q < 3 && dut.rows_q == rows_left && dut.gap_q == next_gap &&
      dut.beats_q == (beats_q < segment_end ? segment_end - beats_q : 1))

endmodule
