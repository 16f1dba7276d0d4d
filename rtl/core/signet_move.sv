// The move unit copies or compares words, one a cycle. One end of a move is the word memory or the
// input, and the other is the input, the output, the hash unit's output or a scheme's unit. Unless
// a scheme serves this queue itself, the move unit is the only way out of the engine.
module signet_move
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_scheme_pkg::*;
#(
    parameter bit Sends = 1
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

  function automatic logic reads_memory(transfer_e kind);
    return !(kind inside {TransferInput, TransferInputToUnit, TransferHash});
  endfunction

  state_e state_q, state_d;
  move_t rest_q, rest_d;
  logic from_input, from_hash, from_memory, to_output, step, final_word, ends_packet;

  assign from_input = rest_q.kind inside {TransferInput, TransferInputToUnit, TransferCompareInput};
  assign from_hash = rest_q.kind inside {TransferHash, TransferCompareHash};
  assign from_memory = reads_memory(rest_q.kind);
  assign to_output = Sends && rest_q.kind inside {TransferOutput, TransferOutputTail};
  assign final_word = rest_q.words == 1;
  assign ends_packet = rest_q.last && final_word;

  assign step = state_q == Moving && (!from_input || beat_valid_i) &&
      (!from_hash || squeeze_valid_i) && (from_memory ? word_valid_i : write_ready_i) &&
      (!out_valid_o || out_ready_i);

  assign ready_o = state_q == Idle;
  assign busy_o = step;
  assign done_o = state_q == Finishing && !out_valid_o;
  assign read_o = valid_i && ready_o && reads_memory(instr_i.kind);
  assign span_o = '{addr: instr_i.addr, words: instr_i.words};
  assign beat_ready_o = (step && from_input) || state_q == AwaitEnd;
  assign squeeze_ready_o = step && from_hash;
  assign word_ready_o = step && from_memory;
  assign moved_o.from_memory = step && rest_q.kind == TransferToUnit;
  assign moved_o.from_input = step && rest_q.kind == TransferInputToUnit;
  assign {moved_o.addr, moved_o.word} = {rest_q.addr, word_i};
  assign write_o = step && rest_q.kind inside {TransferInput, TransferHash};
  assign waddr_o = rest_q.addr;
  assign wdata_o = from_input ? beat_i.data : squeeze_i;

  logic last_beat;
  assign last_beat = step && from_input && beat_i.last;
  assign input_short_o = last_beat && (!ends_packet || beat_i.bytes < 4'd8);
  assign input_long_o = (last_beat && beat_i.bytes > 4'd8) ||
      (state_q == AwaitEnd && beat_valid_i && !(beat_i.last && beat_i.bytes == '0));

  logic differs, state_fault, rest_fault;

  assign differs = step && from_memory && (from_input || from_hash) && wdata_o != word_i;
  assign fault_o = state_fault || rest_fault;

  always_comb begin
    state_d = state_q;
    case (state_q)
      Idle: if (valid_i) state_d = Moving;
      Moving:
      if (step && final_word)
        state_d = from_input && rest_q.last && !beat_i.last ? AwaitEnd : Finishing;
      AwaitEnd: if (beat_valid_i) state_d = Finishing;
      default: if (done_o) state_d = Idle;
    endcase

    rest_d = '{rest_q.kind, rest_q.last, rest_q.addr + 1'b1, rest_q.words - 1'b1};
    if (ready_o) rest_d = instr_i;
  end

  signet_guarded #(
      .Width($bits({state_q, refuse_o}))
  ) u_state (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({state_d, differs}),
      .data_o ({state_q, refuse_o}),
      .fault_o(state_fault)
  );

  signet_guarded #(
      .Width($bits(rest_q))
  ) u_rest (
      .clk_i,
      .clear_i,
      .load_i (ready_o || step),
      .data_i (rest_d),
      .data_o (rest_q),
      .fault_o(rest_fault)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) {out_valid_o, out_o} <= '0;
    else if (step && to_output) begin
      out_valid_o <= 1'b1;
      out_o <= '{last: ends_packet, bytes: 4'd8, data: word_i};
      if (rest_q.kind == TransferOutputTail && final_word) out_o.bytes <= 4'(tail_bytes_i);
    end else if (out_ready_i) out_valid_o <= 1'b0;
  end

`ifndef SYNTHESIS
  signet_assert a_moves_some_words (.*, .holds_i(!valid_i || instr_i.words != '0));
  signet_assert_stream #($bits(out_o)) a_output (
      .*, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_o));
`endif

endmodule
