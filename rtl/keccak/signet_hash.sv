// The hash unit: absorbs words of the word memory, a nonce or the message into SHAKE256, at a word
// a cycle. A hash ends with its suffix or the message; other units then take its output, and the
// next instruction begins a new one, whose first block waits until the output is no longer needed.
//
// It also takes requests from samplers: with ServesMatrix those of a matrix unit without a sponge,
// and with Custom those for cSHAKE. With Shake128, an instruction's hash is SHAKE128 while
// shake128_i is high.
module signet_hash
  import signet_pkg::*;
  import signet_isa_pkg::*;
#(
    parameter bit ServesMatrix = 0,
    parameter bit Shake128 = 0,
    parameter bit Custom = 0  // needs Shake128
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         shake128_i,
    input  mode_e        mode_i,
    input  logic  [ 7:0] context_len_i,
    input  logic  [15:0] kappa_i,
    input  logic         valid_i,
    output logic         ready_o,
    input  hash_t        instr_i,
    output logic         done_o,
    output logic         busy_o,
    input  seed_t        seed_i,  // never while an instruction is offered or under way
    output logic         seeded_o,
    output logic         read_o,
    output span_t        span_o,
    input  logic         word_valid_i,
    output logic         word_ready_o,
    input  word_t        word_i,
    input  logic         word_last_i,
    input  logic         beat_valid_i,
    output logic         beat_ready_o,
    input  beat_t        beat_i,
    output logic         input_short_o,
    output logic         input_long_o,
    output logic         squeeze_valid_o,
    input  logic         squeeze_ready_i,
    output word_t        squeeze_o,
    input  logic         squeezed_i,
    output logic         fault_o
);

  localparam int NarrowWords = 17, WideWords = 21;  // the rates of SHAKE256 and SHAKE128
  localparam int BlockWords = Shake128 ? WideWords : NarrowWords;
  localparam int SpongeWords = ServesMatrix ? WideWords : BlockWords;

  typedef enum logic [2:0] {
    Idle,
    Prefix,   // cSHAKE's first block, which has one word
    Words,
    Message,
    Tail,     // the last 0 to 2 bytes, and the padding
    Closing
  } state_e;

  state_e state_q, state_d;
  logic [15:0] carry_q;  // the prefix of M' pushes two bytes of each beat into the next word
  logic [1:0] carried_q;
  logic [7:0] context_left_q;
  logic seeding_q, custom_q, seed128_q;
  logic [5:0] faults;

  assign fault_o = |faults;

  // ---- The next word of the block: `bytes` bytes of data, and if fewer than 8, the padding.

  logic prefixed, offer, take, room;
  logic [3:0] bytes;
  word_t data;

  assign prefixed = mode_i == ModePure || mode_i == ModePreHash;
  assign word_ready_o = state_q == Words && room;
  assign beat_ready_o = state_q == Message && room;
  assign take = offer && room;

  always_comb begin
    data  = word_i;
    bytes = 4'd8;
    offer = state_q == Words && word_valid_i;
    if (state_q == Message || state_q == Tail) begin
      data = prefixed ? {beat_i.data[47:0], carry_q} : beat_i.data;
      if (beat_i.last) bytes = beat_i.bytes + 4'(carried_q);
      offer = beat_valid_i;
    end
    if (state_q == Tail) begin
      data[15:0] = carry_q;
      bytes = 4'(carried_q);
      offer = 1'b1;
    end
    if (Custom && state_q == Prefix) begin  // SP 800-185: the rate, no name, and 16 bits
      data  = {carry_q, 32'h1001_0001, 8'(seed128_q ? 8 * WideWords : 8 * NarrowWords), 8'h01};
      offer = 1'b1;
    end
  end

  logic ending;
  assign ending = state_q == Message && take && beat_i.last;
  assign input_long_o = ending && beat_i.bytes > 4'd8;
  assign input_short_o = ending && prefixed && context_left_q > 8'(beat_i.bytes);

  logic closed, seeds, custom;
  assign seeds = (ServesMatrix || Custom) && seed_i.valid;
  assign custom = Custom && seeds && seed_i.custom;
  assign ready_o = state_q == Idle;
  assign read_o = seeds || (valid_i && ready_o && instr_i.kind == AbsorbWords);
  assign span_o = seeds ? '{addr: WordAddrBits'(seed_i.addr), words: 4} :
      '{addr: instr_i.addr, words: WordAddrBits'(instr_i.value)};
  assign done_o = !seeding_q && ((state_q == Words && take && word_last_i) || closed);
  assign seeded_o = seeding_q && closed;
  assign busy_o = state_q != Idle;

  always_comb begin
    state_d = state_q;
    case (state_q)
      Idle: begin
        if (seeds) state_d = custom ? Prefix : Words;
        if (valid_i)
          state_d = instr_i.kind == AbsorbWords ? Words :
              instr_i.kind == AbsorbMessage ? Message : Tail;
      end
      Prefix: if (take) state_d = Words;
      Words: if (take && word_last_i) state_d = seeding_q ? Tail : Idle;
      Message: if (ending) state_d = bytes[3] ? Tail : Closing;
      Tail: if (take) state_d = Closing;
      default: if (closed) state_d = Idle;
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
      .Width($bits({seeding_q, custom_q, seed128_q}))
  ) u_request (
      .clk_i,
      .clear_i,
      .load_i (ready_o && (seeds || valid_i)),
      .data_i ({seeds, custom, Custom && seed_i.shake128}),
      .data_o ({seeding_q, custom_q, seed128_q}),
      .fault_o(faults[1])
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) {carry_q, carried_q, context_left_q} <= '0;
    else if (ready_o) begin
      context_left_q <= context_len_i;
      if (seeds) {carry_q, carried_q} <= {seed_i.nonce, custom ? 2'd0 : 2'd2};
      else if (instr_i.kind == AbsorbMessage) begin
        carry_q   <= {context_len_i, 8'(mode_i == ModePreHash)};
        carried_q <= prefixed ? 2'd2 : 2'd0;
      end else begin
        carry_q   <= 16'(instr_i.value) + (instr_i.kind == AbsorbKappa ? kappa_i : '0);
        carried_q <= instr_i.kind == AbsorbEnd ? 2'd0 : 2'd2;
      end
    end else if (state_q == Message && take) begin
      carry_q <= beat_i.data[63:48];
      context_left_q <= context_left_q < 8'd8 ? '0 : context_left_q - 8'd8;
      if (beat_i.last) carried_q <= bytes[1:0];
    end
  end

  // ---- One word waits in a register, and then goes to its place in the block.

  word_t waiting_q, padded;
  logic waiting_valid_q, waiting_fills_q;
  logic [3:0] waiting_bytes_q;
  word_t [BlockWords-1:0] block_q;
  word_t [SpongeWords-1:0] block;
  logic [BlockWords-1:0] place_q;  // one-hot
  logic full_q, first_q, last_q, in_use_q, in_use_d, block_ready, handed, place, wide, ends, fills;

  assign wide = seeding_q ? seed128_q || !Custom : Shake128 && shake128_i;

  always_comb begin
    for (int b = 0; b < 8; b++) begin
      padded[8*b+:8] = 4'(b) < waiting_bytes_q ? waiting_q[8*b+:8] :
          4'(b) == waiting_bytes_q ? (custom_q ? 8'h04 : 8'h1F) : 8'h00;
    end
    block = $bits(block)'(block_q);
    block[NarrowWords-1][63] |= last_q && !wide;
    block[SpongeWords-1][63] |= last_q && wide;
  end

  assign room = !waiting_valid_q || !full_q;
  assign place = waiting_valid_q && !full_q;
  assign handed = full_q && !in_use_q && block_ready;
  assign closed = handed && last_q;
  assign ends = !waiting_bytes_q[3];
  assign fills = ends || waiting_fills_q || (wide ? place_q[BlockWords-1] : place_q[NarrowWords-1]);
  assign in_use_d = !squeezed_i && (in_use_q || (closed && !seeding_q));

  always_ff @(posedge clk_i) begin
    if (clear_i) waiting_q <= '0;
    else if (room) waiting_q <= data;

    for (int i = 0; i < BlockWords; i++) begin
      if (clear_i || handed) block_q[i] <= '0;
      else if (place && place_q[i]) block_q[i] <= padded;
    end
  end

  signet_guarded #(
      .Width($bits({waiting_valid_q, waiting_bytes_q, waiting_fills_q}))
  ) u_waiting (
      .clk_i,
      .clear_i,
      .load_i (room),
      .data_i ({offer, bytes, Custom && state_q == Prefix}),
      .data_o ({waiting_valid_q, waiting_bytes_q, waiting_fills_q}),
      .fault_o(faults[2])
  );

  signet_guarded #(
      .Width  ($bits({full_q, last_q, place_q})),
      .Cleared(1)
  ) u_place (
      .clk_i,
      .clear_i(clear_i || handed),
      .load_i (place),
      .data_i ({fills, ends, place_q << 1}),
      .data_o ({full_q, last_q, place_q}),
      .fault_o(faults[3])
  );

  signet_guarded #(
      .Width  ($bits({in_use_q, first_q})),
      .Cleared(1)
  ) u_turn (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({in_use_d, handed ? last_q : first_q}),
      .data_o ({in_use_q, first_q}),
      .fault_o(faults[4])
  );

  signet_sponge #(
      .RateWords(SpongeWords)
  ) u_sponge (
      .clk_i,
      .clear_i,
      .last_word_i  (5'(wide ? WideWords - 1 : NarrowWords - 1)),
      .block_valid_i(full_q && !in_use_q),
      .block_ready_o(block_ready),
      .block_first_i(first_q),
      .block_last_i (last_q),
      .block_i      (block),
      .word_valid_o (squeeze_valid_o),
      .word_ready_i (squeeze_ready_i),
      .word_o       (squeeze_o),
      .fault_o      (faults[5])
  );

endmodule
