// Computes, at elaboration, where each coefficient is at each point of the NTT pipeline, and which
// twiddle factor it is multiplied by.
//
// A polynomial streams through as 2^(8 - lane_bits) groups of 2^lane_bits lanes, one group a cycle.
// The eight bits of a coefficient's index are thus spread over eight "places": the bits of its lane
// number, then those of its cycle number. Layer b of a transform pairs the coefficients that differ
// in index bit b, so that bit must be in the lane number. Commutator c, before stage c, moves it
// there by swapping place 0 with one bit of the cycle number. One more commutator after the last
// stage lets the inverse transform end in natural order too.
package signet_ntt_pkg;
  import signet_pkg::*;
  import signet_arith_pkg::*;

  typedef logic [7:0][2:0] layout_t;  // the index bit in each place

  // A route identifies a pass and a direction: it is twice the pass number, plus 1 for the inverse.
  function automatic int layer_of(int stages, int route, int stage);
    int step = route / 2 * stages + stage;
    return route % 2 == 1 ? step : 7 - step;
  endfunction

  // The bit of the cycle that a commutator swaps. Low bits need short delays.
  function automatic int swapped_bit(int lane_bits, int stages, int commutator);
    return commutator % (stages < 8 - lane_bits ? stages : 8 - lane_bits);
  endfunction

  function automatic int pass_latency(int lane_bits, int stages);
    int cycles = ButterflyCycles * stages;
    for (int c = 0; c <= stages; c++) cycles += 2 ** swapped_bit(lane_bits, stages, c) + 1;
    return cycles;
  endfunction

  // Enough transforms can be in flight to hide the latency of a pass.
  function automatic int context_bits(int lane_bits, int stages);
    return $clog2((pass_latency(lane_bits, stages) + 8) / 2 ** (8 - lane_bits) + 2);
  endfunction

  // Each transform in flight has a slot between its passes. A pass writes in a different order than
  // it reads, so passes that both read and write the scratch memory alternate between two halves.
  function automatic int scratch_slots(int lane_bits, int stages, bit alone);
    int halves = stages == 8 ? 0 : stages == 4 ? 1 : 2;
    return alone ? halves : halves << context_bits(lane_bits, stages);
  endfunction

  // The index bit that a commutator moves to place 0, or -1 if it swaps nothing on this route.
  function automatic int fetched_bit(int lane_bits, int stages, int route, int commutator);
    int layer = layer_of(stages, route, commutator);
    if (route % 2 == 1) begin
      if (commutator == 0 || layer < lane_bits) return -1;
      return layer % 8;
    end
    if (commutator == stages || layer < lane_bits - 1) return -1;
    return layer < lane_bits ? 0 : layer;
  endfunction

  // The bit of the lane in which the two operands of a stage's butterflies differ.
  function automatic int paired_bit(int lane_bits, int stages, int route, int stage);
    int layer = layer_of(stages, route, stage);
    return stage >= 0 && stage < stages && layer < lane_bits ? layer : 0;
  endfunction

  // The layout after the first `commutators` commutators.
  function automatic layout_t layout_of(int lane_bits, int stages, int route, int commutators);
    layout_t layout = '0;
    logic [7:0] filled = '0, placed = '0;

    // The lanes keep the order in which the previous pass left them.
    for (int place = 0; place < lane_bits; place++) layout[place] = 3'(place);
    for (int earlier = route % 2; earlier < route; earlier += 2) begin
      for (int c = 0; c <= stages; c++) begin
        int fetched = fetched_bit(lane_bits, stages, earlier, c);
        if (fetched >= 0) layout[0] = 3'(fetched);
      end
    end
    for (int place = 0; place < lane_bits; place++) {filled[place], placed[layout[place]]} = 2'b11;

    // Groups can be read in any order, so put each bit in the place that its commutator swaps.
    for (int c = 0; c <= stages; c++) begin
      int fetched = fetched_bit(lane_bits, stages, route, c);
      int place = lane_bits + swapped_bit(lane_bits, stages, c);
      if (fetched >= 0 && !filled[place]) begin
        layout[place] = 3'(fetched);
        {filled[place], placed[fetched]} = 2'b11;
      end
    end
    for (int place = 0; place < 8; place++) begin
      for (int b = 0; b < 8; b++) begin
        if (!filled[place] && !placed[b]) begin
          layout[place] = 3'(b);
          {filled[place], placed[b]} = 2'b11;
        end
      end
    end

    for (int c = 0; c < commutators; c++) begin
      int place = lane_bits + swapped_bit(lane_bits, stages, c);
      if (fetched_bit(lane_bits, stages, route, c) >= 0)
        {layout[0], layout[place]} = {layout[place], layout[0]};
    end
    return layout;
  endfunction

  // In memory, address bit b is index bit b + lane_bits. Between passes, index bit 0 takes the
  // address bit of whichever index bit is in place 0.
  function automatic int address_bit(int lane_bits, layout_t layout, int cycle_bit);
    logic [2:0] index_bit = layout[lane_bits+cycle_bit];
    return (index_bit == 0 ? int'(layout[0]) : int'(index_bit)) - lane_bits;
  endfunction

  // The most cycles by which a route writes a group later than it would in natural order.
  function automatic int worst_lag(int lane_bits, int stages, int route);
    layout_t layout = layout_of(lane_bits, stages, route, stages + 1);
    int lag = 0;
    for (int b = 0; b < 8 - lane_bits; b++)
      lag += larger(0, 2 ** b - 2 ** address_bit(lane_bits, layout, b));
    return lag;
  endfunction

  function automatic int swap_bits(int lane, int paired);  // bit 0 with bit `paired`
    return lane[0] == lane[paired] ? lane : lane ^ (1 + 2 ** paired);
  endfunction

  typedef coef_t zetas_t[256];

  // sign * 2^shift * root^BitRev8(m) mod q, for a root of unity of order 512.
  function automatic zetas_t zetas(int q, int root, int shift, int sign);
    zetas_t by_reversed;
    longint power = ((longint'(q) + longint'(sign)) << shift) % longint'(q);
    for (int e = 0; e < 256; e++) begin
      by_reversed[{e[0], e[1], e[2], e[3], e[4], e[5], e[6], e[7]}] = coef_t'(power);
      power = power * longint'(root) % longint'(q);
    end
    return by_reversed;
  endfunction

  localparam int Root = 1753;  // FIPS 204, Appendix B
  localparam int FalconRoot = 2401;

  localparam zetas_t Zetas = zetas(Q, Root, MontgomeryShift, 1);
  localparam zetas_t MinusZetas = zetas(Q, Root, MontgomeryShift, -1);
  localparam zetas_t FalconZetas = zetas(FalconQ, FalconRoot, FalconMontgomeryShift, 1);
  localparam zetas_t FalconMinusZetas = zetas(FalconQ, FalconRoot, FalconMontgomeryShift, -1);

  // The transform of the polynomial 256 x, modulo FalconQ.
  function automatic zetas_t falcon_rotation();
    zetas_t plus = zetas(FalconQ, FalconRoot, 8, 1), minus = zetas(FalconQ, FalconRoot, 8, -1);
    zetas_t points;
    for (int m = 0; m < 256; m++) points[m] = m % 2 == 0 ? plus[128+m/2] : minus[128+m/2];
    return points;
  endfunction

  localparam zetas_t FalconRotation = falcon_rotation();

endpackage
