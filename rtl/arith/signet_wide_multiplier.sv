// Computes a * b + c for ML-DSA's coefficients, one result a cycle, with a latency of four.
//
// A DSP block multiplies 24 by 17 bits, so b is split explicitly, in a way that lets the blocks use
// all their pipeline registers. The low part takes a second block, or about 90 LUTs.
module signet_wide_multiplier
  import signet_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter int Dsps = 2
) (
    input  logic     clk_i,
    input  logic     clear_i,
    input  coef_t    a_i,
    input  coef_t    b_i,
    input  coef_t    c_i,
    output product_t product_o
);

  localparam int LowBits = Dsps == 2 ? 13 : 6;
  localparam int HighBits = CoefBits - LowBits;

  coef_t a_q, a_late_q, b_q, c_q, c_late_q;
  logic [HighBits-1:0] b_late_q;
  logic signed [CoefBits+LowBits:0] low_q;
  logic [CoefBits+HighBits-1:0] high, upper_q;
  logic [LowBits-1:0] lower_q;

  if (Dsps == 2) begin : g_dsp
    logic [CoefBits+LowBits-1:0] early;

    signet_dsp_product #(
        .Bits(LowBits)
    ) u_low (
        .clk_i,
        .a_i      (a_q),
        .b_i      (b_q[LowBits-1:0]),
        .product_o(early)
    );

    always_ff @(posedge clk_i) begin
      b_q   <= b_i;
      low_q <= {1'b0, early + $bits(early)'(c_late_q)};
    end
  end else begin : g_luts
    // Adding 110 in base 4 recodes the second and third digits to the range -1 to 2, each stored
    // plus 1, so that no row needs 3a. A digit of -1 gives ~a, and the missing 1 enters as a carry.
    typedef logic signed [CoefBits+1:0] row_t;
    typedef logic signed [CoefBits+2:0] sum_t;

    function automatic sum_t add_row(sum_t sum, coef_t a, logic [1:0] digit);
      row_t row = digit == 2'd0 ? ~row_t'(a) : digit == 2'd1 ? '0 : row_t'(a) << digit[0];
      logic [$bits(sum_t):0] carried = {sum, 1'b1} + {sum_t'(row), digit == 2'd0};
      logic unused_carry = carried[0];
      return carried[$bits(sum_t):1];
    endfunction

    logic [CoefBits+1:0] first;
    logic [1:0] digit_q, first_q;
    sum_t early_q;

    // The first digit is not recoded, so its row is a plain product.
    assign first[0] = b_q[0] && a_q[0];
    assign first[CoefBits+1:1] = {1'b0, b_q[0] ? a_q >> 1 : '0} + {1'b0, b_q[1] ? a_q : '0};

    always_ff @(posedge clk_i) begin
      b_q <= b_i + coef_t'(20);
      {digit_q, first_q} <= {b_q[5:4], first[1:0]};
      early_q <= add_row(sum_t'(first[CoefBits+1:2]), a_q, b_q[3:2]);
      low_q <= {add_row(early_q >>> 2, a_late_q, digit_q), early_q[1:0], first_q} +
          $bits(low_q)'(c_late_q);
    end
  end

  signet_dsp_product #(
      .Bits(HighBits)
  ) u_high (
      .clk_i,
      .a_i      (a_late_q),
      .b_i      (b_late_q),
      .product_o(high)
  );

  always_ff @(posedge clk_i) begin
    {a_q, c_q, c_late_q} <= {a_i, c_i, c_q};
    {a_late_q, b_late_q} <= {a_q, b_q[CoefBits-1:LowBits]};
    upper_q <= high + $bits(upper_q)'(low_q >>> LowBits);
    lower_q <= clear_i ? '0 : low_q[LowBits-1:0];  // a shift-register LUT would be too slow here
  end

  assign product_o = {upper_q, lower_q};

endmodule
