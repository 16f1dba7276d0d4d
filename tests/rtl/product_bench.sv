// Both kinds of multiplier and both reductions, on extreme and random coefficients.
module product_bench;
  import signet_pkg::*;
  import signet_arith_pkg::*;

  localparam longint Modulus = longint'(Q);
  localparam int Extremes[12] = '{
      0, 1, 21, 63, 255, 256, 8191, 8192, 2 ** 22, Q - 21, Q - 2, Q - 1
  };

  logic clk = 0;
  coef_t a, b, c, addend, reduced, accumulated;
  product_t product[1:2];

  for (genvar dsps = 1; dsps <= 2; dsps++) begin : g_multiplier
    signet_multiplier #(
        .Dsps(dsps)
    ) u_multiplier (
        .clk_i    (clk),
        .clear_i  (1'b0),
        .a_i      (a),
        .b_i      (b),
        .c_i      (c),
        .product_o(product[dsps])
    );
  end

  signet_montgomery u_montgomery (
      .clk_i    (clk),
      .product_i(product[2]),
      .result_o (reduced)
  );

  signet_accumulate u_accumulate (
      .clk_i    (clk),
      .product_i(product[2]),
      .addend_i (addend),
      .result_o (accumulated)
  );

  task automatic check(int x, int y, int z, int w);
    longint exact = longint'(x) * longint'(y) + longint'(z);
    {a, b, c, addend} = {coef_t'(x), coef_t'(y), coef_t'(z), coef_t'(w)};
    repeat (2 * (MultiplierCycles + AccumulateCycles)) #1 clk = !clk;
    if (longint'(product[1]) != exact || longint'(product[2]) != exact ||
        int'(reduced) >= Q || (longint'(reduced) << MontgomeryShift) % Modulus != exact % Modulus ||
        int'(accumulated) >= Q ||
        256 * longint'(accumulated) % Modulus != (exact + 256 * longint'(w)) % Modulus)
      $fatal(1, "%0d * %0d + %0d, with %0d", x, y, z, w);
  endtask

  function automatic int any();
    return int'($urandom_range(Q - 1));
  endfunction

  initial begin
    foreach (Extremes[i])
      foreach (Extremes[j])
        foreach (Extremes[k])
          foreach (Extremes[l]) check(Extremes[i], Extremes[j], Extremes[k], Extremes[l]);
    repeat (300_000) check(any(), any(), any(), any());
    $display("all right");
    $finish;
  end

endmodule
