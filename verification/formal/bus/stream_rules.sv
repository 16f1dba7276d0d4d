// The rules that AXI4-Stream and docs/integration.md set for the output stream.
`include "formal.svh"

module stream_rules (
    input logic clk_i, started,
    input logic flush_i,  // reset or zeroize, which may withdraw a beat
    input logic m_axis_tvalid, m_axis_tready, m_axis_tlast,
    input logic [7:0] m_axis_tkeep,
    input logic [63:0] m_axis_tdata
);

  wire [72:0] beat = {m_axis_tlast, m_axis_tkeep, m_axis_tdata};

  `HISTORY(stalled, m_axis_tvalid && !m_axis_tready && !flush_i, 1)
  `HISTORY(offered, beat, 1)
  `ASSERT(holds_until_taken, !stalled || (m_axis_tvalid && beat == offered))
  `ASSERT(keeps_low_bytes, !m_axis_tvalid ||
      (m_axis_tlast ? 8'(m_axis_tkeep & (m_axis_tkeep + 1'b1)) == '0 : m_axis_tkeep == '1))
  `ASSERT(is_blank_when_idle, m_axis_tvalid || m_axis_tdata == '0)

endmodule
