// Decodes or samples a secret polynomial from the share memories, one field a cycle, and writes its
// shares modulo Q to the two plain banks. A sampled s1 or s2 also goes back to the share memories, as
// a private key encodes it. All that is opened is whether a field is out of range.
module signet_masked_load
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_masking_pkg::*;
(
    input  logic                            clk_i,
    input  wipe_t                           wipe_i,
    input  load_random_t                    random_i,
    input  level_e                          level_i,
    input  logic                            valid_i,
    input  masked_load_t                    instr_i,
    output report_t                         report_o,
    output logic                            refuse_o,  // a field is out of range, or none is left
    output logic                            read_o,
    output span_t                           span_o,
    input  logic                            word_valid_i,
    output logic                            word_ready_o,
    input  word_t        [             1:0] word_i,
    output logic                            takes_port_o,  // write_word_o follows in two cycles
    output logic                            write_word_o,
    output logic         [WordAddrBits-1:0] word_addr_o,
    output word_t        [             1:0] word_o,
    output logic                            write_plain_o,
    output slot_addr_t                      plain_addr_o,
    output pair_t        [             1:0] plain_o,
    output logic                            fault_o
);

  // ---- Control.

  masked_load_t instr_q;
  logic [4:0] width, width_q;
  logic [6:0] words_left_q;
  logic [10:0] fields, fields_left_q;
  logic [8:0] kept_q, written_q;
  logic [3:0] faults;
  logic start, samples, busy_q, idle, full, wants_word, offered, counts, kept, converted;

  assign width = 5'(instr_i.format == SecretMask ? mask_bits(level_i) :
      instr_i.format == SecretSample ? 4 : secret_bits(level_i));
  assign report_o = '{ready: !busy_q, done: written_q[8] && words_left_q == '0, busy: busy_q};
  assign start = valid_i && !busy_q;
  assign idle = !busy_q || wipe_i.clear;
  assign samples = instr_q.format == SecretSample;
  assign full = kept_q[8];
  assign read_o = start;
  assign fault_o = |faults;

  always_comb begin
    span_o = '{addr: WordAddrBits'(instr_i.addr), words: WordAddrBits'({width, 2'b00})};
    fields = 11'd256;
    if (instr_i.format == SecretSample) begin
      span_o.addr = WordAddrBits'(instr_i.buffer ? SampleAddr + SampleWords : SampleAddr);
      {span_o.words, fields} = {WordAddrBits'(SampleWords), 11'(16 * SampleWords)};
    end
  end

  signet_guarded #(
      .Width($bits({instr_q, width_q}))
  ) u_instr (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (start),
      .data_i ({instr_i, width}),
      .data_o ({instr_q, width_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits({busy_q, words_left_q}))
  ) u_words_left (
      .clk_i,
      .clear_i(wipe_i.clear || report_o.done),
      .load_i (start || (word_valid_i && word_ready_o)),
      .data_i ({1'b1, start ? span_o.words[6:0] : words_left_q - 1'b1}),
      .data_o ({busy_q, words_left_q}),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width($bits(fields_left_q))
  ) u_fields_left (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (start || counts),
      .data_i (start ? fields : fields_left_q - 1'b1),
      .data_o (fields_left_q),
      .fault_o(faults[2])
  );

  signet_guarded #(
      .Width($bits({kept_q, written_q}))
  ) u_counts (
      .clk_i,
      .clear_i(idle || report_o.done),
      .load_i (1'b1),
      .data_i ({kept_q + 9'(kept), written_q + 9'(converted)}),
      .data_o ({kept_q, written_q}),
      .fault_o(faults[3])
  );

  // ---- From words to fields. What follows the span is stale, and nothing of it may be opened.

  field_t [1:0] fields_q;
  logic offered_q, counts_q;

  assign word_ready_o = words_left_q != '0 && (wants_word || full);
  assign counts = offered && fields_left_q != '0;

  for (genvar s = 0; s < 2; s++) begin : g_unpack
    logic wants, valid;
    field_t bits;

    signet_unpacker #(
        .MaxBits(FieldBits),
        .Grain  (1)
    ) u_unpacker (
        .clk_i,
        .clear_i     (idle),
        .step_i      (8'(width_q)),
        .word_valid_i(word_valid_i || words_left_q == '0),
        .word_ready_o(wants),
        .word_i      (word_i[s]),
        .valid_o     (valid),
        .bits_o      (bits)
    );

    always_ff @(posedge clk_i) fields_q[s] <= bits & ~('1 << width_q);
  end

  assign wants_word = g_unpack[0].wants && g_unpack[1].wants;
  assign offered = g_unpack[0].valid && g_unpack[1].valid && !full && busy_q;
  always_ff @(posedge clk_i) {offered_q, counts_q} <= {offered, counts};

  // ---- The range of s1 and s2.

  logic [1:0][3:0] nibbles;
  logic [1:0][FieldBits-1:4] uppers;
  logic [3:0] largest_q;
  logic reduces_q, too_large, judged, in_span;

  always_ff @(posedge clk_i) begin
    reduces_q <= samples && eta(level_i) == 2;
    largest_q <= instr_q.format == SecretMask ? 4'd15 :
        eta(level_i) == 4 ? 4'd8 : samples ? 4'd14 : 4'd4;
  end

  signet_masked_bounded u_bounded (
      .clk_i,
      .random_i   (random_i.bounded),
      .largest_i  (largest_q),
      .reduces_i  (reduces_q),
      .opens_i    (counts_q),
      .nibble_i   ({fields_q[1][3:0], fields_q[0][3:0]}),
      .nibble_o   (nibbles),
      .too_large_o(too_large)
  );

  signet_delay #($bits(uppers), BoundedCycles) u_uppers (
      .clk_i,
      .clear_i(1'b0),
      .data_i ({fields_q[1][FieldBits-1:4], fields_q[0][FieldBits-1:4]}),
      .data_o (uppers)
  );
  signet_delay #(2, BoundedCycles) u_judged (
      .clk_i, .clear_i(idle), .data_i({offered_q, counts_q}), .data_o({judged, in_span}));

  assign kept = judged && !full && !(samples && too_large);
  always_ff @(posedge clk_i) refuse_o <= kept && (too_large || !in_span);

  // ---- From fields to coefficients. For -s, the field is inverted, which one side can do alone.

  field_t [1:0] accepted_q;
  coef_t [1:0] shares, even_q;
  coef_t offset_q, residue_q;
  logic negates;

  assign negates = instr_q.format == SecretMinusKey;

  always_ff @(posedge clk_i) begin
    accepted_q <= {uppers[1], nibbles[1], uppers[0], nibbles[0] ^ {4{negates}}};
    offset_q <= coef_t'(instr_q.format == SecretMask ? gamma1(level_i) :
        negates ? 15 - eta(level_i) : eta(level_i));
    // Both candidates fail once in 2^20 times.
    residue_q <= is_below_q(random_i.candidates[0]) ? random_i.candidates[0] :
        is_below_q(random_i.candidates[1]) ? random_i.candidates[1] : random_i.candidates[1] >> 1;
  end

  signet_masked_convert #(FieldBits) u_convert (
      .clk_i,
      .random_i (random_i.convert),
      .residue_i(residue_q),
      .offset_i (offset_q),
      .field_i  (accepted_q),
      .shares_o (shares)
  );

  signet_delay #(1, 1 + convert_cycles(FieldBits)) u_converted (
      .clk_i, .clear_i(idle), .data_i(kept), .data_o(converted));

  assign write_plain_o = converted && written_q[0];
  assign plain_addr_o = {SlotBits'(instr_q.target), written_q[7:1]};

  always_ff @(posedge clk_i) if (converted || wipe_i.clear) even_q <= shares;
  assign plain_o = {shares[1], even_q[1], shares[0], even_q[0]};

  // ---- Packing what was sampled.

  logic [WordAddrBits-1:0] packed_words_q;
  logic [5:0] position_q, position_d;
  logic [1:0] writes_q;
  logic packs_q;

  assign {takes_port_o, position_d} = 7'(position_q) + (packs_q ? 7'(secret_bits(level_i)) : '0);
  assign write_word_o = writes_q[1];
  assign word_addr_o = packed_words_q;

  always_ff @(posedge clk_i) begin
    {packs_q, position_q} <= idle ? '0 : {kept && samples, position_d};
    writes_q <= idle ? '0 : {writes_q[0], takes_port_o};
    if (wipe_i.clear) packed_words_q <= '0;
    else if (start) packed_words_q <= WordAddrBits'(instr_i.addr);
    else if (write_word_o) packed_words_q <= packed_words_q + 1'b1;
  end

  for (genvar s = 0; s < 2; s++) begin : g_pack
    signet_packer #(
        .MaxBits(4),
        .Grain  (1)
    ) u_packer (
        .clk_i,
        .clear_i   (wipe_i.clear),
        .bits_i    (packs_q ? accepted_q[s][3:0] : '0),
        .position_i(position_q),
        .take_i    (takes_port_o),
        .word_o    (word_o[s])
    );
  end

  logic unused_bits;
  assign unused_bits = ^{wipe_i, instr_q.addr, instr_q.buffer};

endmodule
