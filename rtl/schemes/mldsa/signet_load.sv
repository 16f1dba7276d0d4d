// ML-DSA's load unit. It decodes or samples a polynomial from the word memory, the input or the
// hash unit. It handles one group of Lanes coefficients or one word a cycle, whichever is slower.
//
// Every format yields bit fields, each of which encodes the coefficient `offset - field`. The
// coefficients go to the plain bank. The fields of s1 and s2 can also go to the small bank.
module signet_load
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter int Lanes = 2,
    parameter bit Private = 1,  // has the formats of key generation and signing
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int AddrBits = SlotBits + GroupBits
) (
    input  logic                   clk_i,
    input  wipe_t                  wipe_i,
    input  level_e                 level_i,
    input  logic                   valid_i,
    output logic                   ready_o,
    input  load_t                  instr_i,
    output logic                   done_o,
    output logic                   busy_o,
    output logic                   refuse_o,  // a field is out of range
    output logic                   read_o,
    output span_t                  span_o,
    input  logic                   word_valid_i,
    output logic                   word_ready_o,
    input  word_t                  word_i,
    input  logic                   beat_valid_i,
    output logic                   beat_ready_o,
    input  beat_t                  beat_i,
    output logic                   input_short_o,
    output logic                   samples_mask_o,
    input  logic                   squeeze_valid_i,
    output logic                   squeeze_ready_o,
    input  word_t                  squeeze_i,
    output logic                   squeezed_o,  // no more of this hash is needed
    output logic                   write_plain_o,
    output logic   [ AddrBits-1:0] plain_addr_o,
    output coef_t  [    Lanes-1:0] plain_o,
    output logic                   write_small_o,
    output logic   [GroupBits+2:0] small_addr_o,
    output small_t [    Lanes-1:0] small_o,
    output logic                   fault_o
);

  // ---- The field width and the offset of each format.

  function automatic int width_of(decode_e format);
    case (format)
      DecodeSecret, DecodeMinusSecret: return secret_bits(level_i);
      DecodeMinusT1: return T1Bits;
      DecodeT0: return T0Bits;
      DecodeZ, DecodeSampleMask: return mask_bits(level_i);
      DecodeSampleSecret: return 4;
      default: return 8 / Lanes;  // the challenge takes a byte a cycle
    endcase
  endfunction

  function automatic int offset_of(decode_e format);
    case (format)
      DecodeSecret, DecodeSampleSecret: return eta(level_i);
      DecodeMinusSecret: return eta(level_i) == 4 ? 15 - 4 : 15 - 2;  // for the field, inverted
      DecodeMinusT1: return 0;
      DecodeT0: return 2 ** (T0Bits - 1);
      DecodeSampleChallenge: return 1;
      default: return gamma1(level_i);
    endcase
  endfunction

  function automatic logic is_sampled(decode_e format);
    return format inside {DecodeSampleSecret, DecodeSampleMask, DecodeSampleChallenge};
  endfunction

  // ---- Control.

  localparam int Widths[6] = '{T1Bits, 18, 20, 3, 4, T0Bits};
  localparam int WidthsBuilt = Private ? $size(Widths) : 3;

  load_t instr, instr_q;
  logic [4:0] width_q;
  logic [WidthsBuilt-1:0] is_width_q;
  field_t offset_q;
  logic [6:0] words_left_q;
  logic sampled_q, drained_q, start, idle, valid_q, takes, drains, ball_valid;
  logic [GroupBits-1:0] group_q;
  logic [4:0] faults;

  // Verification's formats have the lowest codes, so a verify-only build drops the others' logic.
  always_comb begin
    instr = instr_i;
    if (!Private) instr.format = decode_e'({1'b0, instr_i.format[1:0]});
  end

  assign ready_o = !busy_o;
  assign start = valid_i && ready_o;
  assign idle = !busy_o || wipe_i.clear;
  assign done_o = valid_q && group_q == '1;
  assign read_o = start && !is_sampled(instr.format) && instr.format != DecodeZ;
  assign span_o = '{addr: instr.addr, words: WordAddrBits'(4 * width_of(instr.format))};
  assign fault_o = |faults;

  signet_guarded #(
      .Width($bits({instr_q, width_q, sampled_q}))
  ) u_instr (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (start),
      .data_i ({instr, 5'(width_of(instr.format)), is_sampled(instr.format)}),
      .data_o ({instr_q, width_q, sampled_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits({busy_o, drained_q}))
  ) u_flags (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i ({start || (busy_o && !done_o), !start && (drained_q || drains)}),
      .data_o ({busy_o, drained_q}),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width($bits(group_q))
  ) u_group (
      .clk_i,
      .clear_i(wipe_i.clear || start),
      .load_i (valid_q),
      .data_i (group_q + 1'b1),
      .data_o (group_q),
      .fault_o(faults[2])
  );

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {is_width_q, offset_q, words_left_q} <= '0;
    else if (start) begin
      for (int w = 0; w < WidthsBuilt; w++) is_width_q[w] <= width_of(instr.format) == Widths[w];
      offset_q <= field_t'(offset_of(instr.format));
      words_left_q <= span_o.words[6:0];
    end else if (takes) words_left_q <= words_left_q - 1'b1;
  end

  // ---- From words to fields. The unpacker reads past the last word, but those bits are not used.

  logic from_input, offered, wants_word, asks, bits_valid;
  logic [Lanes*FieldBits-1:0] bits;

  assign from_input = instr_q.format == DecodeZ;
  assign offered = sampled_q ? squeeze_valid_i : from_input ? beat_valid_i : word_valid_i;
  assign asks = busy_o && !drained_q && wants_word;
  assign takes = asks && offered;
  assign word_ready_o = asks && !sampled_q && !from_input;
  assign beat_ready_o = asks && from_input;
  assign squeeze_ready_o = asks && sampled_q;
  assign input_short_o = takes && from_input && beat_i.last;
  assign samples_mask_o = instr_q.format == DecodeSampleMask;
  assign squeezed_o = drains && sampled_q;

  always_comb begin
    case (instr_q.format)
      DecodeSampleSecret: drains = done_o;
      DecodeSampleChallenge: drains = ball_valid && !drained_q;
      default: drains = takes && words_left_q == 1;
    endcase
  end

  signet_unpacker #(
      .MaxBits(Lanes * FieldBits),
      .Grain  (Lanes)
  ) u_unpacker (
      .clk_i,
      .clear_i     (idle),
      .step_i      (8'(width_q) << $clog2(Lanes)),
      .word_valid_i(offered || drained_q),
      .word_ready_o(wants_word),
      .word_i      (sampled_q ? squeeze_i : from_input ? beat_i.data : word_i),
      .valid_o     (bits_valid),
      .bits_o      (bits)
  );

  logic bounded_valid;
  logic [Lanes-1:0][3:0] bounded;
  logic [Lanes-1:0][1:0] ball;

  signet_bounded #(
      .Lanes(Lanes)
  ) u_bounded (
      .clk_i,
      .clear_i  (idle),
      .level_i,
      .valid_i  (bits_valid && instr_q.format == DecodeSampleSecret),
      .nibbles_i(bits[4*Lanes-1:0]),
      .valid_o  (bounded_valid),
      .fields_o (bounded)
  );

  signet_ball #(
      .Lanes(Lanes)
  ) u_ball (
      .clk_i,
      .wipe_i,
      .level_i,
      .start_i (start && instr.format == DecodeSampleChallenge),
      .valid_i (bits_valid),
      .byte_i  (bits[7:0]),
      .valid_o (ball_valid),
      .fields_o(ball),
      .fault_o (faults[3])
  );

  field_t [Lanes-1:0] fields, fields_q;
  logic fields_valid, fields_valid_q;

  always_comb begin
    fields = '0;
    fields_valid = bits_valid;
    for (int w = 0; w < WidthsBuilt; w++)
      for (int lane = 0; lane < Lanes; lane++)
        for (int b = 0; b < Widths[w]; b++)
          fields[lane][b] |= is_width_q[w] && bits[lane*Widths[w]+b];
    if (instr_q.format == DecodeSampleSecret) begin
      fields_valid = bounded_valid;
      for (int lane = 0; lane < Lanes; lane++) fields[lane][3:0] = bounded[lane];
    end
    if (instr_q.format == DecodeSampleChallenge) begin
      fields_valid = ball_valid;
      for (int lane = 0; lane < Lanes; lane++) fields[lane][3:0] = 4'(ball[lane]);
    end
  end

  // ---- From fields to coefficients.

  field_t z_low, z_high;  // |z| < gamma1 - beta if its field is strictly between these
  logic [Lanes-1:0] out_of_range, out_of_range_q;

  assign z_low = field_t'(beta(level_i));
  assign z_high = field_t'(by_level(
      level_i,
      2 * gamma1(Level44) - beta(Level44),
      2 * gamma1(Level65) - beta(Level65),
      2 * gamma1(Level87) - beta(Level87)
  ));

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    field_t field;
    coef_t scaled;
    signed_coef_t value_q;

    assign field = fields_q[lane];

    always_comb begin
      scaled = coef_t'(field);
      if (instr_q.format == DecodeMinusT1) scaled = {field[T1Bits-1:0], T0Bits'(0)};
      if (instr_q.format == DecodeMinusSecret) scaled[3:0] = ~field[3:0];
    end

    always_ff @(posedge clk_i) begin
      value_q <= subtract(coef_t'(offset_q), scaled);
      small_o[lane] <= small_t'(field[3:0]);
    end

    always_comb begin
      case (instr_q.format)
        DecodeZ: out_of_range[lane] = field <= z_low || field >= z_high;
        DecodeSecret, DecodeMinusSecret: out_of_range[lane] = field[3:0] > 4'(2 * eta(level_i));
        default: out_of_range[lane] = 1'b0;
      endcase
    end

    assign plain_o[lane] = canonical(value_q);
  end

  always_ff @(posedge clk_i) fields_q <= idle ? '0 : fields;

  signet_guarded #(
      .Width($bits({fields_valid_q, valid_q, out_of_range_q}))
  ) u_check (
      .clk_i,
      .clear_i(idle || done_o),
      .load_i (1'b1),
      .data_i ({fields_valid, fields_valid_q, out_of_range}),
      .data_o ({fields_valid_q, valid_q, out_of_range_q}),
      .fault_o(faults[4])
  );

  assign refuse_o = valid_q && out_of_range_q != '0;
  assign write_plain_o = valid_q && instr_q.to_plain;
  assign plain_addr_o = {SlotBits'(instr_q.target), group_q};
  assign write_small_o = Private && valid_q && instr_q.to_small;
  assign small_addr_o = {instr_q.row, group_q};

  logic unused_addr;
  assign unused_addr = ^{instr_q.addr, beat_i.bytes};

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_stays_in_its_span (.*, .holds_i(!takes || sampled_q || words_left_q != '0));
  signet_assert a_ends_after_its_last_word (.*, .holds_i(!done_o || drained_q || drains));
`endif

endmodule
