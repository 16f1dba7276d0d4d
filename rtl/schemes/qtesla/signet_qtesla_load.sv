// qTESLA's load unit. It decodes a polynomial from the input, or samples one, and writes it to the
// bank at up to one coefficient a cycle.
//
// The input and each cSHAKE request hold a known number of pieces, one for each candidate. A
// sampler makes further requests, each with the next domain separator, until it has enough
// coefficients. Most pieces hold a bit field that encodes the coefficient `field - offset`.
module signet_qtesla_load
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_qtesla_pkg::*;
#(
    parameter int Lanes = 4
) (
    input  logic                           clk_i,
    input  wipe_t                          wipe_i,
    input  set_e                           set_i,
    input  logic         [            7:0] retries_i,
    input  logic                           valid_i,
    output logic                           ready_o,
    input  qtesla_load_t                   instr_i,
    output logic                           done_o,
    output logic                           busy_o,
    output logic                           refuse_o,  // z is too large
    output logic                           reject_o,  // a secret fails its check
    input  logic                           beat_valid_i,
    output logic                           beat_ready_o,
    input  beat_t                          beat_i,
    output logic                           input_short_o,
    output seed_t                          seed_o,
    input  logic                           seeded_i,
    input  logic                           squeeze_valid_i,
    output logic                           squeeze_ready_o,
    input  word_t                          squeeze_i,
    output logic         [      Lanes-1:0] write_o,
    output qtesla_addr_t                   addr_o,
    output qtesla_coef_t                   coef_o
);

  // ---- The format of the pieces, for each parameter set and origin.

  typedef struct packed {
    logic [5:0]   step;          // bits of a piece
    qtesla_coef_t mask;          // of its field
    qtesla_coef_t offset;
    logic         is_signed;     // the offset is then the sign bit, which is flipped
    logic [9:0]   words;         // of the input
    logic [12:0]  first_pieces;
    logic [9:0]   later_pieces;
    logic [11:0]  wanted;
    logic         shake128;
    logic [10:0]  largest_sum;
  } format_t;

  function automatic format_t format_of(set_e set, origin_e origin);
    logic is_signed = origin inside {OriginSecret, OriginZ};
    int bits = origin == OriginSecret ? Sets[set].secret_bits :
        origin inside {OriginZ, OriginMask} ? Sets[set].z_bits : Sets[set].q_bits;
    int step = bits, offset = is_signed ? 2 ** (bits - 1) : Sets[set].q;
    int first = Sets[set].n, later = 0;
    logic unused_bits = ^{step, offset, first, later};
    case (origin)
      OriginPublic: begin
        step  = bits > 24 ? 32 : 24;
        first = 168 * 8 * Sets[set].matrix_blocks / step;
        later = bits > 24 ? 40 : 56;
      end
      OriginMask: begin
        step   = 24;
        later  = Sets[set].rate / 3;
        offset = 2 ** (bits - 1) - 1;
      end
      OriginChallenge: {step, first, later} = {32'd24, 32'd56, 32'd56};
      OriginGaussE, OriginGaussS: {first, later} = {2{Sets[set].chunk}};
      default: ;
    endcase
    return '{
        step: 6'(step),
        mask: qtesla_coef_t'(2 ** bits - 1),
        offset: qtesla_coef_t'(offset),
        is_signed: is_signed,
        words: 10'(Sets[set].n * bits / WordBits),
        first_pieces: 13'(first),
        later_pieces: 10'(later),
        wanted: 12'(origin == OriginChallenge ? Sets[set].weight : Sets[set].n),
        shake128: Sets[set].rate == 168 || origin inside {OriginPublic, OriginChallenge},
        largest_sum: 11'(origin == OriginGaussE ? Sets[set].e_sum : Sets[set].s_sum)
    };
  endfunction

  format_t formats[32], format_q;
  qtesla_signed_t z_tops[4], z_bottoms[4];

  for (genvar set = 0; set < 4; set++) begin : g_set
    assign z_tops[set] = qtesla_signed_t'(largest_z(set_e'(set)));
    assign z_bottoms[set] = qtesla_signed_t'(-largest_z(set_e'(set)));
    for (genvar origin = 0; origin < 8; origin++) begin : g_origin
      localparam format_t Format = format_of(set_e'(set), origin_e'(origin));
      assign formats[8*set+origin] = Format;
    end
  end

  // ---- Control.

  typedef enum logic [2:0] {
    Idle,
    Starting,
    Asking,
    Awaiting,
    Reading,
    Settling,  // until the last pieces are counted
    Checking
  } state_e;

  state_e state_q;
  qtesla_load_t instr_q;
  logic [12:0] pieces_q;
  logic [11:0] count_q;
  logic [9:0] words_q;
  logic [7:0] requests_q, nu;
  logic idle, from_input, gaussian, challenge, piece, keeps, enough, settled, checked, places_ready;

  assign ready_o = state_q == Idle;
  assign busy_o = !ready_o;
  assign idle = ready_o || wipe_i.clear;
  assign from_input = instr_q.origin inside {OriginSecret, OriginZ, OriginT};
  assign gaussian = instr_q.origin inside {OriginGaussE, OriginGaussS};
  assign challenge = instr_q.origin == OriginChallenge;
  assign enough = count_q == format_q.wanted;
  assign done_o = checked || (state_q == Settling && settled && enough && !gaussian);

  // Sampled polynomials are numbered from 1, and every try for s comes after the e that was kept.
  assign nu = retries_i + (instr_q.origin == OriginGaussS ? 8'd2 : 8'd1);
  assign seed_o = '{
          valid: state_q == Asking,
          custom: 1'b1,
          shake128: format_q.shake128,
          addr: instr_q.seed,
          nonce: {gaussian || instr_q.origin == OriginMask ? nu : 8'd0, requests_q}
      };

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) begin
      state_q <= Idle;
      {instr_q, format_q, pieces_q, count_q, words_q, requests_q} <= '0;
    end else begin
      if (piece) pieces_q <= pieces_q - 1'b1;
      if (keeps) count_q <= count_q + 1'b1;
      if (beat_valid_i && beat_ready_o) words_q <= words_q - 1'b1;
      case (state_q)
        Idle: begin
          {instr_q, format_q} <= {instr_i, formats[{set_i, instr_i.origin}]};
          if (valid_i) state_q <= Starting;
        end
        Starting: begin
          {pieces_q, words_q} <= {format_q.first_pieces, format_q.words};
          {count_q, requests_q} <= '0;
          state_q <= from_input ? Reading : Asking;
        end
        Asking: state_q <= Awaiting;
        Awaiting: if (seeded_i) state_q <= Reading;
        Reading: if (enough || (piece && pieces_q == 1)) state_q <= Settling;
        Settling:
        if (settled) begin
          {pieces_q, requests_q} <= {13'(format_q.later_pieces), requests_q + 1'b1};
          state_q <= !enough ? Asking : gaussian ? Checking : Idle;
        end
        default: if (checked) state_q <= Idle;
      endcase
    end
  end

  // ---- Pieces. The unpacker reads past the input's last word, but those bits are not used.

  logic reading, offered, wants_word, gauss_wants_word, bits_valid, gauss_taken, gauss_busy;
  logic sample_valid, sample_negative;
  logic [7:0] sample_size;
  logic [QteslaBits-1:0] bits;

  assign reading = state_q == Reading && !wipe_i.clear;
  assign offered = from_input ? beat_valid_i || words_q == '0 :
      squeeze_valid_i && (places_ready || !challenge);
  assign beat_ready_o = reading && from_input && wants_word && words_q != '0;
  assign input_short_o = beat_valid_i && beat_ready_o && beat_i.last;
  assign squeeze_ready_o = reading && !from_input &&
      (gaussian ? gauss_wants_word : wants_word && (places_ready || !challenge));
  assign piece = gaussian ? gauss_taken : reading && bits_valid;

  signet_unpacker #(
      .MaxBits(QteslaBits),
      .Grain  (1)
  ) u_unpacker (
      .clk_i,
      .clear_i     (!reading || gaussian),
      .step_i      (8'(format_q.step)),
      .word_valid_i(offered),
      .word_ready_o(wants_word),
      .word_i      (from_input ? beat_i.data : squeeze_i),
      .valid_o     (bits_valid),
      .bits_o      (bits)
  );

  signet_qtesla_gauss u_gauss (
      .clk_i,
      .clear_i     (idle),
      .set_i,
      .word_valid_i(reading && gaussian && squeeze_valid_i),
      .word_ready_o(gauss_wants_word),
      .word_i      (squeeze_i),
      .taken_o     (gauss_taken),
      .busy_o      (gauss_busy),
      .valid_o     (sample_valid),
      .negative_o  (sample_negative),
      .size_o      (sample_size)
  );

  signet_qtesla_largest u_largest (
      .clk_i,
      .wipe_i,
      .weight_i   (6'(Sets[set_i].weight)),
      .limit_i    (format_q.largest_sum),
      .valid_i    (sample_valid),
      .size_i     (sample_size),
      .scan_i     (state_q == Checking),
      .done_o     (checked),
      .too_large_o(reject_o)
  );

  // ---- Coefficients.

  qtesla_coef_t field, flipped, q_q;
  logic signed [8:0] sample;
  qtesla_signed_t value_q;
  logic [10:0] place_q, index;
  logic valid_q, all_ones_q, free, wanted;

  assign field = bits & format_q.mask;
  assign flipped = format_q.is_signed ? field ^ format_q.offset : field;
  assign sample = sample_negative ? -9'(sample_size) : 9'(sample_size);

  signet_qtesla_places u_places (
      .clk_i,
      .wipe_i,
      .clear_i(idle),
      .ready_o(places_ready),
      .take_i (valid_q && challenge),
      .place_i(place_q),
      .free_o (free)
  );

  always_comb begin
    case (instr_q.origin)
      OriginPublic: wanted = value_q < 0;
      OriginMask: wanted = !all_ones_q;
      OriginChallenge: wanted = free;
      default: wanted = 1'b1;
    endcase

    // Set II samples its public polynomial in natural order, but its NTTs bit-reverse each block.
    index = challenge ? place_q : count_q[10:0];
    if (instr_q.origin == OriginPublic && set_i == SetII) index[6:0] = {<<{count_q[6:0]}};
  end

  assign keeps   = valid_q && wanted && !enough;
  assign settled = !valid_q && !gauss_busy;

  always_ff @(posedge clk_i) begin
    q_q <= qtesla_coef_t'(Sets[set_i].q);
    all_ones_q <= field == format_q.mask;
    place_q <= {bits[2:0], bits[15:8]} & (11'(Sets[set_i].n) - 1'b1);

    if (gaussian) value_q <= qtesla_signed_t'(sample);
    else if (challenge) value_q <= bits[16] ? -1 : 1;
    else value_q <= {1'b0, flipped} - {1'b0, format_q.offset};

    valid_q <= !idle && (gaussian ? sample_valid : piece);
    write_o <= Lanes'(keeps) << index[$clog2(Lanes)-1:0];
    addr_o <= row_of(instr_q.target, Lanes) + qtesla_addr_t'(index[PlaceBits-1:$clog2(Lanes)]);
    coef_o <= residue(value_q, q_q);
    refuse_o <= valid_q && instr_q.origin == OriginZ &&
        (value_q > z_tops[set_i] || value_q < z_bottoms[set_i]);
  end

  logic unused_fields;
  assign unused_fields = ^beat_i.bytes;

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_stays_in_its_request (.*, .holds_i(!piece || pieces_q != '0));
  signet_assert a_places_are_cleared_first (.*, .holds_i(!(valid_q && challenge) || places_ready));
  signet_assert a_scan_follows_all_samples (.*, .holds_i(!sample_valid || state_q != Checking));
`endif

endmodule
