// Adapts signet_peripheral to AHB-Lite. Every transfer has one wait state, and an error one more.
// docs/integration.md describes these ports.
module signet_ahb #(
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

    input  logic        s_ahb_hsel,
    input  logic [11:0] s_ahb_haddr,
    input  logic [ 1:0] s_ahb_htrans,
    input  logic        s_ahb_hwrite,
    input  logic [ 2:0] s_ahb_hsize,
    input  logic [31:0] s_ahb_hwdata,
    input  logic        s_ahb_hready,
    output logic        s_ahb_hreadyout,
    output logic [31:0] s_ahb_hrdata,
    output logic        s_ahb_hresp,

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

  localparam logic [1:0] NonSequential = 2'b10, Sequential = 2'b11;
  localparam logic [2:0] Word = 3'b010;

  logic starts, whole, refused, request_q, partial_q, write_q;
  logic [9:0] word_q;

  assign starts = s_ahb_hsel && s_ahb_hready && s_ahb_htrans inside {NonSequential, Sequential};
  assign whole = s_ahb_haddr[1:0] == '0 && s_ahb_hsize == Word;

  // The address has left the bus when the data comes, so the result's guard gets a copy of its own.
  // It is inverted, or synthesis would merge the two.
  (* dont_touch = "true", syn_preserve = 1 *) logic no_write_q, not_whole_q;
  (* dont_touch = "true", syn_preserve = 1 *) logic [11:0] addr_inverted_q;

  always_ff @(posedge clk_i) begin
    {request_q, partial_q} <= {starts && whole, starts && !whole};
    if (starts) {write_q, word_q} <= {s_ahb_hwrite, s_ahb_haddr[11:2]};
    {no_write_q, not_whole_q, addr_inverted_q} <= ~{starts && s_ahb_hwrite, whole, s_ahb_haddr};
    s_ahb_hreadyout <= !starts && !refused;
    s_ahb_hresp <= refused || (s_ahb_hresp && !s_ahb_hreadyout);
    if (!rst_ni) begin
      {request_q, partial_q, write_q, word_q, s_ahb_hresp} <= '0;
      {no_write_q, s_ahb_hreadyout} <= '1;
    end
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
      .req_valid_i  (request_q),
      .req_partial_i(partial_q),
      .req_write_i  (write_q),
      .req_addr_i   ({word_q, 2'b00}),
      .req_data_i   (s_ahb_hwdata),
      .req_refused_o(refused),
      .rsp_data_o   (s_ahb_hrdata),
      .rsp_ready_i  (s_ahb_hreadyout),
      .raw_write_i  (!no_write_q),
      .raw_addr_i   (~addr_inverted_q),
      .raw_strobes_i({4{!not_whole_q}}),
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
