// Every product of two residues of Falcon's modulus on the multiplier that is made of LUTs, and
// every product that the flexible core can reduce with the modulus 3329.
module product_sweep;
  import signet_pkg::*;
  import signet_arith_pkg::*;
  import signet_flex_ntt_pkg::*;

  localparam int Lanes = 16;  // a step of the simulator costs more than a lane does
  localparam int FlexQ = 3329, FlexBits = 12, FlexCycles = multiplier_cycles(FlexBits);
  localparam int FlexRadix = 2 ** (DigitBits * reduction_steps(FlexBits));

  logic falcon_clk = 0, flex_clk = 0;
  int a, step, x, flex_step;

  // Past the last residue, the lanes take it again.
  function automatic int operand(int lane, int at, int modulus);
    return smaller(Lanes * at + lane, modulus - 1);
  endfunction

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    product_t product;
    logic signed [FlexBits:0] reduced;

    signet_multiplier #(
        .Schemes('{ml_dsa: 0, falcon: 1}),
        .Dsps   (0)
    ) u_falcon (
        .clk_i    (falcon_clk),
        .clear_i  (1'b0),
        .a_i      (FalconBits'(a)),
        .b_i      (FalconBits'(operand(lane, step, FalconQ))),
        .c_i      ('0),
        .product_o(product)
    );

    signet_flex_multiplier #(
        .Width(FlexBits)
    ) u_flex (
        .clk_i    (flex_clk),
        .clear_i  (1'b0),
        .minus_k_i((FlexBits - DigitBits + 1)'(-(FlexQ >> DigitBits))),
        .x_i      ((FlexBits + 1)'(x)),
        .w_i      (FlexBits'(operand(lane, flex_step, FlexQ))),
        .result_o (reduced)
    );

    always @(posedge falcon_clk) begin
      automatic int b = operand(lane, step - MultiplierCycles, FalconQ);
      if (b >= 0 && product != product_t'(a) * product_t'(b)) $fatal(1, "%0d * %0d is wrong", a, b);
    end

    always @(posedge flex_clk) begin
      automatic int w = operand(lane, flex_step - FlexCycles, FlexQ), r = int'(reduced);
      if (w >= 0 && (r <= -FlexQ || r >= FlexQ || (r * FlexRadix - x * w) % FlexQ != 0))
        $fatal(1, "%0d * %0d is reduced to %0d", x, w, r);
    end
  end

  initial begin
    for (a = 0; a < FalconQ; a++)
      for (step = 0; step <= FalconQ / Lanes + MultiplierCycles; step++) begin
        #1 falcon_clk = 1;
        #1 falcon_clk = 0;
      end
    for (x = 0; x < 2 * FlexQ; x++)
      for (flex_step = 0; flex_step <= FlexQ / Lanes + FlexCycles; flex_step++) begin
        #1 flex_clk = 1;
        #1 flex_clk = 0;
      end
    $display("all right");
  end

endmodule
