// The engine as a memory-mapped peripheral, for an adapter such as signet_axi to put on a bus.
// signet_regs.rdl describes the registers. No access waits for the engine: packets go through two
// queues, the windows, whose levels STATUS shows, or else through the optional streams.
module signet_peripheral
  import signet_pkg::*;
#(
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

    // A request lasts one cycle, and the next comes at least two cycles later.
    input  logic        req_valid_i,
    input  logic        req_partial_i,  // replaces req_valid_i for any but a whole, aligned word
    input  logic        req_write_i,
    input  logic [11:0] req_addr_i,
    input  logic [31:0] req_data_i,
    output logic        req_refused_o,  // in the same cycle
    output logic [31:0] rsp_data_o,  // from the cycle after a read until rsp_ready_i, else zero
    input  logic        rsp_ready_i,

    // Each write again, in the same cycle, for signet_result_guard. These signals and req_data_i
    // must share no register with the rest of the request, so take them straight from the bus.
    input  logic        raw_write_i,
    input  logic [11:0] raw_addr_i,
    input  logic [ 3:0] raw_strobes_i,

    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [63:0] in_data_i,
    input  logic [ 7:0] in_keep_i,  // a bit for each byte that counts
    input  logic        in_last_i,

    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_data_o,
    output logic [ 7:0] out_keep_o,
    output logic        out_last_o,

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

  if (Streams != 0 && Streams != 1) begin : g_bad_streams
    $error("Streams must be 0 or 1");
  end

  // ---- The registers ----

  signet_regs_pkg::signet_regs__in_t shown;
  /* verilator lint_off UNUSEDSIGNAL */  // The windows need few of their request's signals.
  signet_regs_pkg::signet_regs__out_t regs;
  /* verilator lint_on UNUSEDSIGNAL */
  logic bad_read, bad_write, refuse, cancelled_q, reading, read_window, blank;
  logic [31:0] rdata;
  logic [3:0] unused_handshake;

  signet_regs u_regs (
      .clk                 (clk_i),
      .rst_n               (rst_ni),
      .s_cpuif_req         (req_valid_i),
      .s_cpuif_req_is_wr   (req_write_i),
      .s_cpuif_addr        (req_addr_i),
      .s_cpuif_wr_data     (req_data_i),
      .s_cpuif_wr_biten    ('1),
      .s_cpuif_req_stall_wr(unused_handshake[0]),
      .s_cpuif_req_stall_rd(unused_handshake[1]),
      .s_cpuif_rd_ack      (unused_handshake[2]),
      .s_cpuif_wr_ack      (unused_handshake[3]),
      .s_cpuif_rd_err      (bad_read),
      .s_cpuif_wr_err      (bad_write),
      .s_cpuif_rd_data     (rdata),
      .hwif_in             (shown),
      .hwif_out            (regs)
  );

  assign req_refused_o = req_partial_i || refuse;
  assign reading = (req_valid_i || req_partial_i) && !req_write_i;
  assign read_window = regs.OUT_BYTE.req || regs.OUT_WORDS.req;
  assign blank = req_refused_o || (cancelled_q && read_window);

  // The word may be part of a private key, so it is cleared as soon as the adapter has taken it.
  always_ff @(posedge clk_i) begin
    if (!rst_ni || (reading ? blank : rsp_ready_i)) rsp_data_o <= '0;
    else if (reading) rsp_data_o <= rdata;
  end

  // ---- The life of a command ----

  typedef enum logic [2:0] {
    Idle,
    Waiting,  // until the windows are wiped
    Starting,
    Running,
    Emptying  // until software has read the output window
  } state_e;

  state_e state_q;
  logic [3:0] result_q, ap_return;
  logic [8:0] room, in_room, level, out_level;
  logic command, command_q, legal, stream_in, stream_out, refused_q, abort, zeroize_q, zeroized_q;
  logic ended_q, ap_ready, ap_done, ending, always_packet, packet_owed_q, bad_append;
  wipe_t wipe;

  assign busy_o = state_q != Idle;
  assign command = regs.COMMAND.OP.swacc && req_write_i;
  assign stream_in = Streams != 0 && regs.COMMAND.STREAM_IN.value;
  assign stream_out = Streams != 0 && regs.COMMAND.STREAM_OUT.value;
  assign always_packet = stream_out && regs.COMMAND.ALWAYS_PACKET.value;
  assign legal = regs.COMMAND.CONTEXT_LEN.value[15:8] == '0 &&
      (Streams != 0 || !(regs.COMMAND.STREAM_IN.value || regs.COMMAND.STREAM_OUT.value));
  // A refused access aborts, or a CPU that ignores bus errors could lose a word and carry on.
  assign abort = regs.CONTROL.ABORT.value || refused_q;
  assign ending = !packet_owed_q &&
      (cancelled_q ? state_q inside {Waiting, Emptying} : state_q == Emptying && level == '0);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_q  <= Idle;
      result_q <= StatusNone;
      {command_q, refused_q, zeroize_q, cancelled_q, zeroized_q, ended_q} <= '0;
    end else begin
      command_q <= command && !busy_o;
      refused_q <= req_refused_o || bad_append;
      zeroize_q <= zeroize_i || regs.CONTROL.ZEROIZE.value;
      if (busy_o && (abort || zeroize_q)) cancelled_q <= 1'b1;
      if (busy_o && zeroize_q) zeroized_q <= 1'b1;
      if (regs.CONTROL.END_INPUT.value) ended_q <= 1'b1;
      case (state_q)
        Idle:
        if (command_q) begin
          if (legal) state_q <= Waiting;
          else if (always_packet) state_q <= Emptying;
          result_q <= legal || always_packet ? StatusNone : StatusBadCommand;
          {cancelled_q, zeroized_q, ended_q} <= '0;
        end
        Waiting: if (!wipe.clear) state_q <= Starting;
        Starting: if (ap_ready) state_q <= Running;
        Running: if (ap_done) state_q <= Emptying;
        default: ;
      endcase
      if (ending) begin
        state_q  <= Idle;
        result_q <= zeroized_q ? StatusZeroized : cancelled_q ? StatusAborted :
            Streams != 0 && !legal ? StatusBadCommand : ap_return;
      end
    end
  end

  // The windows are wiped after reset and after every command. The first cycle clears the registers
  // that feed them, so their first row is written twice.
  logic wiping_q;
  logic [5:0] wipe_count_q;

  assign wipe = '{clear: wiping_q, erase: wiping_q, addr: WipeAddrBits'(wipe_count_q), default: '0};

  always_ff @(posedge clk_i) begin
    if (!rst_ni || ending) {wiping_q, wipe_count_q} <= {1'b1, 6'd0};
    else if (wiping_q) {wiping_q, wipe_count_q} <= {!wipe_count_q[5], wipe_count_q + 1'b1};
  end

  // ---- The windows ----

  // A command can be cancelled just after STATUS allowed an access, so from then on the windows
  // ignore accesses instead of refusing them.
  logic write_window, write_byte, write_word, read_byte, read_word, overflow, underflow;
  logic appending, in_closed;

  assign in_closed = stream_in || ended_q || appending;
  assign in_room = state_q == Running && !(in_closed || cancelled_q) ? room : '0;
  assign out_level = busy_o && !cancelled_q ? level : '0;
  assign write_window = regs.IN_BYTE.req || regs.IN_WORDS.req;
  assign write_byte = regs.IN_BYTE.req && in_room != '0;
  assign write_word = regs.IN_WORDS.req && in_room[8:2] != '0;
  assign read_byte = regs.OUT_BYTE.req && out_level != '0;
  assign read_word = regs.OUT_WORDS.req && out_level[8:2] != '0;
  assign overflow = write_window && !(write_byte || write_word || cancelled_q);
  assign underflow = read_window && !(read_byte || read_word || cancelled_q);
  assign refuse = bad_read || bad_write || (command && busy_o) || overflow || underflow;

  logic window_valid, block_ready, window_last, block_valid, window_ready, block_last;
  logic [7:0] window_keep, block_keep;
  logic [31:0] out_word;
  word_t window_data, block_data;

  logic append, append_ready, hole;
  logic [2:0] appended_bytes;
  logic [31:0] appended;

  assign append = regs.CONTROL.APPEND.value;
  assign bad_append = hole || (append && (Streams == 0 || in_closed) && !cancelled_q);

  if (Streams != 0) begin : g_appender
    signet_appender u_appender (
        .clk_i,
        .clear_i(!rst_ni || !busy_o || cancelled_q),
        .start_i(append && !in_closed),
        .busy_o (appending),
        .hole_o (hole),
        .valid_i(in_valid_i),
        .ready_o(append_ready),
        .data_i (in_data_i),
        .keep_i (in_keep_i),
        .last_i (in_last_i),
        .room_i (state_q == Running && room[8:4] != '0),
        .bytes_o(appended_bytes),
        .data_o (appended)
    );
  end else begin : g_no_appender
    assign {appending, hole, append_ready, appended_bytes, appended} = '0;
  end

  signet_in_window u_in_window (
      .clk_i,
      .wipe_i (wipe),
      .bytes_i(appending ? appended_bytes : {write_word, 1'b0, write_byte}),
      .data_i (appending ? appended : req_data_i),
      .ended_i(ended_q && !appending),
      .room_o (room),
      .valid_o(window_valid),
      .ready_i(block_ready),
      .data_o (window_data),
      .keep_o (window_keep),
      .last_o (window_last)
  );

  signet_out_window u_out_window (
      .clk_i,
      .wipe_i (wipe),
      .valid_i(block_valid && !stream_out),
      .ready_o(window_ready),
      .data_i (block_data),
      .keep_i (block_keep),
      .level_o(level),
      .byte_i (read_byte),
      .word_i (read_word),
      .data_o (out_word)
  );

  // ---- The streams ----

  // The engine's block closes any packet that it has begun. If it began none, an empty one leaves.
  logic sends_empty;

  assign sends_empty = packet_owed_q && state_q == Emptying;
  assign in_ready_o = stream_in ? block_ready : append_ready;
  assign {out_valid_o, out_data_o, out_keep_o, out_last_o} = !stream_out ? '0 :
      {block_valid || sends_empty, block_data, block_keep, block_last || sends_empty};

  always_ff @(posedge clk_i) begin
    if (command_q && !busy_o) packet_owed_q <= always_packet;
    else if (block_valid || zeroize_q || (sends_empty && out_ready_i)) packet_owed_q <= 1'b0;
    if (!rst_ni) packet_owed_q <= 1'b0;
  end

  // ---- The engine ----

  logic key_stored, key_locked, unused_idle;
  logic [3:0] key_alg;
  logic [47:0] cycles;
  logic [15:0] attempts;
  logic writes_entropy;

  assign writes_entropy = regs.ENTROPY.req;

  signet_ap_ctrl #(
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
  ) u_block (
      .*,
      .ap_clk       (clk_i),
      .ap_rst_n     (rst_ni),
      .ap_start     (state_q == Starting),
      .ap_idle      (unused_idle),
      .op_i         (regs.COMMAND.OP.value),
      .alg_i        (regs.COMMAND.ALG.value),
      .mode_i       (regs.COMMAND.MODE.value),
      .context_len_i(regs.COMMAND.CONTEXT_LEN.value[7:0]),
      .stored_key_i (regs.COMMAND.STORED_KEY.value),
      .s_axis_tvalid(stream_in ? in_valid_i : window_valid),
      .s_axis_tready(block_ready),
      .s_axis_tdata (stream_in ? in_data_i : window_data),
      .s_axis_tkeep (stream_in ? in_keep_i : window_keep),
      .s_axis_tlast (stream_in ? in_last_i : window_last),
      .m_axis_tvalid(block_valid),
      .m_axis_tready(stream_out ? out_ready_i : window_ready || cancelled_q),
      .m_axis_tdata (block_data),
      .m_axis_tkeep (block_keep),
      .m_axis_tlast (block_last),
      .key_stored_o (key_stored),
      .key_locked_o (key_locked),
      .key_alg_o    (key_alg),
      .entropy_valid_i(writes_entropy || entropy_valid_i),
      .entropy_i    (writes_entropy ? req_data_i : entropy_i),
      .abort_i      (cancelled_q),
      .zeroize_i    (zeroize_q),
      .cycles_o     (cycles),
      .attempts_o   (attempts)
  );

  logic ok_confirmed;

  signet_result_guard u_guard (
      .*,
      .busy_i   (busy_o),
      .parity_i (^{regs.COMMAND.OP.value, regs.COMMAND.ALG.value, regs.COMMAND.MODE.value,
                   regs.COMMAND.STREAM_IN.value, regs.COMMAND.STREAM_OUT.value,
                   regs.COMMAND.STORED_KEY.value, regs.COMMAND.ALWAYS_PACKET.value,
                   regs.COMMAND.CONTEXT_LEN.value}),
      .legal_i  (legal),
      .appends_i(Streams != 0 && in_valid_i && in_ready_o && !stream_in),
      .beat_i   (window_valid && block_ready && !stream_in),
      .keep_i   (window_keep),
      .last_i   (window_last),
      .done_i   (ap_done),
      .ok_i     (ap_return == StatusOk),
      .ok_o     (ok_confirmed)
  );

  // ---- What the registers show ----

  logic error, wants_input, has_output;

  assign error = regs.ERROR.ACCESS.value || regs.ERROR.BUSY.value || regs.ERROR.OVERFLOW.value ||
      regs.ERROR.UNDERFLOW.value;
  assign wants_input = in_room[8:7] != '0;
  assign has_output = out_level[8:7] != '0 || (state_q == Emptying && out_level != '0);

  always_ff @(posedge clk_i)
    irq_o <= rst_ni && ((regs.IRQ_ENABLE.DONE.value && regs.IRQ_STATUS.DONE.value) ||
        (regs.IRQ_ENABLE.INPUT.value && wants_input) ||
        (regs.IRQ_ENABLE.OUTPUT.value && has_output) || (regs.IRQ_ENABLE.ERROR.value && error));

  // generated: shown parameters
  assign shown.BUILD.LANES.next = Lanes < 2 ** 4 ? 4'(Lanes) : '1;
  assign shown.BUILD.NTT_STAGES.next = NttStages < 2 ** 4 ? 4'(NttStages) : '1;
  assign shown.BUILD.MAC_MULTIPLIERS.next = MacMultipliers < 2 ** 4 ? 4'(MacMultipliers) : '1;
  assign shown.BUILD.MATRIX_CORES.next = MatrixCores < 2 ** 4 ? 4'(MatrixCores) : '1;
  assign shown.LIMITS.MAX_DSPS.next = MaxDsps < 2 ** 16 ? 16'(MaxDsps) : '1;
  assign shown.BUILD.OVERLAP.next = Overlap < 2 ** 4 ? 4'(Overlap) : '1;
  assign shown.CAPABILITY.KEYGEN.next = KeyGen < 2 ** 1 ? 1'(KeyGen) : '1;
  assign shown.CAPABILITY.SIGN.next = Sign < 2 ** 1 ? 1'(Sign) : '1;
  assign shown.CAPABILITY.VERIFY.next = Verify < 2 ** 1 ? 1'(Verify) : '1;
  assign shown.CAPABILITY.ROUND3.next = Round3 < 2 ** 1 ? 1'(Round3) : '1;
  assign shown.CAPABILITY.FALCON.next = Falcon < 2 ** 1 ? 1'(Falcon) : '1;
  assign shown.CAPABILITY.KERNELS.next = Kernels < 2 ** 1 ? 1'(Kernels) : '1;
  assign shown.CAPABILITY.KEY_CACHE.next = KeyCache < 2 ** 1 ? 1'(KeyCache) : '1;
  assign shown.LIMITS.MAX_ATTEMPTS.next = MaxAttempts < 2 ** 16 ? 16'(MaxAttempts) : '1;
  assign shown.CAPABILITY.QTESLA.next = QTesla < 2 ** 1 ? 1'(QTesla) : '1;
  assign shown.BUILD.IN_PLACE.next = InPlace < 2 ** 1 ? 1'(InPlace) : '1;
  assign shown.BUILD.FOLDED.next = Folded < 2 ** 1 ? 1'(Folded) : '1;
  assign shown.BUILD.SERIAL.next = Serial < 2 ** 1 ? 1'(Serial) : '1;
  assign shown.BUILD.LUT_SLOTS.next = LutSlots < 2 ** 8 ? 8'(LutSlots) : '1;
  assign shown.CAPABILITY.HASHES.next = Hashes < 2 ** 1 ? 1'(Hashes) : '1;
  assign shown.CAPABILITY.MASKED.next = Masked < 2 ** 1 ? 1'(Masked) : '1;
  // end generated
  assign shown.CAPABILITY.STREAMS.next = Streams != 0;
  assign shown.CAPABILITY.KEY_PORT.next = KeyPort != 0;
  assign shown.CAPABILITY.APPEND.next = Streams != 0;
  assign shown.busy = busy_o;
  assign shown.STATUS.RESULT.next = result_q == StatusOk && !ok_confirmed ? StatusFault : result_q;
  assign shown.STATUS.BUSY.next = busy_o;
  assign shown.STATUS.ERROR.next = error;
  assign shown.STATUS.OK.next = result_q == StatusOk && ok_confirmed;
  assign shown.STATUS.IN_ROOM.next = in_room;
  assign shown.STATUS.OUT_LEVEL.next = out_level;
  assign shown.ERROR.ACCESS.hwset = req_partial_i || bad_read || bad_write || bad_append;
  assign shown.ERROR.BUSY.hwset = command && busy_o;
  assign shown.ERROR.OVERFLOW.hwset = overflow;
  assign shown.ERROR.UNDERFLOW.hwset = underflow;
  assign shown.IRQ_STATUS.DONE.hwset = ending || (command_q && !legal && !always_packet);
  assign shown.IRQ_STATUS.DONE.hwclr = command_q && (legal || always_packet);
  assign shown.IRQ_STATUS.INPUT.next = wants_input;
  assign shown.IRQ_STATUS.OUTPUT.next = has_output;
  assign shown.IRQ_STATUS.ERROR.next = error;
  assign shown.CYCLES_LOW.VALUE.next = cycles[31:0];
  assign shown.CYCLES_HIGH.VALUE.next = cycles[47:32];
  assign shown.ATTEMPTS.VALUE.next = attempts;
  assign shown.KEY_PORT.STORED.next = key_stored;
  assign shown.KEY_PORT.LOCKED.next = key_locked;
  assign shown.KEY_PORT.ALG.next = key_alg;
  assign shown.ENTROPY.wr_ack = writes_entropy;
  assign shown.IN_BYTE.wr_ack = regs.IN_BYTE.req;
  assign shown.OUT_BYTE.rd_ack = regs.OUT_BYTE.req;
  assign shown.OUT_BYTE.rd_data = 32'(out_word[7:0]);
  assign shown.IN_WORDS = '{wr_ack: regs.IN_WORDS.req, default: '0};
  assign shown.OUT_WORDS = '{rd_ack: regs.OUT_WORDS.req, rd_data: out_word, default: '0};

`ifndef SYNTHESIS
  a_requests_are_apart : assert property (@(posedge clk_i) disable iff (!rst_ni)
      req_valid_i || req_partial_i |=> !req_valid_i && !req_partial_i);
  a_raw_write_matches : assert property (@(posedge clk_i) disable iff (!rst_ni)
      raw_write_i == ((req_valid_i || req_partial_i) && req_write_i));
  a_windows_in_range : assert property (@(posedge clk_i) disable iff (!rst_ni)
      wipe.clear || (room <= 9'd256 && level <= 9'd256));
  a_output_holds : assert property (@(posedge clk_i) disable iff (!rst_ni)
      out_valid_o && !out_ready_i && !zeroize_q |=>
      out_valid_o && $stable({out_data_o, out_keep_o, out_last_o}));
`endif

endmodule
