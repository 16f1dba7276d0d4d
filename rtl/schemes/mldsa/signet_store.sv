// ML-DSA's store unit. It rounds and checks a polynomial of the result bank, and packs it into the
// word memory. It handles one group of Lanes coefficients or one word a cycle, whichever is slower,
// and the next instruction may follow without a gap. Only the issue stage stalls; the pipeline
// stages after it never do.
module signet_store
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter int Lanes = 2,
    parameter bit Private = 1,  // has the formats of key generation and signing
    parameter bit Verifies = 1,
    parameter bit Opens = 0,  // a read opens shares, which takes longer, and t comes with s2 in it
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int AddrBits = SlotBits + GroupBits
) (
    input  logic                      clk_i,
    input  wipe_t                     wipe_i,
    input  level_e                    level_i,
    input  logic                      valid_i,
    output logic                      ready_o,
    input  store_t                    instr_i,
    output logic                      done_o,
    output logic                      busy_o,
    output logic                      reject_o,  // a norm is too large, or hints are too many
    output logic                      refuse_o,  // the signature's hints are malformed
    input  logic                      write_hints_i,
    input  logic   [             3:0] hints_addr_i,
    input  word_t                     hints_i,
    output logic                      read_o,
    output logic   [    AddrBits-1:0] result_addr_o,
    input  coef_t  [       Lanes-1:0] result_i,
    output logic   [   GroupBits+2:0] small_raddr_o,
    input  small_t [       Lanes-1:0] small_i,
    output logic                      write_small_o,
    output logic   [   GroupBits+2:0] small_waddr_o,
    output small_t [       Lanes-1:0] small_o,
    output logic                      write_word_o,
    output logic   [WordAddrBits-1:0] word_addr_o,
    output word_t                     word_o,
    output logic                      fault_o
);

  localparam int LaneBits = $clog2(Lanes);
  localparam int MaxBits = Lanes * (Private ? FieldBits : SmallBits);
  localparam int Grain = Private ? Lanes : 2 * Lanes;
  localparam int GrainBits = $clog2(Grain);

  function automatic int width_of(encode_e format);  // 0 if it packs nothing
    case (format)
      EncodeSecret: return secret_bits(level_i);
      EncodeT1: return T1Bits;
      EncodeT0: return T0Bits;
      EncodeZ: return mask_bits(level_i);
      EncodeHigh, EncodeUseHint: return high_bits(level_i);
      EncodeHints: return 8 / Lanes;  // a byte at a time
      default: return 0;
    endcase
  endfunction

  function automatic logic walks_hints(encode_e format);
    return Verifies && format inside {EncodeUseHint, EncodeCheckPadding};
  endfunction

  // ---- Issue.

  typedef struct packed {
    logic                    group;     // a group enters the lanes
    encode_e                 format;
    logic [2:0]              row;
    logic [6:0]              index;     // of the group, or of the byte of the hints
    logic [Lanes-1:0]        hints;
    logic [5:GrainBits]      position;
    logic                    word;      // a word leaves the packer
    logic [WordAddrBits-1:0] addr;
    logic                    last;
  } step_t;

  store_t instr, instr_q, instr_d;
  logic [6:0] index_q, last_index;
  logic [7:GrainBits] group_bits_q, owed_q, owed;  // bits that are not yet in a word
  logic [2:0] faults;
  logic start, groups_left_q, final_q, wide, walks, has_room, hints_ready;
  logic [Lanes-1:0] hints;
  step_t step;

  // Verification's formats have the lowest codes, so a verify-only build drops the others' logic.
  always_comb begin
    instr = instr_i;
    if (!Private) instr.format = encode_e'({3'b000, instr_i.format[0]});
  end

  assign last_index = instr_q.format == EncodeHints ?
      7'(hint_bytes(level_i)) | 7'd7 : 7'(2 ** GroupBits - 1);  // whole words
  assign wide = MaxBits > WordBits && group_bits_q > $bits(owed)'(WordBits / Grain);
  assign owed = step.group ? owed_q + group_bits_q : owed_q;

  assign walks = walks_hints(instr_q.format);
  assign has_room = MaxBits <= WordBits || owed_q[7:6] == '0;

  assign step.group = groups_left_q && has_room && (hints_ready || !walks);
  assign step.format = instr_q.format;
  assign step.row = instr_q.row;
  assign step.index = index_q;
  assign step.hints = hints;
  assign step.position = owed_q[5:GrainBits];
  assign step.word = owed[7:6] != '0;
  assign step.addr = instr_q.addr;
  assign step.last = wide ? !groups_left_q && owed_q[7:6] == 2'd1 : step.group && final_q;
  // The hint decoder answers too late in the cycle to let the next instruction in.
  assign ready_o = !busy_o || (wide ? step.last : final_q && has_room && !walks);
  assign start = valid_i && ready_o;
  assign fault_o = |faults;

  always_comb begin
    instr_d = instr_q;
    instr_d.addr = instr_q.addr + 1'b1;
    if (ready_o) instr_d = instr;
  end

  signet_guarded #(
      .Width($bits(instr_q))
  ) u_instr (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (ready_o || step.word),
      .data_i (instr_d),
      .data_o (instr_q),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits({groups_left_q, final_q, index_q}))
  ) u_index (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (ready_o || step.group),
      .data_i (ready_o ? {valid_i, valid_i && instr.format == EncodeCheckPadding, 7'd0} :
          {!final_q, index_q == last_index - 1'b1, index_q + 1'b1}),
      .data_o ({groups_left_q, final_q, index_q}),
      .fault_o(faults[1])
  );

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {busy_o, group_bits_q, owed_q} <= '0;
    else begin
      owed_q <= {owed[7:6] - 2'(step.word), owed[5:GrainBits]};
      busy_o <= start || (busy_o && !step.last);
      if (ready_o) group_bits_q <= $bits(owed)'(width_of(instr.format) << LaneBits >> GrainBits);
    end
  end

  assign read_o = groups_left_q && !(Opens && instr_q.format == EncodeHints);
  assign result_addr_o = {SlotBits'(instr_q.source), index_q[GroupBits-1:0]};
  assign small_raddr_o = {instr_q.row, index_q[GroupBits-1:0]};

  if (Verifies) begin : g_decoder
    signet_hint_decoder #(
        .Lanes(Lanes)
    ) u_hint_decoder (
        .clk_i,
        .wipe_i,
        .level_i,
        .write_i    (write_hints_i),
        .waddr_i    (hints_addr_i),
        .wdata_i    (hints_i),
        .start_i    (start && walks_hints(instr.format)),
        .padding_i  (instr_q.format == EncodeCheckPadding),
        .group_i    (index_q[GroupBits-1:0]),
        .valid_o    (hints_ready),
        .take_i     (step.group && walks),
        .last_i     (final_q),
        .hints_o    (hints),
        .malformed_o(refuse_o),
        .fault_o    (faults[2])
    );
  end else begin : g_no_decoder
    logic unused_hints;
    assign {hints_ready, hints, refuse_o, faults[2]} = '0;
    assign unused_hints = ^{write_hints_i, hints_addr_i, hints_i};
  end

  // ---- The pipeline: ReadCycles to read, RoundCycles to round, one to join and two to pack.

  localparam int ReadCycles = Opens ? 5 : 2;
  localparam int Rounded = ReadCycles + RoundCycles, Joined = Rounded + 1, Packed = Joined + 2;

  step_t [Packed:1] steps_q;
  encode_e [RoundCycles-1:0] formats;
  field_t [Lanes-1:0] fields;
  logic [Lanes-1:0] too_large, made_hints;
  step_t rounded;

  // The wipe flushes this line. Without a reset, most of it maps to shift-register LUTs.
  always_ff @(posedge clk_i) steps_q <= {steps_q[Packed-1:1], step};

  for (genvar s = 0; s < RoundCycles; s++) begin : g_format
    if (Opens && s == 2) begin : g_register
      // With no s2 to add, nothing taps the line earlier. This reset ends the shift-register LUT.
      encode_e format_q;
      always_ff @(posedge clk_i)
        format_q <= wipe_i.clear ? EncodeUseHint : steps_q[ReadCycles+s-1].format;
      assign formats[s] = format_q;
    end else begin : g_tap
      assign formats[s] = steps_q[ReadCycles+s].format;
    end
  end

  assign rounded = steps_q[Rounded];

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    signet_round #(
        .Private(Private),
        .AddsS2 (!Opens)
    ) u_round (
        .clk_i,
        .clear_i    (wipe_i.clear),
        .level_i,
        .format_i   (formats),
        .r_i        (result_i[lane]),
        .small_i    (small_i[lane]),
        .hint_i     (steps_q[Rounded-1].hints[lane]),
        .field_o    (fields[lane]),
        .too_large_o(too_large[lane]),
        .hint_o     (made_hints[lane])
    );
    assign small_o[lane] = fields[lane][SmallBits-1:0];
  end

  assign write_small_o = rounded.group && rounded.format == EncodeCheckLow;
  assign small_waddr_o = {rounded.row, rounded.index[GroupBits-1:0]};

  logic too_many_hints, first_hints;
  logic [7:0] hint_byte;
  logic [6:0] position_q;  // Its reset keeps it out of a shift-register LUT, which is too slow here.

  always_ff @(posedge clk_i) position_q <= wipe_i.clear ? '0 : steps_q[Rounded-2].index;

  assign first_hints = steps_q[Rounded-1].group && formats[RoundCycles-1] == EncodeMakeHint &&
      {steps_q[Rounded-1].row, steps_q[Rounded-1].index} == '0;

  signet_hint_encoder #(
      .Lanes(Lanes)
  ) u_hint_encoder (
      .clk_i,
      .wipe_i,
      .level_i,
      .restart_i (first_hints),
      .valid_i   (rounded.group && rounded.format == EncodeMakeHint),
      .row_i     (rounded.row),
      .group_i   (rounded.index[GroupBits-1:0]),
      .hints_i   (made_hints),
      .too_many_o(too_many_hints),
      .position_i(position_q),
      .byte_o    (hint_byte)
  );

  always_ff @(posedge clk_i)
    reject_o <= Private && ((rounded.group && |too_large) || too_many_hints);

  // ---- Packing.

  localparam int Widths[7] = '{4, 6, 3, T1Bits, T0Bits, 18, 20};
  localparam int WidthsBuilt = Private ? $size(Widths) : 2;

  logic [WidthsBuilt-1:0] is_width_q;
  logic [MaxBits-1:0] joined, joined_q;

  always_comb begin
    joined = '0;
    for (int w = 0; w < WidthsBuilt; w++)
      for (int lane = 0; lane < Lanes; lane++)
        for (int b = 0; b < Widths[w]; b++)
          joined[lane*Widths[w]+b] |= is_width_q[w] && fields[lane][b];
    if (Private && rounded.format == EncodeHints) joined[7:0] = hint_byte;
  end

  always_ff @(posedge clk_i) begin
    for (int w = 0; w < WidthsBuilt; w++)
      is_width_q[w] <= width_of(formats[RoundCycles-1]) == Widths[w];
    joined_q <= rounded.group ? joined : '0;
  end

  signet_packer #(
      .MaxBits(MaxBits),
      .Grain  (Grain)
  ) u_packer (
      .clk_i,
      .clear_i   (wipe_i.clear),
      .bits_i    (joined_q),
      .position_i(steps_q[Joined].position),
      .take_i    (steps_q[Joined].word),
      .word_o
  );

  assign write_word_o = steps_q[Packed].word;
  assign word_addr_o = steps_q[Packed].addr;
  assign done_o = steps_q[Packed].last;

  logic unused_fields;
  assign unused_fields = ^{steps_q[Packed], rounded, fields};

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_ends_on_a_whole_word (.*, .holds_i(!step.last || owed[5:GrainBits] == '0));
`endif

endmodule
