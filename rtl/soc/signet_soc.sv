// A system around the engine: a VexRiscv CPU, 64 KiB of RAM and a UART, on one clock.
// docs/soc.md is its manual.
module signet_soc
  import signet_soc_pkg::*;
#(
    parameter Firmware = "",  // a file for $readmemh
    // The engine's parameters. The defaults are `compact` with Falcon and the kernels.
    // generated: parameters (Falcon=1 Kernels=1)
    parameter int Lanes = 2,  // Coefficients that the polynomial units handle in a cycle
    parameter int NttStages = 4,  // Layers of the transform that run side by side
    parameter int MacMultipliers = 2,  // Products in a cycle; with 0, a butterfly makes them
    parameter int MatrixCores = 1,  // Keccak cores that only sample the matrix
    parameter int MaxDsps = 80,  // DSP blocks that the multipliers may take in place of LUTs
    parameter int Overlap = 1,  // How far the units run ahead of each other, on more memory
    parameter int KeyGen = 1,  // ML-DSA key generation
    parameter int Sign = 1,  // ML-DSA signing
    parameter int Verify = 1,  // ML-DSA verification
    parameter int Round3 = 1,  // Round-3.1 Dilithium beside ML-DSA
    parameter int Falcon = 1,  // Falcon verification
    parameter int Kernels = 1,  // Hashes and polynomial arithmetic as commands
    parameter int KeyCache = 0,  // Keys that stay loaded
    parameter int MaxAttempts = 821,  // Signing attempts before the engine gives up
    parameter int QTesla = 0,  // qTESLA, for research and comparison only
    parameter int ClockHz = 100000000,  // The rate of clk_i, from which the baud rates are made
    parameter int InPlace = 0,  // The hash unit's sponge has no registers for blocks
    parameter int Folded = 0,  // The hash unit's Keccak computes an eighth of a round at a time
    parameter int Serial = 0,  // The polynomial units take turns, on fewer RAMs and no queues
    parameter int LutSlots = 0,  // Banks of up to so many polynomials are LUTs, not block RAM
    parameter int Hashes = 0  // The hashes as commands, without the other kernels
    // end generated
) (
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic [3:0] baud_i,  // a row of signet_soc_pkg::Baud
    input  logic       rx_i,
    output logic       tx_o,
    output logic [3:0] leds_o
);

  logic fetch, fetch_ack, valid, tick, engine_irq;
  logic [29:0] fetch_word;
  access_t access;

  logic to_ram, to_system, to_engine, ram_ack, system_ack, engine_ack;
  logic [31:0] ram_data, system_data, engine_data;

  assign to_ram = !access.word[29];
  assign to_system = access.word[29:28] == 2'b10;
  assign to_engine = access.word[29:28] == 2'b11;

  /* verilator lint_off PINCONNECTEMPTY */
  VexRiscv u_cpu (
      .clk                   (clk_i),
      .reset                 (!rst_ni),
      .externalResetVector   (32'b0),
      .timerInterrupt        (tick),
      .softwareInterrupt     (1'b0),
      .externalInterruptArray(32'(engine_irq)),
      .iBusWishbone_CYC      (),
      .iBusWishbone_STB      (fetch),
      .iBusWishbone_ACK      (fetch_ack),
      .iBusWishbone_WE       (),
      .iBusWishbone_ADR      (fetch_word),
      .iBusWishbone_DAT_MISO (ram_data),
      .iBusWishbone_DAT_MOSI (),
      .iBusWishbone_SEL      (),
      .iBusWishbone_ERR      (1'b0),
      .iBusWishbone_CTI      (),
      .iBusWishbone_BTE      (),
      .dBusWishbone_CYC      (),
      .dBusWishbone_STB      (valid),
      .dBusWishbone_ACK      (ram_ack || system_ack || engine_ack),
      .dBusWishbone_WE       (access.write),
      .dBusWishbone_ADR      (access.word),
      .dBusWishbone_DAT_MISO (to_ram ? ram_data : to_system ? system_data : engine_data),
      .dBusWishbone_DAT_MOSI (access.data),
      .dBusWishbone_SEL      (access.strobes),
      .dBusWishbone_ERR      (1'b0),
      .dBusWishbone_CTI      (),
      .dBusWishbone_BTE      ()
  );

  signet_main_memory #(
      .Firmware(Firmware)
  ) u_ram (
      .*,
      .fetch_i     (fetch),
      .fetch_word_i(fetch_word),
      .fetch_ack_o (fetch_ack),
      .valid_i     (valid && to_ram),
      .access_i    (access),
      .ack_o       (ram_ack),
      .rdata_o     (ram_data)
  );

  signet_system #(
      .ClockHz(ClockHz)
  ) u_system (
      .*,
      .valid_i (valid && to_system),
      .access_i(access),
      .ack_o   (system_ack),
      .rdata_o (system_data),
      .tick_o  (tick)
  );

  logic s_axil_awvalid, s_axil_awready, s_axil_wvalid, s_axil_wready, s_axil_bvalid;
  logic s_axil_arvalid, s_axil_arready, s_axil_rvalid;

  signet_axil_bridge u_bridge (
      .*,
      .valid_i(valid && to_engine),
      .write_i(access.write),
      .ack_o  (engine_ack)
  );

  signet_axi #(
      // generated: passed parameters
      .Lanes(Lanes),
      .NttStages(NttStages),
      .MacMultipliers(MacMultipliers),
      .MatrixCores(MatrixCores),
      .MaxDsps(MaxDsps),
      .Overlap(Overlap),
      .KeyGen(KeyGen),
      .Sign(Sign),
      .Verify(Verify),
      .Round3(Round3),
      .Falcon(Falcon),
      .Kernels(Kernels),
      .KeyCache(KeyCache),
      .MaxAttempts(MaxAttempts),
      .QTesla(QTesla),
      .InPlace(InPlace),
      .Folded(Folded),
      .Serial(Serial),
      .LutSlots(LutSlots),
      .Hashes(Hashes)
      // end generated
  ) u_signet (
      .*,
      .irq_o         (engine_irq),
      .zeroize_i     (1'b0),
      .activity_o    (),
      .busy_o        (),
      .s_axil_awaddr ({access.word[9:0], 2'b00}),
      .s_axil_wdata  (access.data),
      .s_axil_wstrb  (access.strobes),
      .s_axil_bready (1'b1),
      .s_axil_bresp  (),
      .s_axil_araddr ({access.word[9:0], 2'b00}),
      .s_axil_rready (1'b1),
      .s_axil_rdata  (engine_data),
      .s_axil_rresp  (),
      .s_axis_tvalid (1'b0),
      .s_axis_tready (),
      .s_axis_tdata  ('0),
      .s_axis_tkeep  ('0),
      .s_axis_tlast  (1'b0),
      .m_axis_tvalid (),
      .m_axis_tready (1'b0),
      .m_axis_tdata  (),
      .m_axis_tkeep  (),
      .m_axis_tlast  (),
      .key_valid_i   (1'b0),
      .key_ready_o   (),
      .key_data_i    ('0),
      .key_index_i   ('0),
      .key_alg_i     ('0),
      .key_lock_i    (1'b0)
  );
  /* verilator lint_on PINCONNECTEMPTY */

`ifndef SYNTHESIS
  a_one_slave_answers : assert property (@(posedge clk_i) disable iff (!rst_ni)
      $onehot0({ram_ack, system_ack, engine_ack}));
`endif

endmodule
