// Compares Boolean shares of a half-byte with a limit, and can reduce it modulo 5, as sampling and
// decoding s1 and s2 need. Only the comparison is opened. It takes an input every cycle, with a
// latency of BoundedCycles. The limit and reduces_i must be steady meanwhile.
module signet_masked_bounded
  import signet_masking_pkg::*;
(
    input  logic                 clk_i,
    input  logic [2*(3*4+3)-1:0] random_i,
    input  logic [          3:0] largest_i,
    input  logic                 reduces_i,  // only of a half-byte below 15
    input  logic                 opens_i,  // for this half-byte; too_large_o is low otherwise
    input  logic [     1:0][3:0] nibble_i,
    output logic [     1:0][3:0] nibble_o,
    output logic                 too_large_o
);

  localparam int Limit = 0, Five = 1, Ten = 2;
  localparam int Compared = adder_cycles(4);

  // A half-byte is above n if adding the complement of n gives a carry.
  logic [2:0][3:0] complements;
  logic [2:0][1:0] above;

  assign complements = ~{reduces_i ? {4'd9, 4'd4} : {4'd15, 4'd15}, largest_i};

  for (genvar n = 0; n < 3; n++) begin : g_comparison
    logic [1:0][4:0] sum;
    logic unused_sum;

    signet_masked_adder #(4) u_adder (
        .clk_i,
        .random_i(random_i[8*n+:8]),
        .a_i     (nibble_i),
        .b_i     ({4'd0, complements[n]}),
        .sum_o   (sum)
    );

    assign above[n] = {sum[1][4], sum[0][4]};
    assign unused_sum = ^sum;
  end

  logic opens;
  logic [1:0] verdict;

  signet_delay #(1, Compared) u_opens (.clk_i, .clear_i(1'b0), .data_i(opens_i), .data_o(opens));
  signet_opening u_verdict (
      .clk_i, .opens_i({2{opens}}), .shares_i(above[Limit]), .shares_o(verdict));
  signet_delay #(1, BoundedCycles - Compared - 1) u_too_large (
      .clk_i, .clear_i(1'b0), .data_i(^verdict), .data_o(too_large_o));

  // Modulo 8, taking off 5 or 10 is adding 3 or 6. That addend is linear in the two comparisons.
  logic [1:0][3:0] nibble, reduced;
  logic [1:0][2:0] addend;
  logic [1:0] top;

  signet_delay #(8, Compared) u_nibble (.clk_i, .clear_i(1'b0), .data_i(nibble_i), .data_o(nibble));

  signet_masked_adder #(3) u_reduce (
      .clk_i,
      .random_i(random_i[29:24]),
      .a_i     ({nibble[1][2:0], nibble[0][2:0]}),
      .b_i     (addend),
      .sum_o   (reduced)
  );

  signet_delay #(2, BoundedCycles - Compared) u_top (
      .clk_i, .clear_i(reduces_i), .data_i({nibble[1][3], nibble[0][3]}), .data_o(top));

  for (genvar s = 0; s < 2; s++) begin : g_side
    assign addend[s] = {above[Ten][s], above[Five][s], above[Five][s] ^ above[Ten][s]};
    assign nibble_o[s] = {top[s], reduced[s][2:0]};
  end

  logic unused_carry;
  assign unused_carry = reduced[1][3] ^ reduced[0][3];

endmodule
