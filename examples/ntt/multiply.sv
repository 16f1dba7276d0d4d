// Multiplies two polynomials modulo 7,681 and x^256 + 1 on the flexible NTT core, and checks the
// product against schoolbook multiplication. Its argument +twiddles=FILE names the output of
//
//   signet ntt constants --modulus 7681 --out twiddles.hex
module multiply;
  import signet_flex_ntt_pkg::*;

  localparam int Butterflies = 4, Width = 13, N = 256, Q = 7681;
  localparam int Rows = N / Butterflies;

  typedef logic [Width-1:0] polynomial_t[N];

  logic clk = 0, rst_n = 0, start = 0, write = 0, polynomial, busy, done, error;
  flex_op_e op;
  flex_memory_e memory;
  logic [$clog2(Rows)-1:0] row;
  logic [Butterflies-1:0][Width-1:0] wdata, rdata;

  signet_flex_ntt #(
      .Butterflies(Butterflies),
      .Width      (Width),
      .MaxDegree  (N)
  ) u_ntt (
      .clk_i       (clk),
      .rst_ni      (rst_n),
      .erase_i     (1'b0),
      .start_i     (start),
      .op_i        (op),
      .polynomial_i(polynomial),
      .log_degree_i(4'($clog2(N))),
      .incomplete_i(1'b0),
      .modulus_i   (Width'(Q)),
      .busy_o      (busy),
      .done_o      (done),
      .error_o     (error),
      .write_i     (write),
      .memory_i    (memory),
      .row_i       (row),
      .wdata_i     (wdata),
      .rdata_o     (rdata)
  );

  task automatic tick();
    repeat (2) #5 clk = !clk;
    #1;
  endtask

  task automatic load(flex_memory_e target, polynomial_t values);
    for (int r = 0; r < Rows; r++) begin
      {write, row} = {1'b1, $bits(row)'(r)};
      memory = target;
      for (int lane = 0; lane < Butterflies; lane++) wdata[lane] = values[r*Butterflies+lane];
      tick();
    end
    write = 0;
  endtask

  task automatic run(flex_op_e operation, flex_memory_e target);
    op = operation;
    {start, polynomial} = {1'b1, target == FlexPolynomialB};
    tick();
    start = 0;
    while (busy) tick();
    if (!done || error) $fatal(1, "the core refused %s", operation.name());
  endtask

  polynomial_t twiddles, a, b;
  int expected[N];
  string file;

  initial begin
    if (!$value$plusargs("twiddles=%s", file)) $fatal(1, "+twiddles=FILE is missing");
    $readmemh(file, twiddles);
    foreach (a[i]) {a[i], b[i]} = {Width'($urandom % Q), Width'($urandom % Q)};
    expected = '{default: 0};
    foreach (a[i]) begin
      foreach (b[j]) begin
        automatic int factor = i + j < N ? int'(b[j]) : Q - int'(b[j]);
        expected[(i+j)%N] = (expected[(i+j)%N] + int'(a[i]) * factor) % Q;
      end
    end

    tick();
    rst_n = 1;
    load(FlexTwiddles, twiddles);
    load(FlexPolynomialA, a);
    load(FlexPolynomialB, b);
    run(FlexForward, FlexPolynomialA);
    run(FlexForward, FlexPolynomialB);
    run(FlexPointwise, FlexPolynomialA);
    run(FlexInverse, FlexPolynomialA);

    memory = FlexPolynomialA;
    for (int r = 0; r < Rows; r++) begin
      row = $bits(row)'(r);
      repeat (3) tick();
      for (int lane = 0; lane < Butterflies; lane++)
        if (int'(rdata[lane]) != expected[r*Butterflies+lane]) $fatal(1, "row %0d is wrong", r);
    end
    $display("The product is right.");
    $finish;
  end

endmodule
