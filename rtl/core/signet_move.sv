// The move unit copies or compares words, one a cycle. One end of a move is the word memory or the
// input, and the other is the input, the output, the hash unit's output or a scheme's unit. Unless
// a scheme serves this queue itself, the move unit is the only way out of the engine.
module signet_move
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_scheme_pkg::*;
#(
    parameter bit Sends  = 1,
    parameter bit Erases = 0
) (
    input  logic                      clk_i,
    input  logic                      clear_i,
    input  logic   [             2:0] tail_bytes_i,  // of a last word that is not full
    input  logic                      valid_i,
    output logic                      ready_o,
    input  move_t                     instr_i,
    output logic                      done_o,
    output logic                      busy_o,
    output logic                      refuse_o,  // a comparison failed
    input  logic                      beat_valid_i,
    output logic                      beat_ready_o,
    input  beat_t                     beat_i,
    output logic                      input_short_o,
    output logic                      input_long_o,
    input  logic                      squeeze_valid_i,
    output logic                      squeeze_ready_o,
    input  word_t                     squeeze_i,
    output logic                      read_o,
    output span_t                     span_o,
    input  logic                      word_valid_i,
    output logic                      word_ready_o,
    input  word_t                     word_i,
    output logic                      write_o,
    input  logic                      write_ready_i,
    output logic   [WordAddrBits-1:0] waddr_o,
    output word_t                     wdata_o,
    output logic                      erase_banks_o,  // at waddr_o
    output moved_t                    moved_o,
    output logic                      out_valid_o,
    input  logic                      out_ready_i,
    output beat_t                     out_o,
    output logic                      fault_o
);

  typedef enum logic [1:0] {
    Idle,
    Moving,
    AwaitEnd,  // the packet may still end on a beat of no bytes
    Finishing
  } state_e;

  // The kind of move, decoded before it begins.
  typedef struct packed {
    logic from_input;
    logic from_hash;
    logic from_memory;
    logic to_unit;
    logic to_output;
    logic has_tail;
    logic erases;
    logic ends_packet;
  } route_t;

  state_e state_q, state_d;
  transfer_e kind;
  route_t route, route_q;
  span_t rest_q, rest;
  logic [6:0] faults;
  logic moving, has_word, has_room, step, final_q, ends_packet;

  // The kinds that erase have the highest codes, so other builds drop their logic.
  assign kind = transfer_e'({Erases && instr_i.kind[3], instr_i.kind[2:0]});
  assign route = '{
          from_input: kind inside {TransferInput, TransferInputToUnit, TransferCompareInput},
          from_hash: kind inside {TransferHash, TransferCompareHash},
          from_memory: !(kind inside {TransferInput, TransferInputToUnit, TransferHash, TransferErase}),
          to_unit: kind inside {TransferToUnit, TransferInputToUnit},
          to_output: Sends && kind inside {TransferOutput, TransferOutputTail, TransferOutputAndErase},
          has_tail: Sends && kind == TransferOutputTail,
          erases: kind inside {TransferErase, TransferOutputAndErase},
          ends_packet: instr_i.last
      };

  // Each handshake leaves out the conditions that no move of its kind has.
  assign moving = state_q == Moving;
  assign has_word = route_q.from_memory ? word_valid_i : write_ready_i;
  assign has_room = (!out_valid_o || out_ready_i) && (!route_q.erases || write_ready_i);
  assign step = moving && has_word && (!route_q.from_input || beat_valid_i) &&
      (!route_q.from_hash || squeeze_valid_i) && has_room;
  assign beat_ready_o = (moving && route_q.from_input && has_word) || state_q == AwaitEnd;
  assign squeeze_ready_o = moving && route_q.from_hash && has_word;
  assign ends_packet = route_q.ends_packet && final_q;

  assign ready_o = state_q == Idle;
  assign busy_o = step;
  assign done_o = state_q == Finishing && !out_valid_o;
  assign read_o = valid_i && ready_o && route.from_memory;
  assign span_o = '{addr: instr_i.addr, words: instr_i.words};
  assign word_ready_o = step && route_q.from_memory;
  assign moved_o.from_memory = moving && route_q.to_unit && route_q.from_memory && word_valid_i;
  assign moved_o.from_input = step && route_q.to_unit && route_q.from_input;
  assign {moved_o.addr, moved_o.word} = {rest_q.addr, word_i};
  assign write_o = step && (route_q.erases || !(route_q.from_memory || route_q.to_unit));
  assign erase_banks_o = step && route_q.erases && route_q.to_output;
  assign waddr_o = rest_q.addr;
  assign wdata_o = route_q.erases ? '0 : route_q.from_input ? beat_i.data : squeeze_i;
  assign fault_o = |faults;

  logic last_beat;
  assign last_beat = step && route_q.from_input && beat_i.last;
  assign input_short_o = last_beat && (!ends_packet || beat_i.bytes < 4'd8);
  assign input_long_o = (last_beat && beat_i.bytes > 4'd8) ||
      (state_q == AwaitEnd && beat_valid_i && !(beat_i.last && beat_i.bytes == '0));

  always_comb begin
    state_d = state_q;
    case (state_q)
      Idle: if (valid_i) state_d = Moving;
      Moving:
      if (step && final_q)
        state_d = route_q.from_input && route_q.ends_packet && !beat_i.last ? AwaitEnd : Finishing;
      AwaitEnd: if (beat_valid_i) state_d = Finishing;
      default: if (done_o) state_d = Idle;
    endcase
  end

  signet_guarded #(
      .Width($bits(state_q))
  ) u_state (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i (state_d),
      .data_o ({state_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits(route_q))
  ) u_route (
      .clk_i,
      .clear_i,
      .load_i (ready_o),
      .data_i (route),
      .data_o (route_q),
      .fault_o(faults[1])
  );

  assign rest = '{addr: rest_q.addr + 1'b1, words: rest_q.words - 1'b1};

  signet_guarded #(
      .Width($bits({final_q, rest_q}))
  ) u_rest (
      .clk_i,
      .clear_i,
      .load_i (ready_o || step),
      .data_i (ready_o ? {span_o.words == 1, span_o} : {rest_q.words == 2, rest}),
      .data_o ({final_q, rest_q}),
      .fault_o(faults[2])
  );

  // A whole word is too wide to compare in one cycle, and so is a parity over its quarters.
  logic compares;
  logic [3:0] differs, differs_q;

  assign compares = word_ready_o && (route_q.from_input || route_q.from_hash);
  assign refuse_o = differs_q != '0;

  for (genvar q = 0; q < 4; q++) begin : g_quarter
    assign differs[q] = wdata_o[16*q+:16] != word_i[16*q+:16];

    signet_guarded #(
        .Width(1)
    ) u_differs (
        .clk_i,
        .clear_i(!compares),
        .load_i (1'b1),
        .data_i (differs[q]),
        .data_o (differs_q[q]),
        .fault_o(faults[3+q])
    );
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {out_valid_o, out_o} <= '0;
    else if (moving && route_q.to_output && word_valid_i && has_room) begin
      out_valid_o <= 1'b1;
      out_o <= '{last: ends_packet, bytes: 4'd8, data: word_i};
      if (route_q.has_tail && final_q) out_o.bytes <= 4'(tail_bytes_i);
    end else if (out_ready_i) out_valid_o <= 1'b0;
  end

`ifndef SYNTHESIS
  signet_assert a_moves_some_words (.*, .holds_i(!valid_i || instr_i.words != '0));
  signet_assert_stream #($bits(out_o)) a_output (
      .*, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_o));
`endif

endmodule
