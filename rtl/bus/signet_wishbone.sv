// Adapts signet_peripheral to classic Wishbone B4. A write is answered one cycle after STB, and a
// read two cycles after it. docs/integration.md describes these ports.
module signet_wishbone #(
    parameter int Streams = 0,
    parameter int KeyPort = 0,
    // generated: parameters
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
    parameter int Falcon = 0,  // Falcon verification
    parameter int Kernels = 0,  // Hashes and polynomial arithmetic as commands
    parameter int KeyCache = 0,  // Keys that stay loaded
    parameter int MaxAttempts = 821,  // Signing attempts before the engine gives up
    parameter int QTesla = 0,  // qTESLA, for research and comparison only
    parameter int InPlace = 0,  // The hash unit's sponge has no registers for blocks
    parameter int Folded = 0,  // The hash unit's Keccak computes an eighth of a round at a time
    parameter int Serial = 0,  // The polynomial units take turns, on fewer RAMs and no queues
    parameter int LutSlots = 0,  // Banks of up to so many polynomials are LUTs, not block RAM
    parameter int Hashes = 0,  // The hashes as commands, without the other kernels
    parameter int Masked = 0  // Every secret of ML-DSA is in two shares, against power analysis
    // end generated
) (
    input  logic clk_i,
    input  logic rst_ni,

    input  logic        wb_cyc_i,
    input  logic        wb_stb_i,
    input  logic        wb_we_i,
    input  logic [ 9:0] wb_adr_i,  // of a word
    input  logic [ 3:0] wb_sel_i,
    input  logic [31:0] wb_dat_i,
    output logic [31:0] wb_dat_o,
    output logic        wb_ack_o,
    output logic        wb_err_o,

    // generated: ports beside the bus
    input  logic        s_axis_tvalid,
    output logic        s_axis_tready,
    input  logic [63:0] s_axis_tdata,
    input  logic [ 7:0] s_axis_tkeep,
    input  logic        s_axis_tlast,

    output logic        m_axis_tvalid,
    input  logic        m_axis_tready,
    output logic [63:0] m_axis_tdata,
    output logic [ 7:0] m_axis_tkeep,
    output logic        m_axis_tlast,

    input  logic        key_valid_i,
    output logic        key_ready_o,
    input  logic [ 2:0] key_index_i,
    input  logic [31:0] key_data_i,
    input  logic [ 3:0] key_alg_i,
    input  logic        key_lock_i,

    input  logic       zeroize_i,
    output logic       irq_o,
    output logic       busy_o,
    output logic [6:0] activity_o,

    // Only a masked build reads these.
    input  logic        entropy_valid_i = 1'b0,
    input  logic [31:0] entropy_i = '0,
    input  logic        key_share_i = 1'b0
    // end generated
);

  logic offered, starts, answers, refused;
  logic taking_q, request_q, partial_q, write_q, read_done_q, read_refused_q;
  logic [9:0] word_q;

  assign offered = wb_cyc_i && wb_stb_i;
  assign starts = offered && !taking_q && !read_done_q;
  assign answers = offered && (read_done_q || (taking_q && write_q));
  assign wb_err_o = answers && (read_done_q ? read_refused_q : refused);
  assign wb_ack_o = answers && !wb_err_o;

  always_ff @(posedge clk_i) begin
    taking_q <= starts;
    {request_q, partial_q} <= !starts ? '0 : wb_we_i && wb_sel_i != '1 ? 2'b01 : 2'b10;
    if (starts) {write_q, word_q} <= {wb_we_i, wb_adr_i};
    {read_done_q, read_refused_q} <= {offered && taking_q && !write_q, refused};
    if (!rst_ni) {taking_q, request_q, partial_q, write_q, word_q, read_done_q} <= '0;
  end

  signet_peripheral #(
      .Streams(Streams),
      .KeyPort(KeyPort),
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
  ) u_peripheral (
      .*,
      .req_valid_i  (request_q && offered),
      .req_partial_i(partial_q && offered),
      .req_write_i  (write_q),
      .req_addr_i   ({word_q, 2'b00}),
      .req_data_i   (wb_dat_i),
      .req_refused_o(refused),
      .rsp_data_o   (wb_dat_o),
      .rsp_ready_i  (1'b1),
      .raw_write_i  (answers && wb_we_i),
      .raw_addr_i   ({wb_adr_i, 2'b00}),
      .raw_strobes_i(wb_sel_i),
      // generated: passed streams
      .in_valid_i   (s_axis_tvalid),
      .in_ready_o   (s_axis_tready),
      .in_data_i    (s_axis_tdata),
      .in_keep_i    (s_axis_tkeep),
      .in_last_i    (s_axis_tlast),
      .out_valid_o  (m_axis_tvalid),
      .out_ready_i  (m_axis_tready),
      .out_data_o   (m_axis_tdata),
      .out_keep_o   (m_axis_tkeep),
      .out_last_o   (m_axis_tlast)
      // end generated
  );

endmodule
