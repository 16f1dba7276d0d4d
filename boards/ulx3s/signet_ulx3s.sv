// The SoC on Radiona's ULX3S. Simulated, and not yet run on a board.
module signet_ulx3s #(
    parameter Firmware = "server.hex",
    // The PLL's settings, which `signet soc export --mhz` chooses
    parameter int InputDivide = 1,
    parameter int Multiply = 24,
    parameter int OutputDivide = 10
) (
    input  logic       clk_i,        // 25 MHz
    input  logic       reset_i,      // the button F1
    input  logic [3:0] switches_i,   // the baud rate
    input  logic       rx_i,
    output logic       tx_o,
    output logic [3:0] leds_o,
    output logic       wifi_gpio0_o
);

  localparam int OscillatorHz = 25_000_000;
  localparam int ClockHz = signet_soc_pkg::pll_hz(OscillatorHz, InputDivide, Multiply, OutputDivide);

  logic clk, feedback, locked, rst_n;

  // Keeps the board's ESP32 from resetting the FPGA.
  assign wifi_gpio0_o = 1'b1;

  // One output closes the loop and another is the clock, so that their dividers are independent.
  // The attributes set the loop filter, with the values that Project Trellis's ecppll uses.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV    (InputDivide),
      .FEEDBK_PATH ("CLKOP"),
      .CLKFB_DIV   (1),
      .CLKOP_ENABLE("ENABLED"),
      .CLKOP_DIV   (Multiply),
      .CLKOP_CPHASE(Multiply - 1),
      .CLKOS_ENABLE("ENABLED"),
      .CLKOS_DIV   (OutputDivide),
      .CLKOS_CPHASE(OutputDivide - 1)
  ) u_pll (
      .CLKI (clk_i),
      .CLKFB(feedback),
      .RST  (1'b0),
      .STDBY(1'b0),
      .CLKOP(feedback),
      .CLKOS(clk),
      .LOCK (locked)
  );

  signet_board_reset u_reset (
      .clk_i   (clk),
      .locked_i(locked),
      .button_i(reset_i),
      .rst_no  (rst_n)
  );

  signet_soc #(
      .Firmware(Firmware),
      .ClockHz (ClockHz)
  ) u_soc (
      .clk_i (clk),
      .rst_ni(rst_n),
      .baud_i(switches_i),
      .rx_i,
      .tx_o,
      .leds_o
  );

endmodule
