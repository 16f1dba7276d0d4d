// The SoC's own registers: the UART, a cycle counter with a periodic interrupt, and the LEDs.
module signet_system
  import signet_pkg::*;
  import signet_soc_pkg::*;
#(
    parameter int ClockHz = 100_000_000
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic           valid_i,
    input  access_t        access_i,
    output logic           ack_o,
    output logic    [31:0] rdata_o,
    output logic           tick_o,

    input  logic [3:0] baud_i,  // asynchronous
    input  logic       rx_i,
    output logic       tx_o,
    output logic [3:0] leds_o
);

  if (ClockHz < Baud[0] * MinBitCycles) begin : g_slow_clock
    $error("ClockHz is too low for the UART's first rate");
  end

  (* ASYNC_REG = "TRUE" *) logic [3:0] baud_meta_q, baud_q;
  phase_t steps[16], step_q;

  for (genvar i = 0; i < 16; i++) begin : g_steps
    assign steps[i] = phase_step(i, ClockHz);
  end

  always_ff @(posedge clk_i) {step_q, baud_q, baud_meta_q} <= {steps[baud_q], baud_meta_q, baud_i};

  register_e selected;
  logic offered, sends, accepted, arrived, received, tx_ready, tx_idle;
  logic unused_room, unused_fault, unused_access;
  logic [7:0] arrived_byte, received_byte;
  logic [31:0] cycles_q;

  assign selected = register_e'(access_i.word[2:0]);
  assign offered = valid_i && !ack_o;
  assign sends = offered && access_i.write && selected == RegUartData;
  assign accepted = offered && (tx_ready || !sends);
  assign unused_access = ^access_i;

  signet_uart_rx u_rx (
      .*,
      .step_i (step_q),
      .valid_o(arrived),
      .data_o (arrived_byte)
  );

  // Holds bytes during an interrupt or a cache miss. Every request is longer than this queue, so
  // the next one overwrites any secret that is left in it.
  signet_fifo #(
      .Width   (8),
      .AddrBits(3)
  ) u_received (
      .clk_i,
      .wipe_i (wipe_t'{clear: !rst_ni, default: '0}),
      .valid_i(arrived),
      .ready_o(unused_room),
      .data_i (arrived_byte),
      .valid_o(received),
      .ready_i(offered && !access_i.write && selected == RegUartData),
      .data_o (received_byte),
      .fault_o(unused_fault)
  );

  signet_uart_tx u_tx (
      .*,
      .step_i (step_q),
      .valid_i(sends),
      .ready_o(tx_ready),
      .data_i (access_i.data[7:0]),
      .idle_o (tx_idle)
  );

  always_ff @(posedge clk_i) begin
    ack_o <= accepted;
    cycles_q <= cycles_q + 1;
    if (offered) begin
      case (selected)
        RegUartData: rdata_o <= received ? 32'(received_byte) : '1;
        RegUartIdle: rdata_o <= 32'(tx_idle);
        RegCycles: rdata_o <= cycles_q;
        RegLeds: rdata_o <= 32'(leds_o);
        default: rdata_o <= '0;
      endcase
    end
    if (offered && access_i.write && selected == RegLeds) leds_o <= access_i.data[3:0];
    if (offered && access_i.write && selected == RegTick) tick_o <= 1'b0;
    if (&cycles_q[TickBits-1:0]) tick_o <= 1'b1;
    if (!rst_ni) {ack_o, tick_o, leds_o, cycles_q} <= '0;
  end

endmodule
