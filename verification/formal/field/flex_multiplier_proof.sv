// For any modulus q = k * 256 + 1 and any operands, each step of signet_flex_multiplier is that of
// Montgomery's reduction, and none overflows. So the last gives (x * w - m * q) / R for some m < R,
// which is smaller in size than q because 2q < R.
`include "formal.svh"

module flex_multiplier_proof
  import signet_flex_ntt_pkg::*;
#(
    parameter int Width = 23
) (
    input logic clk_i,
    input logic [Width:0] x_i,
    input logic [Width-1:0] w_i
);

  localparam int Steps = reduction_steps(Width), Cycles = multiplier_cycles(Width);

  typedef logic signed [59:0] whole_t;

  logic signed [Width-DigitBits:0] minus_k_i;
  logic signed [Width:0] result_o;
  logic [31:0] x_q, w_q;
  whole_t [4:0] parts;  // of x * w, by their weight in digits

  signet_flex_multiplier #(.Width(Width)) dut (.*, .clear_i(1'b0));

  always_ff @(posedge clk_i) {x_q, w_q} <= {32'(x_i), 32'(w_i)};

  always_comb begin
    parts = '0;
    parts[0] = x_q[23:0] * w_q[15:0];
    parts[2] = x_q[23:0] * w_q[31:16];
    parts[3] = (whole_t'(x_q[31:24] * w_q[31:16]) << 16) + whole_t'(x_q[31:24] * w_q[15:0]);
  end

  `FILL(Cycles)
  `CONSTANT(minus_k_i)
  `HISTORY(past_parts, parts, Cycles)

  logic [Steps:0] exact;
  assign exact[0] = whole_t'(dut.sums_q[0]) == past_parts[2][0+:60];

  for (genvar step = 1; step <= Steps; step++) begin : g_step
    whole_t earlier, multiple;
    assign earlier = dut.sums_q[step-1];
    `HISTORY(sums, earlier, 2)
    assign multiple = minus_k_i * signed'({1'b0, sums[2][7:0]});
    assign exact[step] = whole_t'(dut.sums_q[step]) ==
        whole_t'(signed'(sums[2]) >>> 8) + signed'(past_parts[2+2*step][60*step+:60]) + multiple;
  end

  `ASSERT(steps_are_exact, &exact && result_o == dut.sums_q[Steps][Width:0])
  `ASSERT(no_part_is_left_out, parts >> 60 * (Steps + 1) == '0)
  `COVER(is_negative, result_o < 0)

endmodule
