// Opens the high part of a shared coefficient, or whether it lies outside an interval, and nothing
// else. It takes an input every cycle, with a latency of round_cycles(Bits).
//
// Both need to know whether a residue u of side 0 and a residue v of side 1 add up to the modulus or
// more. That is the last carry of a masked addition, and spares a conversion to Boolean shares.
// - The high part is the sum of both quotients and that carry (Coron et al., TCHES 2023).
// - u + v lies below `width` if exactly one or all three of these hold: u and v carry, u - width and
//   v carry, and u is below `width`. Either carry alone would leak.
module signet_masked_round
  import signet_masking_pkg::*;
#(
    parameter int Modulus = signet_pkg::Q,
    parameter int HighBits = 6,
    localparam int Bits = $clog2(Modulus),
    localparam type residue_t = logic [Bits-1:0],
    localparam type high_t = logic [HighBits-1:0]
) (
    input  logic                       clk_i,
    input  logic                       clear_i,  // nothing more is opened
    input  logic     [1:0][2*Bits-1:0] random_i,
    input  high_t                      residue_i,  // uniform below highs_i
    input  high_t                      highs_i,  // how many high parts there are; steady
    input  logic                       decomposes_i,
    input  logic                       checks_i,
    input  residue_t                   width_i,
    input  high_t    [1:0]             quotient_i,
    input  residue_t [1:0]             remainder_i,
    output high_t                      high_o,
    output logic                       outside_o
);

  localparam int Carried = DifferenceCycles + adder_cycles(Bits);
  localparam int Summed = Carried + BitCycles + DifferenceCycles;

  residue_t [1:0] u;
  residue_t v;
  logic [1:0][1:0] carries;

  signet_delay #(Bits, DifferenceCycles) u_u (
      .clk_i, .clear_i(1'b0), .data_i(remainder_i[0]), .data_o(u[0]));
  signet_difference #(Bits) u_shifted (
      .clk_i,
      .modulus_i   (residue_t'(Modulus)),
      .a_i         (remainder_i[0]),
      .b_i         (width_i),
      .difference_o(u[1])
  );
  signet_delay #(Bits, DifferenceCycles) u_v (
      .clk_i, .clear_i(1'b0), .data_i(remainder_i[1] - residue_t'(Modulus)), .data_o(v));

  for (genvar n = 0; n < 2; n++) begin : g_wrap
    logic [1:0][Bits:0] sum;
    logic unused_sum;

    signet_masked_adder #(Bits) u_adder (
        .clk_i,
        .random_i(random_i[n]),
        .a_i     ({residue_t'(0), u[n]}),
        .b_i     ({v, residue_t'(0)}),
        .sum_o   (sum)
    );

    assign carries[n] = {sum[1][Bits], sum[0][Bits]};
    assign unused_sum = ^sum;
  end

  // ---- The interval.

  logic not_below, checks;
  logic [1:0] outside;

  signet_delay #(1, Carried) u_not_below (
      .clk_i, .clear_i(1'b0), .data_i(remainder_i[0] >= width_i), .data_o(not_below));
  signet_delay #(1, Carried) u_checks (.clk_i, .clear_i, .data_i(checks_i), .data_o(checks));
  signet_opening u_outside (
      .clk_i,
      .opens_i ({2{checks}}),
      .shares_i(carries[0] ^ carries[1] ^ {1'b0, not_below}),
      .shares_o(outside)
  );
  signet_delay #(1, round_cycles(Bits) - Carried - 1) u_verdict (
      .clk_i, .clear_i(1'b0), .data_i(^outside), .data_o(outside_o));

  // ---- The high part.

  high_t [1:0] quotient, minus_carry, high, opened;
  logic [HighBits:0] total_q;
  logic decomposes;

  signet_masked_bit #(HighBits) u_carry (
      .clk_i,
      .modulus_i(highs_i),
      .weight_i (highs_i - 1'b1),
      .random_i (residue_i),
      .bit_i    (carries[0]),
      .shares_o (minus_carry)
  );

  for (genvar s = 0; s < 2; s++) begin : g_side
    signet_delay #(HighBits, Carried + BitCycles) u_quotient (
        .clk_i, .clear_i(1'b0), .data_i(quotient_i[s]), .data_o(quotient[s]));
    signet_difference #(HighBits) u_high (
        .clk_i,
        .modulus_i   (highs_i),
        .a_i         (quotient[s]),
        .b_i         (minus_carry[s]),
        .difference_o(high[s])
    );
  end

  signet_delay #(1, Summed) u_decomposes (
      .clk_i, .clear_i, .data_i(decomposes_i), .data_o(decomposes));
  signet_opening #(HighBits) u_opening (
      .clk_i, .opens_i({2{decomposes}}), .shares_i(high), .shares_o(opened));

  always_ff @(posedge clk_i) begin
    total_q <= {1'b0, opened[0]} + {1'b0, opened[1]};
    high_o  <= high_t'(total_q) - (total_q >= {1'b0, highs_i} ? highs_i : '0);
  end

endmodule
