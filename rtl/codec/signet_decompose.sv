// Decompose (FIPS 204, Algorithm 36), in three cycles.
//
// The top six bits of r narrow its high part down to two neighbours, since 2^17 < 2 * gamma2. Small
// tables give the lower of them, its multiple of 2 * gamma2, and the boundary to the upper one.
module signet_decompose
  import signet_pkg::*;
(
    input  logic               clk_i,
    input  level_e             level_i,
    input  coef_t              r_i,
    output small_t             high_o,
    output logic signed [19:0] low_o
);

  typedef struct packed {
    small_t high;
    small_t next_high;
    coef_t  base;
    logic [CoefBits:0] boundary;
    logic   top;        // high is the 0 that stands for (Q - 1) / (2 * gamma2)
    logic   next_top;
  } estimate_t;

  function automatic estimate_t [63:0] estimates(int half);
    estimate_t [63:0] result;
    int steps = (Q - 1) / (2 * half);
    for (int i = 0; i < 64; i++) begin
      int high = (i * 2 ** 17 + half - 1) / (2 * half);
      result[i] = '{
          high: small_t'(high % steps),
          next_high: small_t'((high + 1) % steps),
          base: coef_t'(2 * half * high),
          boundary: (CoefBits + 1)'(2 * half * high + half),
          top: high == steps,
          next_top: high + 1 == steps
      };
    end
    return result;
  endfunction

  localparam estimate_t [63:0] Narrow = estimates(Gamma2Narrow);
  localparam estimate_t [63:0] Wide = estimates(Gamma2Wide);

  estimate_t estimate, estimate_q;
  coef_t r_q;
  logic above, above_q, top_q;
  small_t high_q;
  logic [19:0] rest_q, step;

  always_comb begin
    estimate = '0;
    for (int i = 0; i < 64; i++)
      if (r_i[22:17] == 6'(i)) estimate = level_i == Level44 ? Narrow[i] : Wide[i];
  end

  assign above = {1'b0, r_q} > estimate_q.boundary;
  assign step  = above_q ? 20'(2 * gamma2(level_i)) : '0;

  always_ff @(posedge clk_i) begin
    r_q <= r_i;
    estimate_q <= estimate;

    above_q <= above;
    high_q <= above ? estimate_q.next_high : estimate_q.high;
    top_q <= above ? estimate_q.next_top : estimate_q.top;
    rest_q <= 20'(r_q - estimate_q.base);

    high_o <= high_q;
    low_o <= rest_q - {step[19:1], top_q};
  end

  logic unused_even;
  assign unused_even = step[0];

endmodule
