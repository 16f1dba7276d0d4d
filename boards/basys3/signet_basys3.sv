// The SoC on Digilent's Basys 3. Simulated, and not yet run on a board.
module signet_basys3 #(
    parameter Firmware = "server.hex",
    // The PLL's settings, which `signet soc export --mhz` chooses
    parameter int InputDivide = 1,
    parameter int Multiply = 12,
    parameter int OutputDivide = 12,
    // With these, the SoC's default engine fits this board
    parameter int MatrixCores = 0,
    parameter int Overlap = 0
) (
    input  logic       clk_i,       // 100 MHz
    input  logic       reset_i,     // the centre button
    input  logic [3:0] switches_i,  // the baud rate
    input  logic       rx_i,
    output logic       tx_o,
    output logic [3:0] leds_o
);

  localparam int OscillatorHz = 100_000_000;
  localparam int ClockHz = signet_soc_pkg::pll_hz(OscillatorHz, InputDivide, Multiply, OutputDivide);

  logic clk, locked, rst_n;

  if (ClockHz == OscillatorHz) begin : g_oscillator
    assign clk = clk_i;
    assign locked = 1'b1;
  end else begin : g_pll
    logic feedback, unbuffered;

    /* verilator lint_off PINCONNECTEMPTY */
    PLLE2_BASE #(
        .CLKIN1_PERIOD (1_000_000_000 / OscillatorHz),  // whole ns, because Yosys takes no real
        .DIVCLK_DIVIDE (InputDivide),
        .CLKFBOUT_MULT (Multiply),
        .CLKOUT0_DIVIDE(OutputDivide)
    ) u_pll (
        .CLKIN1  (clk_i),
        .CLKFBIN (feedback),
        .RST     (1'b0),
        .PWRDWN  (1'b0),
        .CLKFBOUT(feedback),
        .CLKOUT0 (unbuffered),
        .CLKOUT1 (),
        .CLKOUT2 (),
        .CLKOUT3 (),
        .CLKOUT4 (),
        .CLKOUT5 (),
        .LOCKED  (locked)
    );
    /* verilator lint_on PINCONNECTEMPTY */

    BUFG u_buffer (
        .I(unbuffered),
        .O(clk)
    );
  end

  signet_board_reset u_reset (
      .clk_i   (clk),
      .locked_i(locked),
      .button_i(reset_i),
      .rst_no  (rst_n)
  );

  signet_soc #(
      .Firmware   (Firmware),
      .ClockHz    (ClockHz),
      .MatrixCores(MatrixCores),
      .Overlap    (Overlap)
  ) u_soc (
      .clk_i (clk),
      .rst_ni(rst_n),
      .baud_i(switches_i),
      .rx_i,
      .tx_o,
      .leds_o
  );

endmodule
