// Adapts signet_peripheral to AXI4-Lite and AXI4-Stream. READY follows VALID by one cycle and the
// response by two, and reads and writes take turns. docs/integration.md describes these ports.
module signet_axi #(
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
    parameter int KeyCache = 0,  // Keys that stay loaded
    parameter int Falcon = 0,  // Falcon verification
    parameter int Kernels = 0,  // Hashes and polynomial arithmetic as commands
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

    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic [11:0] s_axil_awaddr,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    input  logic [31:0] s_axil_wdata,
    input  logic [ 3:0] s_axil_wstrb,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    output logic [ 1:0] s_axil_bresp,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    input  logic [11:0] s_axil_araddr,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,
    output logic [31:0] s_axil_rdata,
    output logic [ 1:0] s_axil_rresp,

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
);

  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic free, can_write, can_read, write, read, whole, refused, request_q, partial_q, write_q;
  logic [11:0] addr, addr_q;

  assign free = !s_axil_awready && !s_axil_arready;
  assign can_write = free && s_axil_awvalid && s_axil_wvalid && (!s_axil_bvalid || s_axil_bready);
  assign can_read = free && s_axil_arvalid && (!s_axil_rvalid || s_axil_rready);
  assign write = can_write && !(can_read && write_q);
  assign read = can_read && !write;
  assign addr = write ? s_axil_awaddr : s_axil_araddr;
  assign whole = addr[1:0] == '0 && (read || s_axil_wstrb == '1);
  assign s_axil_wready = s_axil_awready;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {s_axil_awready, s_axil_arready, s_axil_bvalid, s_axil_rvalid} <= '0;
      {request_q, partial_q, write_q, addr_q} <= '0;
      {s_axil_bresp, s_axil_rresp} <= {Okay, Okay};
    end else begin
      {s_axil_awready, s_axil_arready} <= {write, read};
      request_q <= (write || read) && whole;
      partial_q <= (write || read) && !whole;
      if (write || read) {write_q, addr_q} <= {write, addr[11:2], 2'b00};
      s_axil_bvalid <= s_axil_awready || (s_axil_bvalid && !s_axil_bready);
      s_axil_rvalid <= s_axil_arready || (s_axil_rvalid && !s_axil_rready);
      if (s_axil_awready) s_axil_bresp <= refused ? SlaveError : Okay;
      if (s_axil_arready) s_axil_rresp <= refused ? SlaveError : Okay;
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
      .req_addr_i   (addr_q),
      .req_data_i   (s_axil_wdata),
      .req_refused_o(refused),
      .rsp_data_o   (s_axil_rdata),
      .rsp_ready_i  (s_axil_rready),
      .raw_write_i  (s_axil_awready),
      .raw_addr_i   (s_axil_awaddr),
      .raw_strobes_i(s_axil_wstrb),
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
  );

`ifndef SYNTHESIS
  a_master_holds_write : assert property (@(posedge clk_i) disable iff (!rst_ni)
      s_axil_awvalid && s_axil_wvalid && !s_axil_awready |=>
      $stable({s_axil_awaddr, s_axil_wdata, s_axil_wstrb}));
  a_write_response_holds : assert property (@(posedge clk_i) disable iff (!rst_ni)
      s_axil_bvalid && !s_axil_bready |=> s_axil_bvalid && $stable(s_axil_bresp));
  a_read_response_holds : assert property (@(posedge clk_i) disable iff (!rst_ni)
      s_axil_rvalid && !s_axil_rready |=> s_axil_rvalid && $stable({s_axil_rdata, s_axil_rresp}));
`endif

endmodule
