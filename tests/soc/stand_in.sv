// Takes the SoC's place under a board's top level, so that the tools end in seconds.
module signet_soc #(
    parameter Firmware = "",
    parameter int ClockHz = 0
) (
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic [3:0] baud_i,
    input  logic       rx_i,
    output logic       tx_o,
    output logic [3:0] leds_o
);

  logic [63:0] count_q;

  VexRiscv u_cpu (.*, .step_i({baud_i, rx_i}));

  assign {tx_o, leds_o} = count_q[63-:5];

endmodule

// Its carries are fast enough for 60 MHz, and too slow for 400.
module VexRiscv (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic [ 4:0] step_i,
    output logic [63:0] count_q
);

  always_ff @(posedge clk_i) count_q <= rst_ni ? count_q + 64'(step_i) : '0;

endmodule
