// What AXI4-Stream and docs/integration.md ask of an output stream.
`include "formal.svh"

module stream_rules (
    input logic clk_i, started,
    input logic cut_i,  // reset or zeroize, which may withdraw a beat
    input logic valid_i, ready_i, last_i,
    input logic [7:0] keep_i,
    input logic [63:0] data_i
);

  logic stalled_q;
  logic [72:0] beat_q;

  always_ff @(posedge clk_i)
    {stalled_q, beat_q} <= {valid_i && !ready_i && !cut_i, last_i, keep_i, data_i};

  `ASSERT(holds_until_taken, !stalled_q || (valid_i && {last_i, keep_i, data_i} == beat_q))
  `ASSERT(keeps_low_bytes, !valid_i || (last_i ? 8'(keep_i & (keep_i + 1'b1)) == '0 : keep_i == '1))
  `ASSERT(is_blank_when_idle, valid_i || data_i == '0)

endmodule
