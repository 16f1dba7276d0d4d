// Falcon's load unit. It decodes the public key or the signature from the input, or computes
// HashToPoint from the hash, at Lanes / 2 fields or bytes a cycle. The polynomial is split into
// parts of 256 coefficients, which go to consecutive slots of the plain bank. A signature's nonce
// goes to the word memory.
module signet_falcon_load
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
  import signet_falcon_pkg::*;
#(
    parameter int Lanes = 2,
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int AddrBits = SlotBits + GroupBits
) (
    input  logic                            clk_i,
    input  logic                            clear_i,
    input  logic                            large_i,
    input  format_e                         format_i,
    input  logic                            valid_i,
    output logic                            ready_o,
    input  falcon_load_t                    instr_i,
    output logic                            done_o,
    output logic                            busy_o,
    output logic                            refuse_o,  // an encoding is malformed
    input  logic                            beat_valid_i,
    output logic                            beat_ready_o,
    input  beat_t                           beat_i,
    output logic                            input_short_o,
    input  logic                            squeeze_valid_i,
    output logic                            squeeze_ready_o,
    input  word_t                           squeeze_i,
    output logic                            squeezed_o,
    output logic                            write_word_o,
    output logic         [WordAddrBits-1:0] word_addr_o,
    output word_t                           word_o,
    output logic                            write_plain_o,
    output logic         [    AddrBits-1:0] plain_addr_o,
    output falcon_coef_t [       Lanes-1:0] plain_o,
    output logic                            fault_o
);

  localparam int Width = Lanes / 2;
  localparam int CodeBits = 8, ConstantTimeBits = 12, SampleBits = 16;

  falcon_load_t instr_q;
  logic [6:0] faults;
  logic start, idle, is_key, is_signature, is_point, compressed;

  assign ready_o = !busy_o;
  assign idle = !busy_o || clear_i;
  assign is_key = instr_q.source == SourceKey;
  assign is_signature = instr_q.source == SourceSignature;
  assign is_point = instr_q.source == SourcePoint;
  assign start = valid_i && ready_o;
  assign fault_o = |faults;

  signet_guarded #(
      .Width($bits({busy_o, instr_q}))
  ) u_instr (
      .clk_i,
      .clear_i,
      .load_i (start || done_o),
      .data_i ({start, start ? instr_i : instr_q}),
      .data_o ({busy_o, instr_q}),
      .fault_o(faults[0])
  );

  // ---- From words to bits. Falcon reads each byte and each field most significant bit first.

  logic body_valid, wants_word, drained, bad_frame, bits_valid, takes_beat;
  logic [2:0] nonce_index;
  logic [7:0] step_q;
  word_t beat, word, in_time_order;
  logic [Width*SampleBits-1:0] bits;

  signet_falcon_framer u_framer (
      .clk_i,
      .clear_i,
      .large_i,
      .format_i,
      .running_i    (!idle && !is_point),
      .signature_i  (is_signature),
      .beat_valid_i,
      .beat_ready_o,
      .beat_i,
      .input_short_o,
      .nonce_valid_o(write_word_o),
      .nonce_index_o(nonce_index),
      .body_valid_o (body_valid),
      .body_ready_i (wants_word),
      .word_o,
      .step_o       (takes_beat),
      .newer_o      (beat),
      .compressed_o (compressed),
      .drained_o    (drained),
      .refuse_o     (bad_frame),
      .fault_o      (faults[1])
  );

  assign word_addr_o = WordAddrBits'(nonce_index);
  assign squeeze_ready_o = busy_o && is_point && wants_word;
  assign squeezed_o = done_o && is_point;
  assign word = is_point ? squeeze_i : word_o;

  for (genvar b = 0; b < WordBits; b++) begin : g_bit
    assign in_time_order[b] = word[b^7];
  end

  always_ff @(posedge clk_i)
    step_q <= 8'(is_key ? Width * FalconBits : is_point ? Width * SampleBits :
        compressed ? Width * CodeBits : Width * ConstantTimeBits);

  signet_unpacker #(
      .MaxBits(Width * SampleBits),
      .Grain  (2 * Width)
  ) u_unpacker (
      .clk_i,
      .clear_i     (idle),
      .step_i      (step_q),
      .word_valid_i(is_point ? squeeze_valid_i : body_valid),
      .word_ready_o(wants_word),
      .word_i      (in_time_order),
      .valid_o     (bits_valid),
      .bits_o      (bits)
  );

  // ---- From bits to coefficients.

  logic [Width-1:0] decoded_valid, out_of_range, out_of_range_q;
  logic [Width-1:0] value_valid, value_valid_q, coef_valid_q;
  logic [Width-1:0][ConstantTimeBits-1:0] decoded;
  logic [Width-1:0][4:0] sizes;
  falcon_coef_t [Width-1:0] coefs_q;
  logic bad_code, all_decoded;

  signet_falcon_decompressor #(
      .Bytes(Width)
  ) u_decompressor (
      .clk_i,
      .clear_i (idle),
      .valid_i (bits_valid && compressed),
      .bytes_i (bits[Width*CodeBits-1:0]),
      .valid_o (decoded_valid),
      .values_o(decoded),
      .sizes_o (sizes),
      .refuse_o(bad_code),
      .fault_o (faults[2])
  );

  signet_falcon_length_check #(
      .Width(Width)
  ) u_length_check (
      .clk_i,
      .clear_i (idle),
      .step_i  (takes_beat),
      .beat_i  (beat),
      .sizes_i (sizes),
      .agrees_o(all_decoded),
      .fault_o (faults[5])
  );

  for (genvar w = 0; w < Width; w++) begin : g_field
    falcon_coef_t key;
    logic signed [ConstantTimeBits-1:0] fixed_width, s2;
    logic [SampleBits-1:0] sample;
    logic signed [FalconBits:0] value_q;

    assign key = {<<{bits[w*FalconBits+:FalconBits]}};
    assign fixed_width = {<<{bits[w*ConstantTimeBits+:ConstantTimeBits]}};
    assign sample = {<<{bits[w*SampleBits+:SampleBits]}};
    assign s2 = compressed ? decoded[w] : fixed_width;
    assign out_of_range[w] = bits_valid && (is_key ? key >= FalconBits'(FalconQ) :
        is_signature && !compressed && fixed_width == 12'h800);
    assign value_valid[w] = compressed ? decoded_valid[w] :
        bits_valid && (!is_point || sample < SampleBits'(5 * FalconQ));

    always_ff @(posedge clk_i) begin
      value_q <= is_key ? {1'b0, key} : is_point ? falcon_fold(20'(sample)) : $bits(value_q)'(s2);
      coefs_q[w] <= falcon_coef_t'(canonical(signed_coef_t'(value_q), 1));
    end
  end

  signet_guarded #(
      .Width(2 * Width)
  ) u_valid (
      .clk_i,
      .clear_i(idle),
      .load_i (1'b1),
      .data_i ({value_valid, value_valid_q}),
      .data_o ({value_valid_q, coef_valid_q}),
      .fault_o(faults[6])
  );

  logic exact, finished, code_ended;
  logic [1:0] part;
  logic [GroupBits-1:0] group;

  signet_falcon_splitter #(
      .Lanes(Lanes)
  ) u_splitter (
      .clk_i,
      .clear_i   (idle),
      .large_i,
      .valid_i   (coef_valid_q),
      .coefs_i   (coefs_q),
      .write_o   (write_plain_o),
      .part_o    (part),
      .group_o   (group),
      .coefs_o   (plain_o),
      .exact_o   (exact),
      .finished_o(finished),
      .fault_o   (faults[3])
  );

  assign plain_addr_o = {SlotBits'({instr_q.target[2], instr_q.target[1:0] | part}), group};

  // ---- The end. A compressed signature must yield every coefficient before its bytes run out.

  localparam int WayCycles = 12;  // exceeds the latency from the unpacker to the splitter's count
  logic [$clog2(WayCycles)-1:0] waited_q;
  logic malformed;

  always_ff @(posedge clk_i) begin
    if (idle || !drained) waited_q <= '0;
    else if (!code_ended) waited_q <= waited_q + 1'b1;
  end

  assign malformed = bad_frame || bad_code || out_of_range_q != '0 ||
      (code_ended && !exact) || (code_ended && !all_decoded);

  signet_guarded #(
      .Width($bits({out_of_range_q, refuse_o}))
  ) u_checks (
      .clk_i,
      .clear_i(idle),
      .load_i (1'b1),
      .data_i ({out_of_range, malformed}),
      .data_o ({out_of_range_q, refuse_o}),
      .fault_o(faults[4])
  );

  assign code_ended = compressed && waited_q == $bits(waited_q)'(WayCycles);
  assign done_o = busy_o && (compressed ? code_ended && (finished || !exact) : finished);

`ifndef SYNTHESIS
  signet_assert a_decoder_drains_in_time (.*, .holds_i(!code_ended || coef_valid_q == '0));
`endif

endmodule
