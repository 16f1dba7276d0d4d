// Every kind of multiplier and reduction, for both moduli, on extreme and random coefficients.
module product_bench;
  import signet_pkg::*;
  import signet_arith_pkg::*;

  localparam schemes_t Both = '{ml_dsa: 1, falcon: 1}, FalconOnly = '{ml_dsa: 0, falcon: 1};

  // The last two have Falcon's modulus alone.
  localparam int Kinds = 4;
  localparam int Dsps[Kinds] = '{1, 2, 0, 1};

  // Those below zero count from the modulus.
  localparam int Extremes[13] = '{0, 1, 21, 63, 255, 256, 4095, 4096, 8191, 8192, -21, -2, -1};

  logic clk = 0, falcon;
  coef_t a, b, c, addend, reduced[Kinds], accumulated[Kinds];
  product_t product[Kinds];

  for (genvar kind = 0; kind < Kinds; kind++) begin : g_kind
    localparam schemes_t Schemes = kind < 2 ? Both : FalconOnly;
    localparam int Bits = residue_bits(Schemes);
    logic [Bits-1:0] own_reduced, own_accumulated;

    assign {reduced[kind], accumulated[kind]} = {coef_t'(own_reduced), coef_t'(own_accumulated)};

    signet_multiplier #(
        .Schemes(Schemes),
        .Dsps   (Dsps[kind])
    ) u_multiplier (
        .clk_i    (clk),
        .clear_i  (1'b0),
        .a_i      (Bits'(a)),
        .b_i      (Bits'(b)),
        .c_i      (Bits'(c)),
        .product_o(product[kind])
    );

    signet_montgomery #(
        .Schemes(Schemes)
    ) u_montgomery (
        .clk_i    (clk),
        .falcon_i (falcon),
        .product_i(product[kind]),
        .result_o (own_reduced)
    );

    signet_accumulate #(
        .Schemes(Schemes)
    ) u_accumulate (
        .clk_i    (clk),
        .falcon_i (falcon),
        .product_i(product[kind]),
        .addend_i (Bits'(addend)),
        .result_o (own_accumulated)
    );
  end

  task automatic check(int x, int y, int z, int w);
    longint q = longint'(modulus_of(falcon));
    int shift = falcon ? FalconMontgomeryShift : MontgomeryShift;
    longint exact;
    {a, b} = {coef_t'((longint'(x) + q) % q), coef_t'((longint'(y) + q) % q)};
    {c, addend} = {falcon ? '0 : coef_t'((longint'(z) + q) % q), coef_t'((longint'(w) + q) % q)};
    exact = longint'(a) * longint'(b) + longint'(c);
    repeat (2 * (MultiplierCycles + AccumulateCycles)) #1 clk = !clk;
    for (int kind = 0; kind < (falcon ? Kinds : 2); kind++) begin
      if (longint'(product[kind]) != exact || longint'(reduced[kind]) >= q ||
          (longint'(reduced[kind]) << shift) % q != exact % q || longint'(accumulated[kind]) >= q ||
          256 * longint'(accumulated[kind]) % q != (exact + 256 * longint'(addend)) % q)
        $fatal(1, "kind %0d: %0d * %0d + %0d, with %0d, modulo %0d", kind, a, b, c, addend, q);
    end
  endtask

  function automatic int any();
    return int'($urandom_range(Q - 1));
  endfunction

  initial begin
    for (int scheme = 0; scheme < 2; scheme++) begin
      falcon = scheme == 1;
      foreach (Extremes[i])
        foreach (Extremes[j])
          foreach (Extremes[k])
            foreach (Extremes[l]) check(Extremes[i], Extremes[j], Extremes[k], Extremes[l]);
      repeat (150_000) check(any(), any(), any(), any());
    end
    for (int value = 0; value < 2 ** 20; value++) begin
      automatic int folded = int'(falcon_fold(20'(value)));
      if (folded <= -FalconQ || folded >= FalconQ || (value - folded) % FalconQ != 0)
        $fatal(1, "%0d is folded to %0d", value, folded);
    end
    $display("all right");
    $finish;
  end

endmodule
