// A stand-in for Lattice's PLL, as the ULX3S uses it. To synthesis it is a black box.
//
// A simulation has one clock, of SIGNET_SIMULATED_HZ, which the PLL passes on. It refuses settings
// that would make another.

/* verilator lint_off DECLFILENAME */
(* blackbox *)
module EHXPLLL #(
    parameter int CLKI_DIV = 1,
    parameter FEEDBK_PATH = "CLKOP",
    parameter int CLKFB_DIV = 1,
    parameter CLKOP_ENABLE = "ENABLED",
    parameter int CLKOP_DIV = 8,
    parameter CLKOS_ENABLE = "DISABLED",
    parameter int CLKOS_DIV = 8,
    /* verilator lint_off UNUSEDPARAM */
    parameter int CLKOP_CPHASE = 0,
    parameter int CLKOS_CPHASE = 0
    /* verilator lint_on UNUSEDPARAM */
) (
    input logic CLKI, CLKFB, RST, STDBY,
    output logic CLKOP, CLKOS, LOCK
);

`ifdef SIGNET_SIMULATED_HZ
  localparam real VcoHz = 25e6 / CLKI_DIV * CLKFB_DIV * CLKOP_DIV;
  localparam bit Runs =
      FEEDBK_PATH == "CLKOP" && CLKOP_ENABLE == "ENABLED" && CLKOS_ENABLE == "ENABLED";

  if (!Runs || (VcoHz / CLKOS_DIV - `SIGNET_SIMULATED_HZ) ** 2 > 1) begin : g_wrong_clock
    $error("the PLL's settings do not make the simulated clock");
  end

  logic [7:0] settling_q;

  always_ff @(posedge CLKFB) settling_q <= RST || STDBY ? '0 : settling_q + 8'(!LOCK);

  assign LOCK  = &settling_q;
  assign CLKOP = CLKI;
  assign CLKOS = CLKI;
`endif

endmodule
/* verilator lint_on DECLFILENAME */
