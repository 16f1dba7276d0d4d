// Stand-ins for Xilinx's cells. To synthesis they are black boxes.
//
// A simulation has one clock, of SIGNET_SIMULATED_HZ, which the PLL passes on. It refuses settings
// that would make another.

/* verilator lint_off DECLFILENAME */
(* blackbox *)
module PLLE2_BASE #(
    parameter int CLKIN1_PERIOD  = 0,
    parameter int DIVCLK_DIVIDE  = 1,
    parameter int CLKFBOUT_MULT  = 5,
    parameter int CLKOUT0_DIVIDE = 1
) (
    input logic CLKIN1, CLKFBIN, RST, PWRDWN,
    output logic CLKFBOUT, CLKOUT0, CLKOUT1, CLKOUT2, CLKOUT3, CLKOUT4, CLKOUT5, LOCKED
);

`ifdef SIGNET_SIMULATED_HZ
  localparam real VcoHz = 1e9 / CLKIN1_PERIOD / DIVCLK_DIVIDE * CLKFBOUT_MULT;

  if ((VcoHz / CLKOUT0_DIVIDE - `SIGNET_SIMULATED_HZ) ** 2 > 1) begin : g_wrong_clock
    $error("the PLL's settings do not make the simulated clock");
  end

  logic [7:0] settling_q;

  always_ff @(posedge CLKFBIN) settling_q <= RST || PWRDWN ? '0 : settling_q + 8'(!LOCKED);

  assign LOCKED = &settling_q;
  assign CLKFBOUT = CLKIN1;
  assign CLKOUT0 = CLKIN1;
  assign {CLKOUT1, CLKOUT2, CLKOUT3, CLKOUT4, CLKOUT5} = '0;
`endif

endmodule

(* blackbox *)
module BUFG (
    input  logic I,
    output logic O
);

  assign O = I;

endmodule
/* verilator lint_on DECLFILENAME */
