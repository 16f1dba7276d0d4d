// The hash unit feeds its sponge with words of the word memory, a nonce or the message, at a word a
// cycle. Every instruction but one for words ends the hash, whose output other units then take. The
// next hash may begin at once, but leaves that output alone until squeezed_i releases it.
//
// A sampler can also ask for a hash of its own on seed_i, without an instruction.
module signet_hash
  import signet_pkg::*;
  import signet_isa_pkg::*;
#(
    parameter rate_t Rates = Shake256Rate,  // a bit for each value that rate_i takes
    parameter bit ServesMatrix = 0,  // seed_i may ask for SHAKE128
    parameter bit InPlace = 0,
    parameter bit Folded = 0,
    parameter bit Custom = 0  // seed_i may ask for cSHAKE too, at either of SHAKE's rates
) (
    input  logic         clk_i,
    input  wipe_t        wipe_i,
    input  rate_t        rate_i,
    input  logic  [ 7:0] suffix_i,
    input  mode_e        mode_i,
    input  logic  [ 7:0] context_len_i,
    input  logic  [15:0] retry_nonce_i,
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

  localparam logic [7:0] CustomSuffix = 8'h04;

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
  logic [3:0] faults;

  assign fault_o = |faults;

  // ---- The next word for the sponge: `bytes` bytes of data, of which fewer than 8 end the hash.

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
    if (Custom && state_q == Prefix) begin  // SP 800-185: the rate in bytes, no name, 16 bits
      data  = {carry_q, 32'h1001_0001, seed128_q ? 8'd168 : 8'd136, 8'h01};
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
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i (state_d),
      .data_o ({state_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits({seeding_q, custom_q, seed128_q}))
  ) u_request (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (ready_o && (seeds || valid_i)),
      .data_i ({seeds, custom, Custom && seed_i.shake128}),
      .data_o ({seeding_q, custom_q, seed128_q}),
      .fault_o(faults[1])
  );

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {carry_q, carried_q, context_left_q} <= '0;
    else if (ready_o) begin
      context_left_q <= context_len_i;
      if (seeds) {carry_q, carried_q} <= {seed_i.nonce, custom ? 2'd0 : 2'd2};
      else if (instr_i.kind == AbsorbMessage) begin
        carry_q   <= {context_len_i, 8'(mode_i == ModePreHash)};
        carried_q <= prefixed ? 2'd2 : 2'd0;
      end else begin
        carry_q   <= 16'(instr_i.value) + (instr_i.kind == AbsorbRetryNonce ? retry_nonce_i : '0);
        carried_q <= instr_i.kind == AbsorbEnd ? 2'd0 : 2'd2;
      end
    end else if (state_q == Message && take) begin
      carry_q <= beat_i.data[63:48];
      context_left_q <= context_left_q < 8'd8 ? '0 : context_left_q - 8'd8;
      if (beat_i.last) carried_q <= bytes[1:0];
    end
  end

  // ---- The sponge.

  logic in_use_q;

  signet_guarded #(
      .Width($bits(in_use_q))
  ) u_in_use (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i (!squeezed_i && (in_use_q || (closed && !seeding_q))),
      .data_o (in_use_q),
      .fault_o(faults[2])
  );

  signet_chosen_sponge #(
      .InPlace   (InPlace),
      .Folded    (Folded),
      .Rates     (Rates | (Custom ? Shake128Rate | Shake256Rate : '0)),
      .ShortRates(ServesMatrix ? Shake128Rate : '0)
  ) u_chosen (
      .clk_i,
      .wipe_i,
      .rate_i     (!seeding_q ? rate_i : seed128_q || !Custom ? Shake128Rate : Shake256Rate),
      .suffix_i   (custom_q ? CustomSuffix : suffix_i),
      .in_valid_i (offer),
      .in_ready_o (room),
      .in_data_i  (data),
      .in_bytes_i (bytes),
      .in_fills_i (Custom && state_q == Prefix),
      .absorbed_o (closed),
      .hold_i     (in_use_q),
      .out_valid_o(squeeze_valid_o),
      .out_ready_i(squeeze_ready_i),
      .out_data_o (squeeze_o),
      .fault_o    (faults[3])
  );

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_state_is_legal (.*, .holds_i(state_q <= Closing));
  signet_assert a_seed_comes_while_idle (.*, .holds_i(!seeds || (ready_o && !valid_i)));
`endif

endmodule
