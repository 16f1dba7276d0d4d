// Adds two numbers in Boolean shares. It takes an input every cycle, and the carry moves on by one
// bit a cycle, so its latency is adder_cycles(Bits). Synthesis drops the bits that a stage no longer
// needs, and turns the rest into shift registers.
module signet_masked_adder #(
    parameter int Bits = 4
) (
    input  logic                 clk_i,
    input  logic [Bits-1:0][1:0] random_i,
    input  logic [1:0][Bits-1:0] a_i,
    input  logic [1:0][Bits-1:0] b_i,
    output logic [1:0][  Bits:0] sum_o
);

  for (genvar n = 0; n < Bits; n++) begin : g_bit
    logic [1:0][Bits-1:0] a, b, lower_sum, sum_q;
    logic [1:0] a_bit, half_sum, carry_in, carry;

    if (n == 0) begin : g_first
      assign {a, b} = {a_i, b_i};
      assign {lower_sum, carry_in} = '0;
    end else begin : g_later
      always_ff @(posedge clk_i) {a, b} <= {g_bit[n-1].a, g_bit[n-1].b};
      assign {lower_sum, carry_in} = {g_bit[n-1].sum_q, g_bit[n-1].carry};
    end

    assign a_bit = {a[1][n], a[0][n]};
    assign half_sum = a_bit ^ {b[1][n], b[0][n]};

    signet_masked_and u_majority (
        .clk_i,
        .random_i(random_i[n]),
        .x_i     (half_sum),
        .y_i     (a_bit ^ carry_in),
        .w_i     (a_bit),
        .z_o     (carry)
    );

    always_ff @(posedge clk_i)
      for (int s = 0; s < 2; s++) sum_q[s] <= lower_sum[s] | Bits'(half_sum[s] != carry_in[s]) << n;

    logic unused_bits;
    assign unused_bits = ^{a, b};
  end

  always_ff @(posedge clk_i)
    for (int s = 0; s < 2; s++) sum_o[s] <= {g_bit[Bits-1].carry[s], g_bit[Bits-1].sum_q[s]};

endmodule
