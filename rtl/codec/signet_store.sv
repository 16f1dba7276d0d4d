// The store unit: rounds and checks a polynomial of the result bank, and packs it into the word
// memory. It takes a group a cycle, or as many cycles as the group has words, and never stalls.
module signet_store
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter int Lanes = 2,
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
    output logic                      reject_o,
    output logic                      read_o,
    output logic   [    AddrBits-1:0] result_addr_o,
    input  coef_t  [       Lanes-1:0] result_i,
    output logic   [   GroupBits+2:0] small_raddr_o,
    input  small_t [       Lanes-1:0] small_i,
    output logic                      write_small_o,
    output logic   [   GroupBits+2:0] small_waddr_o,
    output small_t [       Lanes-1:0] small_o,
    output logic                      read_hints_o,
    output logic   [   GroupBits+2:0] hints_addr_o,
    input  logic   [       Lanes-1:0] hints_i,
    output logic                      write_word_o,
    output logic   [WordAddrBits-1:0] word_addr_o,
    output word_t                     word_o
);

  localparam int GroupWidth = Lanes * FieldBits;
  localparam int PieceBits = GroupWidth < WordBits ? GroupWidth : WordBits;
  localparam int Pieces = (GroupWidth + WordBits - 1) / WordBits;

  // ---- Issue. A group wider than a word goes through the lanes once for each word's worth.

  typedef struct packed {
    logic       valid;
    logic       last;
    logic [1:0] piece;
    logic [6:0] index;  // of the group, or of the byte of the hints
  } step_t;

  store_t instr_q;
  logic [4:0] width_q;  // of a field; 0 if the format packs nothing
  logic [7:0] group_bits;
  logic issuing_q, last_piece;
  logic [1:0] piece_q;
  logic [6:0] index_q, last_index;
  step_t issued, asking, rounded_q;

  function automatic int width_of(encode_e format);
    case (format)
      EncodeSecret: return secret_bits(level_i);
      EncodeT1: return T1Bits;
      EncodeT0: return T0Bits;
      EncodeZ: return mask_bits(level_i);
      EncodeHigh, EncodeUseHint: return high_bits(level_i);
      EncodeHints: return 8 / Lanes;
      default: return 0;
    endcase
  endfunction

  assign group_bits = 8'(width_q) << $clog2(Lanes);
  assign last_piece = Pieces == 1 || group_bits <= {piece_q + 1'b1, 6'b0};
  assign last_index = 7'(instr_q.format != EncodeHints ? 2 ** GroupBits - 1 : by_level(
      level_i, hint_bytes(Level44) - 1, hint_bytes(Level65) - 1, hint_bytes(Level87) - 1
  ));
  assign issued = '{issuing_q, issuing_q && last_piece && index_q == last_index, piece_q, index_q};
  assign ready_o = !busy_o;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {busy_o, issuing_q, instr_q, width_q, piece_q, index_q, word_addr_o} <= '0;
    else if (valid_i && ready_o) begin
      {busy_o, issuing_q} <= 2'b11;
      {piece_q, index_q} <= '0;
      instr_q <= instr_i;
      width_q <= 5'(width_of(instr_i.format));
      word_addr_o <= instr_i.addr;
    end else begin
      if (issuing_q) begin
        piece_q <= last_piece ? '0 : piece_q + 1'b1;
        if (last_piece) index_q <= index_q + 1'b1;
      end
      if (issued.last) issuing_q <= 1'b0;
      if (write_word_o) word_addr_o <= word_addr_o + 1'b1;
      if (done_o) busy_o <= 1'b0;
    end
  end

  assign read_o = issuing_q;
  assign result_addr_o = {SlotBits'(instr_q.source), index_q[GroupBits-1:0]};
  assign small_raddr_o = {instr_q.row, index_q[GroupBits-1:0]};

  // ---- The lanes. The hint decoder answers a cycle after it is asked.

  step_t asked_q;
  field_t [Lanes-1:0] fields;
  logic [Lanes-1:0] too_large, made_hints;

  signet_delay #(
      .Width ($bits(step_t)),
      .Cycles(RoundCycles)
  ) u_step (
      .clk_i,
      .clear_i(wipe_i.clear),
      .data_i (issued),
      .data_o (asking)
  );

  always_ff @(posedge clk_i) {asked_q, rounded_q} <= wipe_i.clear ? '0 : {asking, asked_q};

  assign read_hints_o = asking.valid && instr_q.format == EncodeUseHint;
  assign hints_addr_o = {instr_q.row, asking.index[GroupBits-1:0]};

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    signet_round u_round (
        .clk_i,
        .clear_i    (wipe_i.clear),
        .level_i,
        .format_i   (instr_q.format),
        .r_i        (result_i[lane]),
        .small_i    (small_i[lane]),
        .hint_i     (hints_i[lane]),
        .field_o    (fields[lane]),
        .too_large_o(too_large[lane]),
        .hint_o     (made_hints[lane])
    );
    assign small_o[lane] = fields[lane][SmallBits-1:0];
  end

  assign write_small_o = rounded_q.valid && instr_q.format == EncodeCheckLow;
  assign small_waddr_o = {instr_q.row, rounded_q.index[GroupBits-1:0]};

  logic too_many_hints, checks_norm;
  logic [7:0] hint_byte;

  signet_hint_encoder #(
      .Lanes(Lanes)
  ) u_hint_encoder (
      .clk_i,
      .wipe_i,
      .level_i,
      .restart_i (valid_i && ready_o && instr_i.format == EncodeMakeHint && instr_i.row == '0),
      .valid_i   (rounded_q.valid && instr_q.format == EncodeMakeHint),
      .row_i     (instr_q.row),
      .group_i   (rounded_q.index[GroupBits-1:0]),
      .hints_i   (made_hints),
      .too_many_o(too_many_hints),
      .position_i(asked_q.index),
      .byte_o    (hint_byte)
  );

  assign checks_norm = instr_q.format inside {EncodeZ, EncodeCheckZ, EncodeCheckLow, EncodeCheckCt0};

  always_ff @(posedge clk_i)
    reject_o <= (rounded_q.valid && checks_norm && too_large != '0) || too_many_hints;

  // ---- Packing.

  localparam int Widths[7] = '{3, 4, 6, T1Bits, T0Bits, 18, 20};

  logic [Pieces*WordBits-1:0] joined;
  logic [PieceBits-1:0] piece_bits_q;
  logic [6:0] piece_length_q;
  logic piece_valid_q;
  logic [2:0] last_q;
  logic [7:0] bits_left;

  always_comb begin
    joined = '0;
    for (int w = 0; w < $size(Widths); w++)
      for (int lane = 0; lane < Lanes; lane++)
        for (int b = 0; b < Widths[w]; b++)
          joined[lane*Widths[w]+b] |= width_q == 5'(Widths[w]) && fields[lane][b];
    if (instr_q.format == EncodeHints) joined[7:0] = hint_byte;
  end

  assign bits_left = group_bits - {Pieces > 1 ? rounded_q.piece : 2'b00, 6'b0};
  assign done_o = last_q[2];

  always_ff @(posedge clk_i) begin
    piece_valid_q <= rounded_q.valid && width_q != '0;
    piece_bits_q <= PieceBits'(joined >> WordBits * (Pieces > 1 ? int'(rounded_q.piece) : 0));
    piece_length_q <= bits_left > 8'(WordBits) ? 7'(WordBits) : bits_left[6:0];
    last_q <= wipe_i.clear ? '0 : {last_q[1:0], rounded_q.last};
  end

  signet_packer #(
      .MaxBits(PieceBits),
      .Grain  (Lanes)
  ) u_packer (
      .clk_i,
      .clear_i (wipe_i.clear),
      .valid_i (piece_valid_q),
      .last_i  (last_q[0]),
      .length_i(piece_length_q),
      .bits_i  (piece_bits_q),
      .valid_o (write_word_o),
      .word_o
  );

  logic unused_fields;
  assign unused_fields = ^{instr_q.addr, rounded_q.index};

endmodule
