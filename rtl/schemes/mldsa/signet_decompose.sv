// Decompose (FIPS 204, Algorithm 36), for one coefficient a cycle, with a latency of three. Of the
// low part it outputs only what the standard tests: whether it is positive, and whether its
// magnitude is at least gamma2 - beta.
//
// The high part increases just above each odd multiple of gamma2. The top six bits of r select the
// nearest such boundary, and the distance from it decides all three outputs. gamma2 is a multiple
// of 256 and beta is below 256, so the distance is needed only in blocks of 256.
module signet_decompose
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
(
    input  logic   clk_i,
    input  level_e level_i,
    input  coef_t  r_i,
    output small_t high_o,
    output logic   positive_o,
    output logic   too_large_o
);

  typedef logic signed [11:0] blocks_t;

  typedef small_t belows_t[64];
  typedef blocks_t boundaries_t[64];

  // For each interval of 2^17 values, the high part just below the boundary nearest to its middle.
  function automatic belows_t belows(int half);
    belows_t by_stretch;
    for (int i = 0; i < 64; i++) by_stretch[i] = small_t'((i * 2 ** 17 + 2 ** 16) / (2 * half));
    return by_stretch;
  endfunction

  function automatic boundaries_t boundaries(int half);
    boundaries_t by_below;
    for (int i = 0; i < 64; i++) by_below[i] = blocks_t'((2 * i + 1) * half / 256);
    return by_below;
  endfunction

  localparam belows_t NarrowBelows = belows(Gamma2Narrow), WideBelows = belows(Gamma2Wide);
  localparam boundaries_t NarrowBoundaries = boundaries(Gamma2Narrow);
  localparam boundaries_t WideBoundaries = boundaries(Gamma2Wide);

  small_t below, below_q, below_late_q, top;
  blocks_t boundary, blocks_q, distance_q, half;
  logic [7:0] byte_q;
  logic whole_q, within_above_q, within_below_q, above, wraps;

  assign below = level_i == Level44 ? NarrowBelows[r_i[22:17]] : WideBelows[r_i[22:17]];
  assign boundary = level_i == Level44 ? NarrowBoundaries[below_q] : WideBoundaries[below_q%16];
  assign top = small_t'(by_level(level_i, 43, 15, 15));
  assign half = blocks_t'(gamma2(level_i) / 256);
  assign above = distance_q >= 0;
  assign wraps = below_late_q == top;

  always_ff @(posedge clk_i) begin
    below_q <= below;
    {blocks_q, byte_q} <= r_i[19:0];
    whole_q <= r_i[7:0] == '0;

    // floor((r - 1 - boundary) / 256). Above the last boundary, the low part is one less.
    distance_q <= blocks_q - boundary - blocks_t'(whole_q);
    below_late_q <= below_q;
    within_above_q <= !whole_q && byte_q <= {7'(beta(level_i) / 2), below_q == top};
    within_below_q <= whole_q || byte_q >= 8'(by_level(
        level_i, -beta(Level44), -beta(Level65), -beta(Level87)
    ));

    high_o <= !above ? below_late_q : wraps ? '0 : below_late_q + 1'b1;
    positive_o <= distance_q >= (above ? half : -half);
    too_large_o <= distance_q == '0 ? within_above_q : distance_q == '1 && within_below_q;
  end

endmodule
