// Reads the public key or the signature from the input, at up to one word a cycle, and checks its
// header byte and its length. It outputs the bytes after the header as words: the nonce, then the
// body, then zeros indefinitely.
//
// The signature's length comes before the key. No valid signature has 2^12 bytes or more, so such a
// length is refused. The bytes that are not read here are then hashed with the message.
module signet_falcon_framer
  import signet_pkg::*;
  import signet_falcon_pkg::*;
(
    input  logic          clk_i,
    input  logic          clear_i,
    input  logic          large_i,
    input  format_e       format_i,
    input  logic          running_i,  // low between the key and the signature
    input  logic          signature_i,  // low for the key; holds until the next run
    input  logic          beat_valid_i,
    output logic          beat_ready_o,
    input  beat_t         beat_i,
    output logic          input_short_o,
    output logic          nonce_valid_o,
    output logic    [2:0] nonce_index_o,
    output logic          body_valid_o,
    input  logic          body_ready_i,
    output word_t         word_o,
    output logic          step_o,
    output word_t         newer_o,  // the beat of the last step, with zeros past the segment's end
    output logic          compressed_o,  // known before the body
    output logic          drained_o,  // the body, and three words of zeros, have been taken
    output logic          refuse_o,
    output logic          fault_o
);

  typedef logic [11:0] length_t;

  length_t key_length, padded_length, constant_time_length;
  logic [3:0] log_degree;

  assign key_length = large_i ? 1793 : 897;
  assign padded_length = large_i ? 1280 : 666;
  assign constant_time_length = large_i ? 1577 : 809;
  assign log_degree = large_i ? 10 : 9;

  length_t length_q, left_q;
  word_t newer_q;
  logic [WordBits-1:8] older_q;
  logic [7:0] counts, is_last, is_last_q, is_zero;
  logic [2:0] beats_q, zeros_q;  // in this segment, and since its end; both stop at 7
  logic measured_q, reading_q, more_q, valid_q, in_body, room, step;
  logic [2:0] faults;

  assign in_body = signature_i ? beats_q > 3'(1 + NonceWords) : beats_q > 3'd1;
  assign room = !body_valid_o || body_ready_i;
  assign step = reading_q && room && (beat_valid_i || !more_q);
  assign beat_ready_o = running_i && (!measured_q || (more_q && room));
  assign input_short_o = beat_valid_i && beat_ready_o && beat_i.last;

  assign {step_o, newer_o, fault_o} = {step, newer_q, |faults};
  assign word_o = {newer_q[7:0], older_q};
  assign body_valid_o = valid_q && in_body;
  assign nonce_valid_o = valid_q && !in_body && beats_q > 3'd1;
  assign nonce_index_o = beats_q - 3'd2;
  assign drained_o = in_body && zeros_q > 3'd4;

  for (genvar b = 0; b < 8; b++) begin : g_byte
    assign counts[b] = more_q && left_q > b;
    assign is_last[b] = step && more_q && left_q == b + 1;
    assign is_zero[b] = newer_q[8*b+:8] == '0;

    always_ff @(posedge clk_i) begin
      if (!running_i || (step && !counts[b])) newer_q[8*b+:8] <= '0;
      else if (step) newer_q[8*b+:8] <= beat_i.data[8*b+:8];
    end
  end

  // Bytes cut from a signature would become part of the message, so the byte counts have parity.
  signet_guarded #(
      .Width($bits({measured_q, length_q}))
  ) u_length (
      .clk_i,
      .clear_i(clear_i || (signature_i && !running_i)),
      .load_i (!measured_q && beat_valid_i && running_i),
      .data_i ({1'b1, length_t'(beat_i.data)}),
      .data_o ({measured_q, length_q}),
      .fault_o(faults[0])
  );

  logic more;
  length_t left;

  assign more = reading_q ? more_q && left_q > 8 : measured_q && (!signature_i || length_q != '0);
  assign left = reading_q ? left_q - 8 : signature_i ? length_q : key_length;

  signet_guarded #(
      .Width($bits({reading_q, more_q, left_q}))
  ) u_left (
      .clk_i,
      .clear_i(!running_i),
      .load_i (!reading_q || step),
      .data_i ({reading_q || measured_q, more, left}),
      .data_o ({reading_q, more_q, left_q}),
      .fault_o(faults[1])
  );

  always_ff @(posedge clk_i) begin
    if (!running_i) {valid_q, beats_q, zeros_q, older_q} <= '0;
    else if (room) begin
      valid_q <= step;
      if (step) begin
        older_q <= newer_q[WordBits-1:8];
        if (beats_q != '1) beats_q <= beats_q + 1'b1;
        if (!more_q && zeros_q != '1) zeros_q <= zeros_q + 1'b1;
      end
    end
  end

  // A compressed signature ends in a one bit, so a last byte of zero must be padding.
  logic at_header, fixed_width, too_long, bad_header, bad_format, bad_padding, padded_q, full_q;

  assign at_header = valid_q && beats_q == 3'd1;
  assign fixed_width = newer_q[6];
  assign too_long = running_i && !measured_q && beat_valid_i && beat_i.data >> $bits(length_t) != 0;
  assign bad_header = newer_q[7:0] != {!signature_i ? 4'h0 : fixed_width ? 4'h5 : 4'h3, log_degree};
  assign bad_padding = (is_last_q & is_zero) != '0 && (!padded_q || format_i == FormatCompressed);

  always_comb begin
    if (fixed_width) bad_format = !full_q || format_i inside {FormatCompressed, FormatPadded};
    else bad_format = format_i == FormatConstantTime || (format_i == FormatPadded && !padded_q);
  end

  logic padded, full, compressed, malformed;

  assign {padded, full} = {length_q == padded_length, length_q == constant_time_length};
  assign compressed = running_i && (at_header ? signature_i && !fixed_width : compressed_o);
  assign malformed = too_long || (compressed_o && bad_padding) ||
      (at_header && (bad_header || (signature_i && bad_format)));

  signet_guarded #(
      .Width($bits({padded_q, full_q, is_last_q, compressed_o, refuse_o}))
  ) u_checks (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({padded, full, is_last, compressed, malformed}),
      .data_o ({padded_q, full_q, is_last_q, compressed_o, refuse_o}),
      .fault_o(faults[2])
  );

  logic unused_bytes;
  assign unused_bytes = ^beat_i.bytes;

`ifndef SYNTHESIS
  signet_assert_stream a_body (
      .*, .clear_i(!running_i), .valid_i(body_valid_o), .ready_i(body_ready_i), .data_i(word_o));
`endif

endmodule
