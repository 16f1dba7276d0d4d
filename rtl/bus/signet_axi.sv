// The engine as an AXI4-Lite peripheral, with an interrupt, and optionally AXI4-Stream data ports
// and a key port. No access waits for the engine: data goes through two queues, whose levels STATUS
// shows. docs/integration.md is the contract of these ports, and signet_regs.rdl of the registers.
module signet_axi
  import signet_pkg::*;
#(
    parameter int Streams = 0,
    parameter int KeyPort = 0,
    // The engine's own.
    parameter int Lanes = 2,
    parameter int NttStages = 4,
    parameter int MacMultipliers = 2,
    parameter int MatrixCores = 1,
    parameter int MaxDsps = 80,
    parameter int Overlap = 1,
    parameter int KeyGen = 1,
    parameter int Sign = 1,
    parameter int Verify = 1,
    parameter int Round3 = 1,
    parameter int KeyCache = 0,
    parameter int Falcon = 0,
    parameter int Kernels = 0,
    parameter int MaxAttempts = 821,
    parameter int QTesla = 0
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
    output logic [6:0] activity_o
);

  if (!(Streams inside {0, 1})) begin : g_bad_streams
    $error("Streams must be 0 or 1");
  end

  // ---- The bus and the registers ----

  signet_regs_pkg::signet_regs__in_t shown;
  /* verilator lint_off UNUSEDSIGNAL */  // The windows need few of their request's signals.
  signet_regs_pkg::signet_regs__out_t regs;
  /* verilator lint_on UNUSEDSIGNAL */
  logic request, partial, write, bad_read, bad_write, refuse, cut_q;
  logic [11:0] addr;
  logic [31:0] rdata;
  logic [3:0] unused_handshake;

  signet_axil_port u_port (
      .*,
      .request_o(request),
      .partial_o(partial),
      .write_o  (write),
      .addr_o   (addr),
      .refuse_i (refuse),
      .blank_i  (cut_q && (regs.OUT_BYTE.req || regs.OUT_WORDS.req)),
      .rdata_i  (rdata)
  );

  signet_regs u_regs (
      .clk                 (clk_i),
      .rst_n               (rst_ni),
      .s_cpuif_req         (request),
      .s_cpuif_req_is_wr   (write),
      .s_cpuif_addr        (addr),
      .s_cpuif_wr_data     (s_axil_wdata),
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

  // ---- The life of a command ----

  typedef enum logic [2:0] {
    Idle,
    Waiting,  // for the wipe of the windows
    Starting,
    Running,
    Emptying  // the output window
  } state_e;

  state_e state_q;
  logic [3:0] result_q, ap_return;
  logic [8:0] room, in_room, level, out_level;
  logic command, command_q, legal, stream_in, stream_out, refused_q, abort, zeroize_q, zeroized_q;
  logic ended_q, ap_ready, ap_done, ending;
  wipe_t wipe;

  assign busy_o = state_q != Idle;
  assign command = regs.COMMAND.OP.swacc && write;
  assign stream_in = Streams != 0 && regs.COMMAND.STREAM_IN.value;
  assign stream_out = Streams != 0 && regs.COMMAND.STREAM_OUT.value;
  assign legal = regs.COMMAND.CONTEXT_LEN.value[15:8] == '0 &&
      (Streams != 0 || !(regs.COMMAND.STREAM_IN.value || regs.COMMAND.STREAM_OUT.value));
  // A lost word must not leave a command running on the rest, for a CPU that ignores SLVERR.
  assign abort = regs.CONTROL.ABORT.value || refused_q;
  assign ending = (state_q == Emptying && (level == '0 || cut_q)) || (state_q == Waiting && cut_q);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_q  <= Idle;
      result_q <= StatusNone;
      {command_q, refused_q, zeroize_q, cut_q, zeroized_q, ended_q} <= '0;
    end else begin
      command_q <= command && !busy_o;
      refused_q <= partial || refuse;
      zeroize_q <= zeroize_i || regs.CONTROL.ZEROIZE.value;
      if (busy_o && (abort || zeroize_q)) cut_q <= 1'b1;
      if (busy_o && zeroize_q) zeroized_q <= 1'b1;
      if (regs.CONTROL.END_INPUT.value) ended_q <= 1'b1;
      case (state_q)
        Idle:
        if (command_q) begin
          if (legal) state_q <= Waiting;
          result_q <= legal ? StatusNone : StatusBadCommand;
          {cut_q, zeroized_q, ended_q} <= '0;
        end
        Waiting: if (!wipe.clear) state_q <= Starting;
        Starting: if (ap_ready) state_q <= Running;
        Running: if (ap_done) state_q <= Emptying;
        default: ;
      endcase
      if (ending) begin
        state_q  <= Idle;
        result_q <= zeroized_q ? StatusZeroized : cut_q ? StatusAborted : ap_return;
      end
    end
  end

  // No flip of one register may say Ok, so that needs a second witness. It watches the bus itself,
  // and is lost if a write of COMMAND comes to nothing, if COMMAND changes or is not legal, or if
  // the window gave the engine another number of bytes than it was given.
  localparam logic [11:0] CommandAddr = 12'h008;

  logic ok_q, parity_q, commanded, parity, miscounted;

  assign commanded = s_axil_awready && s_axil_awaddr == CommandAddr && s_axil_wstrb == '1;
  assign parity = ^{regs.COMMAND.OP.value, regs.COMMAND.ALG.value, regs.COMMAND.MODE.value,
                    regs.COMMAND.STREAM_IN.value, regs.COMMAND.STREAM_OUT.value,
                    regs.COMMAND.STORED_KEY.value, regs.COMMAND.CONTEXT_LEN.value};

  always_ff @(posedge clk_i) begin
    if (!rst_ni) {ok_q, parity_q} <= '0;
    else if (commanded && !busy_o) begin
      ok_q <= 1'b0;
      parity_q <= ^{s_axil_wdata[31:16], s_axil_wdata[14:12], s_axil_wdata[9:0]};
    end else if (parity != parity_q || !legal) ok_q <= 1'b0;
    else if (ap_done) ok_q <= ap_return == StatusOk && !miscounted;
  end

  // The windows are wiped after reset and after every command. The first cycle clears the registers
  // that feed them, so their first row is written twice.
  logic wiping_q;
  logic [5:0] wipe_count_q;

  assign wipe = '{clear: wiping_q, addr: WipeAddrBits'(wipe_count_q), default: '0};

  always_ff @(posedge clk_i) begin
    if (!rst_ni || ending) {wiping_q, wipe_count_q} <= {1'b1, 6'd0};
    else if (wiping_q) {wiping_q, wipe_count_q} <= {!wipe_count_q[5], wipe_count_q + 1'b1};
  end

  // ---- The windows ----

  // A command may be cut at any time, so what was allowed before is then ignored, and not refused.
  logic write_byte, write_word, read_byte, read_word, overflow, underflow;

  assign in_room = state_q == Running && !(stream_in || ended_q || cut_q) ? room : '0;
  assign out_level = busy_o && !cut_q ? level : '0;
  assign write_byte = regs.IN_BYTE.req && in_room != '0;
  assign write_word = regs.IN_WORDS.req && in_room[8:2] != '0;
  assign read_byte = regs.OUT_BYTE.req && out_level != '0;
  assign read_word = regs.OUT_WORDS.req && out_level[8:2] != '0;
  assign overflow = (regs.IN_BYTE.req || regs.IN_WORDS.req) && !(write_byte || write_word || cut_q);
  assign underflow = (regs.OUT_BYTE.req || regs.OUT_WORDS.req) && !(read_byte || read_word || cut_q);
  assign refuse = bad_read || bad_write || (command && busy_o) || overflow || underflow;

  logic in_valid, in_ready, in_last, out_valid, out_ready, out_last;
  logic [7:0] in_keep, out_keep;
  logic [31:0] out_word;
  word_t in_data, out_data;

  signet_in_window u_in_window (
      .clk_i,
      .wipe_i (wipe),
      .byte_i (write_byte),
      .word_i (write_word),
      .data_i (s_axil_wdata),
      .ended_i(ended_q),
      .room_o (room),
      .valid_o(in_valid),
      .ready_i(in_ready),
      .data_o (in_data),
      .keep_o (in_keep),
      .last_o (in_last)
  );

  signet_in_tally u_in_tally (
      .clk_i,
      .clear_i     (!busy_o),
      .write_i     (s_axil_awready),
      .addr_i      (s_axil_awaddr),
      .data_i      (s_axil_wdata[0]),
      .beat_i      (in_valid && in_ready && !stream_in),
      .keep_i      (in_keep),
      .last_i      (in_last),
      .miscounted_o(miscounted)
  );

  signet_out_window u_out_window (
      .clk_i,
      .wipe_i (wipe),
      .valid_i(out_valid && !stream_out),
      .ready_o(out_ready),
      .data_i (out_data),
      .keep_i (out_keep),
      .level_o(level),
      .byte_i (read_byte),
      .word_i (read_word),
      .data_o (out_word)
  );

  assign s_axis_tready = stream_in && in_ready;
  assign {m_axis_tvalid, m_axis_tdata, m_axis_tkeep, m_axis_tlast} =
      stream_out ? {out_valid, out_data, out_keep, out_last} : '0;

  // ---- The engine ----

  logic key_stored, key_locked, unused_idle;
  logic [3:0] key_alg;
  logic [47:0] cycles;
  logic [15:0] attempts;

  signet_ap_ctrl #(
      .KeyPort       (KeyPort),
      .Lanes         (Lanes),
      .NttStages     (NttStages),
      .MacMultipliers(MacMultipliers),
      .MatrixCores   (MatrixCores),
      .MaxDsps       (MaxDsps),
      .Overlap       (Overlap),
      .KeyGen        (KeyGen),
      .Sign          (Sign),
      .Verify        (Verify),
      .Round3        (Round3),
      .KeyCache      (KeyCache),
      .Falcon        (Falcon),
      .Kernels       (Kernels),
      .QTesla        (QTesla),
      .MaxAttempts   (MaxAttempts)
  ) u_block (
      .ap_clk       (clk_i),
      .ap_rst_n     (rst_ni),
      .ap_start     (state_q == Starting),
      .ap_ready,
      .ap_done,
      .ap_idle      (unused_idle),
      .ap_return,
      .op_i         (regs.COMMAND.OP.value),
      .alg_i        (regs.COMMAND.ALG.value),
      .mode_i       (regs.COMMAND.MODE.value),
      .context_len_i(regs.COMMAND.CONTEXT_LEN.value[7:0]),
      .stored_key_i (regs.COMMAND.STORED_KEY.value),
      .s_axis_tvalid(stream_in ? s_axis_tvalid : in_valid),
      .s_axis_tready(in_ready),
      .s_axis_tdata (stream_in ? s_axis_tdata : in_data),
      .s_axis_tkeep (stream_in ? s_axis_tkeep : in_keep),
      .s_axis_tlast (stream_in ? s_axis_tlast : in_last),
      .m_axis_tvalid(out_valid),
      .m_axis_tready(stream_out ? m_axis_tready : out_ready || cut_q),
      .m_axis_tdata (out_data),
      .m_axis_tkeep (out_keep),
      .m_axis_tlast (out_last),
      .key_valid_i,
      .key_ready_o,
      .key_index_i,
      .key_data_i,
      .key_alg_i,
      .key_lock_i,
      .key_stored_o (key_stored),
      .key_locked_o (key_locked),
      .key_alg_o    (key_alg),
      .abort_i      (cut_q),
      .zeroize_i    (zeroize_q),
      .cycles_o     (cycles),
      .attempts_o   (attempts),
      .activity_o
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

  assign shown.CAPABILITY.KEYGEN.next = KeyGen != 0;
  assign shown.CAPABILITY.SIGN.next = Sign != 0;
  assign shown.CAPABILITY.VERIFY.next = Verify != 0;
  assign shown.CAPABILITY.ROUND3.next = Round3 != 0;
  assign shown.CAPABILITY.KEY_CACHE.next = KeyCache != 0;
  assign shown.CAPABILITY.FALCON.next = Falcon != 0;
  assign shown.CAPABILITY.KERNELS.next = Kernels != 0;
  assign shown.CAPABILITY.QTESLA.next = QTesla != 0;
  assign shown.CAPABILITY.STREAMS.next = Streams != 0;
  assign shown.CAPABILITY.KEY_PORT.next = KeyPort != 0;
  assign shown.BUILD.LANES.next = 4'(Lanes);
  assign shown.BUILD.NTT_STAGES.next = 4'(NttStages);
  assign shown.BUILD.MAC_MULTIPLIERS.next = 4'(MacMultipliers);
  assign shown.BUILD.MATRIX_CORES.next = 4'(MatrixCores);
  assign shown.BUILD.OVERLAP.next = 4'(Overlap);
  assign shown.LIMITS.MAX_DSPS.next = MaxDsps < 2 ** 16 ? 16'(MaxDsps) : '1;
  assign shown.LIMITS.MAX_ATTEMPTS.next = 16'(MaxAttempts);
  assign shown.busy = busy_o;
  assign shown.STATUS.RESULT.next = result_q == StatusOk && !ok_q ? StatusFault : result_q;
  assign shown.STATUS.BUSY.next = busy_o;
  assign shown.STATUS.ERROR.next = error;
  assign shown.STATUS.OK.next = result_q == StatusOk && ok_q;
  assign shown.STATUS.IN_ROOM.next = in_room;
  assign shown.STATUS.OUT_LEVEL.next = out_level;
  assign shown.ERROR.ACCESS.hwset = partial || bad_read || bad_write;
  assign shown.ERROR.BUSY.hwset = command && busy_o;
  assign shown.ERROR.OVERFLOW.hwset = overflow;
  assign shown.ERROR.UNDERFLOW.hwset = underflow;
  assign shown.IRQ_STATUS.DONE.hwset = ending || (command_q && !legal);
  assign shown.IRQ_STATUS.DONE.hwclr = command_q && legal;
  assign shown.IRQ_STATUS.INPUT.next = wants_input;
  assign shown.IRQ_STATUS.OUTPUT.next = has_output;
  assign shown.IRQ_STATUS.ERROR.next = error;
  assign shown.CYCLES_LOW.VALUE.next = cycles[31:0];
  assign shown.CYCLES_HIGH.VALUE.next = cycles[47:32];
  assign shown.ATTEMPTS.VALUE.next = attempts;
  assign shown.KEY_PORT.STORED.next = key_stored;
  assign shown.KEY_PORT.LOCKED.next = key_locked;
  assign shown.KEY_PORT.ALG.next = key_alg;
  assign shown.IN_BYTE.wr_ack = regs.IN_BYTE.req;
  assign shown.OUT_BYTE.rd_ack = regs.OUT_BYTE.req;
  assign shown.OUT_BYTE.rd_data = 32'(out_word[7:0]);
  assign shown.IN_WORDS = '{wr_ack: regs.IN_WORDS.req, default: '0};
  assign shown.OUT_WORDS = '{rd_ack: regs.OUT_WORDS.req, rd_data: out_word, default: '0};

endmodule
