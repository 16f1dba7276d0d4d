// A system around the engine: a VexRiscv CPU, RAM, a DMA and a UART, on one clock.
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
    parameter int Hashes = 0,  // The hashes as commands, without the other kernels
    parameter int RamKiB = 64,  // The size of the CPU's RAM
    parameter int Dma = 1,  // A DMA, which needs the CPU that has a data cache
    parameter int Masked = 0  // Every secret of ML-DSA is in two shares, against power analysis
    // end generated
) (
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic [3:0] baud_i,  // a row of signet_soc_pkg::Baud
    input  logic       rx_i,
    output logic       tx_o,
    output logic [3:0] leds_o
);

  if (RamKiB < 32 || RamKiB > 4096 || 2 ** $clog2(RamKiB) != RamKiB) begin : g_bad_ram
    $error("RamKiB must be a power of two from 32 to 4096");
  end

  localparam int RamAddrBits = $clog2(RamKiB * 256);

  logic fetch, fetch_ack, valid, tick, engine_irq;
  logic [29:0] fetch_word;
  access_t access;

  logic to_ram, to_system, to_dma, to_engine, ram_ack, system_ack, dma_ack, engine_ack;
  logic [31:0] ram_data, system_data, dma_data, engine_data, rdata;

  assign to_ram = !access.word[29];
  assign to_dma = Dma != 0 && access.word[29:27] == 3'b101;
  assign to_system = access.word[29:28] == 2'b10 && !to_dma;
  assign to_engine = access.word[29:28] == 2'b11;
  assign rdata = to_ram ? ram_data : to_engine ? engine_data : to_dma ? dma_data : system_data;

  logic dma_enable, send_valid, send_ready, send_last, receive_valid, receive_ready, receive_last;
  logic [3:0] dma_write;
  logic [RamAddrBits-1:0] dma_word;
  logic [31:0] to_dma_port, from_dma_port;
  logic [63:0] receive_data;
  logic [7:0] receive_keep;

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
      .dBusWishbone_ACK      (ram_ack || system_ack || dma_ack || engine_ack),
      .dBusWishbone_WE       (access.write),
      .dBusWishbone_ADR      (access.word),
      .dBusWishbone_DAT_MISO (rdata),
      .dBusWishbone_DAT_MOSI (access.data),
      .dBusWishbone_SEL      (access.strobes),
      .dBusWishbone_ERR      (1'b0),
      .dBusWishbone_CTI      (),
      .dBusWishbone_BTE      ()
  );

  signet_main_memory #(
      .Firmware   (Firmware),
      .RamAddrBits(RamAddrBits)
  ) u_ram (
      .*,
      .fetch_i     (fetch),
      .fetch_word_i(fetch_word),
      .fetch_ack_o (fetch_ack),
      .valid_i     (valid && to_ram),
      .access_i    (access),
      .ack_o       (ram_ack),
      .rdata_o     (ram_data),
      .dma_enable_i(dma_enable),
      .dma_write_i (dma_write),
      .dma_word_i  (dma_word),
      .dma_data_i  (to_dma_port),
      .dma_data_o  (from_dma_port)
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

  if (Dma != 0) begin : g_dma
    signet_dma #(
        .AddrBits(RamAddrBits)
    ) u_dma (
        .*,
        .valid_i        (valid && to_dma),
        .access_i       (access),
        .ack_o          (dma_ack),
        .rdata_o        (dma_data),
        .enable_o       (dma_enable),
        .write_o        (dma_write),
        .word_o         (dma_word),
        .data_o         (to_dma_port),
        .data_i         (from_dma_port),
        .send_valid_o   (send_valid),
        .send_ready_i   (send_ready),
        .send_last_o    (send_last),
        .receive_valid_i(receive_valid),
        .receive_ready_o(receive_ready),
        .receive_data_i (receive_data),
        .receive_keep_i (receive_keep),
        .receive_last_i (receive_last)
    );
  end else begin : g_no_dma
    logic unused_streams;
    assign unused_streams = ^{send_ready, receive_valid, receive_data, receive_keep, receive_last};
    assign {dma_ack, dma_data, dma_enable, dma_write, dma_word, to_dma_port} = '0;
    assign {send_valid, send_last, receive_ready} = '0;
  end

  // The CPU cannot handle an error response, so the driver reads the register ERROR instead.
  logic accepted, refused;

  assign engine_ack = accepted || refused;

  signet_wishbone #(
      .Streams(Dma),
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
      .Hashes(Hashes),
      .Masked(Masked)
      // end generated
  ) u_signet (
      .*,
      .irq_o        (engine_irq),
      .zeroize_i    (1'b0),
      .activity_o   (),
      .busy_o       (),
      .wb_cyc_i     (valid && to_engine),
      .wb_stb_i     (valid && to_engine),
      .wb_we_i      (access.write),
      .wb_adr_i     (access.word[9:0]),
      .wb_sel_i     (access.strobes),
      .wb_dat_i     (access.data),
      .wb_dat_o     (engine_data),
      .wb_ack_o     (accepted),
      .wb_err_o     (refused),
      .s_axis_tvalid(send_valid),
      .s_axis_tready(send_ready),
      .s_axis_tdata (64'(from_dma_port)),
      .s_axis_tkeep (8'h0f),
      .s_axis_tlast (send_last),
      .m_axis_tvalid(receive_valid),
      .m_axis_tready(receive_ready),
      .m_axis_tdata (receive_data),
      .m_axis_tkeep (receive_keep),
      .m_axis_tlast (receive_last),
      .key_valid_i  (1'b0),
      .key_ready_o  (),
      .key_data_i   ('0),
      .key_index_i  ('0),
      .key_alg_i    ('0),
      .key_lock_i   (1'b0),
      .key_share_i  (1'b0),
      .entropy_valid_i(1'b0),
      .entropy_i    ('0)
  );
  /* verilator lint_on PINCONNECTEMPTY */

`ifndef SYNTHESIS
  a_one_slave_answers : assert property (@(posedge clk_i) disable iff (!rst_ni)
      $onehot0({ram_ack, system_ack, dma_ack, engine_ack}));
`endif

endmodule
