// The engine as a block with the ap_ctrl_hs handshake, AXI4-Stream data and an optional key port.
// A call that ends by itself has taken exactly one input packet, even if the command was refused.
// docs/integration.md is the contract of these ports.
module signet_ap_ctrl
  import signet_pkg::*;
  import signet_program_pkg::*;
#(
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
    input  logic       ap_clk,
    input  logic       ap_rst_n,
    input  logic       ap_start,
    output logic       ap_ready,
    output logic       ap_done,
    output logic       ap_idle,
    output logic [3:0] ap_return,

    input  logic [3:0] op_i,
    input  logic [3:0] alg_i,
    input  logic [1:0] mode_i,
    input  logic [7:0] context_len_i,
    input  logic       stored_key_i,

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
    output logic        key_stored_o,
    output logic        key_locked_o,
    output logic [ 3:0] key_alg_o,

    input  logic        abort_i,
    input  logic        zeroize_i,
    output logic [47:0] cycles_o,
    output logic [15:0] attempts_o,
    output logic [ 6:0] activity_o,

    // Only a masked build reads these.
    input  logic        entropy_valid_i = 1'b0,
    input  logic [31:0] entropy_i = '0,
    input  logic        key_share_i = 1'b0
);

  if (KeyPort != 0 && KeyPort != 1) begin : g_bad_key_port
    $error("KeyPort must be 0 or 1");
  end

  typedef enum logic [2:0] {
    Idle,
    Checking,
    Offering,
    Running,
    Closing,  // reads the input packet to its end, and ends the output packet
    Done
  } state_e;

  state_e state_q;
  logic [3:0] op_q, alg_q, status, result_q;
  logic [1:0] mode_q;
  logic [7:0] context_len_q;
  logic stored_key_q, in_open_q, out_open_q, cmd_ready, done, cancel, seeded_op;

  assign ap_idle = state_q == Idle && !ap_start;
  assign ap_ready = state_q == Checking;
  assign ap_done = state_q == Done;
  assign cancel = (abort_i || zeroize_i) && !(state_q inside {Idle, Done});

  // Only a command whose descriptor grants it gets the stored seed. Whether this build has the
  // command is for the engine to say, so this ROM has the rights of every command. But the codes
  // for keys in shares need the key port of a masked build.
  descriptor_t descriptor;
  logic in_shares, lacks_seed, unused_descriptor;

  signet_descriptors #(
      .Build('{masked: Masked != 0, default: '1})
  ) u_descriptors (
      .op_i        (op_q),
      .alg_i       (alg_q),
      .descriptor_o(descriptor)
  );

  assign in_shares = Masked != 0 && is_in_shares(alg_q);
  assign seeded_op = descriptor.rights.takes_stored_seed;
  // This grants nothing. It only picks the status with which a call is refused.
  assign lacks_seed = KeyPort != 0 && (!alg_q[3] || in_shares) &&
      op_q inside {OpKeyGen, OpSignFromSeed};
  assign unused_descriptor = ^descriptor;

  always_ff @(posedge ap_clk) begin
    if (!ap_rst_n) begin
      state_q <= Idle;
      result_q <= StatusNone;
      {op_q, alg_q, mode_q, context_len_q, stored_key_q, in_open_q} <= '0;
    end else begin
      if (s_axis_tvalid && s_axis_tready && s_axis_tlast) in_open_q <= 1'b0;
      case (state_q)
        Idle:
        if (ap_start) begin
          state_q <= Checking;
          result_q <= StatusNone;
          // The key port checks this copy, so the caller cannot change it after the check.
          {op_q, alg_q, mode_q, context_len_q} <= {op_i, alg_i, mode_i, context_len_i};
          stored_key_q <= stored_key_i;
          in_open_q <= !(stored_key_i && op_i == OpKeyGen);
        end
        Checking:
        if (!stored_key_q || (seeded_op && key_stored_o && alg_q == key_alg_o)) state_q <= Offering;
        else begin
          state_q   <= Closing;
          result_q <= lacks_seed ? StatusNoKey : StatusBadCommand;
        end
        Offering: if (cmd_ready) state_q <= Running;
        Running:
        if (done) begin
          state_q   <= Closing;
          result_q <= status;
        end
        Closing: if (!in_open_q && !out_open_q && !m_axis_tvalid) state_q <= Done;
        default: state_q <= Idle;
      endcase
      if (cancel) begin
        if (state_q != Closing) state_q <= Closing;
        in_open_q <= 1'b0;
        result_q <= zeroize_i || result_q == StatusZeroized ? StatusZeroized : StatusAborted;
      end
    end
  end

  // A second register must confirm an Ok, so that one flipped bit cannot report success. It is
  // cleared if the arguments change, or if a call runs that ap_start did not begin.
  logic ok_q, called_q, parity_q, intact;

  assign intact = called_q == (state_q != Idle);
  assign ap_return = result_q == StatusOk && !(ok_q && intact) ? StatusFault : result_q;

  always_ff @(posedge ap_clk) begin
    if (!ap_rst_n) {ok_q, called_q, parity_q} <= '0;
    else if (state_q == Idle && ap_start) begin
      {ok_q, called_q} <= 2'b01;
      parity_q <= ^{op_i, alg_i, mode_i, context_len_i, stored_key_i};
    end else begin
      if (ap_done) called_q <= 1'b0;
      if (state_q == Running && done) ok_q <= status == StatusOk;
      if (cancel || !intact || ^{parity_q, op_q, alg_q, mode_q, context_len_q, stored_key_q})
        ok_q <= 1'b0;
    end
  end

  // The stored seed goes first into the input, and only the public key comes out of its key pair.
  logic in_ready, out_valid, out_ready, out_last, feeding, seed_last, visible, visible_last;
  word_t seed;

  if (KeyPort != 0) begin : g_key_port
    logic [Masked+2:0] fed_q, fed_d, beats;
    logic stores, filtering, is_public, public_last;

    assign stores = key_valid_i && key_ready_o;
    assign beats = $bits(beats)'(in_shares ? 12 : 4);
    assign feeding = stored_key_q && state_q == Running && fed_q < beats;
    assign key_ready_o = !(feeding || (stored_key_q && state_q inside {Checking, Offering}));
    assign filtering = stored_key_q && !descriptor.rights.public_output;
    assign seed_last = filtering && fed_q == beats - 1'b1;
    assign visible = !filtering || is_public;
    assign visible_last = filtering ? public_last : out_last;

    assign fed_d = state_q != Running ? '0 : fed_q + $bits(fed_q)'(feeding && in_ready);
    always_ff @(posedge ap_clk) fed_q <= fed_d;

    if (Masked != 0) begin : g_shared
      signet_shared_key_port u_key_port (
          .clk_i   (ap_clk),
          .rst_ni  (ap_rst_n),
          .zeroize_i,
          .write_i (stores),
          .index_i (key_index_i),
          .data_i  (key_data_i),
          .alg_i   (key_alg_i),
          .lock_i  (key_lock_i),
          .locked_o(key_locked_o),
          .stored_o(key_stored_o),
          .alg_o   (key_alg_o),
          .share_i (key_share_i),
          .feeds_i (stored_key_q && state_q inside {Offering, Running}),
          .next_beat_i(fed_d),
          .seed_o  (seed)
      );
    end else begin : g_plain
      logic unused_share;
      assign unused_share = key_share_i;

      signet_key_port u_key_port (
          .clk_i   (ap_clk),
          .rst_ni  (ap_rst_n),
          .zeroize_i,
          .write_i (stores),
          .index_i (key_index_i),
          .data_i  (key_data_i),
          .alg_i   (key_alg_i),
          .lock_i  (key_lock_i),
          .locked_o(key_locked_o),
          .stored_o(key_stored_o),
          .alg_o   (key_alg_o),
          .beat_i  (fed_q[1:0]),
          .seed_o  (seed)
      );
    end

    signet_public_filter u_filter (
        .clk_i    (ap_clk),
        .restart_i(state_q != Running),
        .level_i  (signet_mldsa_pkg::level_e'(in_shares ? level_of(alg_q) : alg_q[1:0])),
        .beat_i   (out_valid && out_ready),
        .public_o (is_public),
        .last_o   (public_last)
    );
  end else begin : g_no_key_port
    logic unused_key;
    assign unused_key = ^{key_valid_i, key_index_i, key_data_i, key_alg_i, key_lock_i, key_share_i};
    assign {feeding, seed_last, seed, key_stored_o, key_locked_o, key_alg_o} = '0;
    assign {key_ready_o, visible, visible_last} = {2'b11, out_last};
  end

  // A packet with a hole in TKEEP ends with a count over 8, which the engine refuses.
  logic hole_q;
  logic [3:0] in_bytes;

  assign s_axis_tready = in_open_q && (state_q == Closing || (in_ready && !feeding));

  always_comb begin
    in_bytes = '1;
    for (int n = 0; n <= 8; n++) if (!hole_q && s_axis_tkeep == 8'(2 ** n - 1)) in_bytes = 4'(n);
    if (feeding || !s_axis_tlast) in_bytes = 4'd8;
  end

  always_ff @(posedge ap_clk) begin
    if (state_q != Running) hole_q <= 1'b0;
    else if (s_axis_tvalid && s_axis_tready && s_axis_tkeep != '1) hole_q <= 1'b1;
  end

  // The output register is zero when it is empty. After an abort it keeps its beat, as AXI4-Stream
  // demands, and an empty one ends the packet. Zeroize cannot wait for that.
  word_t out_data;
  logic [3:0] out_bytes;
  logic load, close;

  assign out_ready = !m_axis_tvalid || m_axis_tready;
  assign load = state_q == Running && out_valid && visible;
  assign close = state_q == Closing && out_open_q;

  always_ff @(posedge ap_clk) begin
    if (!ap_rst_n || zeroize_i || (out_ready && !load)) {m_axis_tdata, m_axis_tkeep} <= '0;
    else if (out_ready) {m_axis_tdata, m_axis_tkeep} <= {out_data, ~(8'hff << out_bytes)};

    if (!ap_rst_n || zeroize_i) {m_axis_tvalid, m_axis_tlast, out_open_q} <= '0;
    else if (out_ready) begin
      m_axis_tvalid <= load || close;
      m_axis_tlast  <= (load && visible_last) || close;
      if (load || close) out_open_q <= load && !visible_last;
    end
  end

  signet_engine #(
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
  ) u_engine (
      .*,
      .clk_i            (ap_clk),
      .rst_ni           (ap_rst_n),
      .cmd_valid_i      (state_q == Offering && !abort_i),
      .cmd_ready_o      (cmd_ready),
      .cmd_op_i         (op_q),
      .cmd_alg_i        (alg_q),
      .cmd_mode_i       (mode_q),
      .cmd_context_len_i(context_len_q),
      .in_valid_i       (feeding || (s_axis_tvalid && in_open_q)),
      .in_ready_o       (in_ready),
      .in_data_i        (feeding ? seed : s_axis_tdata),
      .in_bytes_i       (in_bytes),
      .in_last_i        (feeding ? seed_last : s_axis_tlast),
      .out_valid_o      (out_valid),
      .out_ready_i      (out_ready),
      .out_data_o       (out_data),
      .out_bytes_o      (out_bytes),
      .out_last_o       (out_last),
      .done_o           (done),
      .status_o         (status)
  );

`ifndef SYNTHESIS
  a_state_is_legal : assert property (@(posedge ap_clk) disable iff (!ap_rst_n) state_q <= Done);
  a_output_holds : assert property (@(posedge ap_clk) disable iff (!ap_rst_n)
      m_axis_tvalid && !m_axis_tready && !zeroize_i |=>
      m_axis_tvalid && $stable({m_axis_tdata, m_axis_tkeep, m_axis_tlast}));
`endif

endmodule
