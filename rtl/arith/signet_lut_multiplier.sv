// Multiplies signed operands of 13 to 16 bits in LUTs, one pair a cycle, with a latency of four.
//
// Radix-4 Booth digits, from -2 to 2, make each row of partial products cost one LUT per bit. Each
// half of b has a chain of four rows, and each pipeline stage adds two of them.
module signet_lut_multiplier #(
    parameter int Bits = 14
) (
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic signed [  Bits-1:0] a_i,
    input  logic signed [  Bits-1:0] b_i,
    output logic signed [2*Bits-1:0] product_o
);

  typedef logic signed [Bits-1:0] operand_t;
  typedef logic signed [Bits+1:0] sum_t;

  // A negative digit gives the row's complement, and the missing 1 comes in as a carry.
  function automatic sum_t add_row(sum_t sum, operand_t a, logic [2:0] digit);
    sum_t size = digit[1] != digit[0] ? sum_t'(a) : digit[2] != digit[1] ? sum_t'(a) << 1 : '0;
    logic negative = digit[2] && digit[1:0] != 2'b11;
    logic [$bits(sum_t):0] carried = {sum, 1'b1} + {negative ? ~size : size, negative};
    logic unused_carry = carried[0];
    return carried[$bits(sum_t):1];
  endfunction

  // Adds two rows. Later rows do not change the low four bits of the result.
  function automatic logic signed [Bits+3:0] add_rows(sum_t sum, operand_t a, logic [4:0] digits);
    sum_t first = add_row(sum, a, digits[2:0]);
    return {add_row(first >>> 2, a, digits[4:2]), first[1:0]};
  endfunction

  operand_t a_q, a_late_q;
  logic [16:0] b_q;
  logic signed [Bits+7:0] halves_q[2];

  for (genvar half = 0; half < 2; half++) begin : g_half
    logic signed [Bits+3:0] early_q;
    logic [4:0] digits_q;

    always_ff @(posedge clk_i) begin
      early_q <= add_rows('0, a_q, b_q[8*half+:5]);
      digits_q <= b_q[8*half+4+:5];
      halves_q[half] <= {add_rows(sum_t'(early_q >>> 4), a_late_q, digits_q), early_q[3:0]};
    end
  end

  always_ff @(posedge clk_i) begin
    {a_q, a_late_q, b_q} <= {a_i, a_q, 16'(b_i), 1'b0};
    // Without the clear, the low bits would come from a shift-register LUT, too slow for an adder.
    if (clear_i) product_o <= '0;
    else product_o <= $bits(product_o)'(halves_q[0]) + ($bits(product_o)'(halves_q[1]) << 8);
  end

endmodule
