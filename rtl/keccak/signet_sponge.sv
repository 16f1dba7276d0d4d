// A Keccak sponge with words in and words out, each at a word a cycle. It pads the message itself.
// The hash unit knows only these ports, so another sponge that keeps their rules can replace it.
//
// A word of fewer than eight bytes, or of none, ends a message, and the next word begins a new one.
// That drops the rest of the old output, but not before hold_i is low. The output of a message is
// valid only after absorbed_o, and has no end. rate_i and suffix_i stay steady while they matter,
// and so does a word that is offered until it is taken.
module signet_sponge
  import signet_pkg::*;
  import signet_keccak_pkg::*;
#(
    parameter rate_t Rates = Shake256Rate,  // a bit for each value that rate_i takes
    parameter rate_t ShortRates = '0  // more of them, only for messages that are a few words long
) (
    input  logic        clk_i,
    input  wipe_t       wipe_i,
    input  rate_t       rate_i,
    input  logic  [7:0] suffix_i,  // the first byte of the padding
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  word_t       in_data_i,
    input  logic  [3:0] in_bytes_i,
    input  logic        in_fills_i,  // zeros follow this word to the end of its block
    output logic        absorbed_o,  // for one cycle: the whole message is in the state
    input  logic        hold_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output word_t       out_data_o,
    output logic        fault_o
);

  localparam rate_t AllRates = Rates | ShortRates;
  localparam int BlockWords = words_of(Rates), RateWords = words_of(AllRates);

  // One word waits in a register, and then goes to its place in the block.
  word_t waiting_q, padded;
  logic waiting_valid_q, waiting_fills_q;
  logic [7:0] has_byte, has_byte_q, may_pad;
  logic [5:0] faults;
  logic clear;
  word_t [BlockWords-1:0] block_q;
  word_t [RateWords-1:0] block;
  logic [BlockWords-1:0] place_q;  // one-hot; none in a full block; all, to empty it
  logic full_q, first_q, last_q, handed_q, restarts, offers, block_ready, handed, place, ends, fills;

  always_comb begin
    for (int b = 0; b < 8; b++) begin
      has_byte[b] = 4'(b) < in_bytes_i;
      padded[8*b+:8] = has_byte_q[b] ? waiting_q[8*b+:8] : may_pad[b] ? suffix_i : 8'h00;
    end
    if (handed_q) padded = '0;
    block = $bits(block)'(block_q);
    for (int i = 0; i < RateWords; i++) if (AllRates[i]) block[i][63] |= last_q && rate_i[i];
  end

  assign clear = wipe_i.clear;
  assign in_ready_o = !waiting_valid_q || !full_q;
  assign place = waiting_valid_q && !full_q;
  assign restarts = first_q && !hold_i && (full_q ? !handed_q : waiting_valid_q && ends);
  assign offers = full_q && !handed_q && !first_q;
  assign handed = offers && block_ready;
  assign may_pad = {has_byte_q[6:0], 1'b1};
  assign ends = !has_byte_q[7];
  assign fills = ends || waiting_fills_q || (rate_t'(place_q) & rate_i & Rates) != '0;
  assign fault_o = |faults;

  always_ff @(posedge clk_i) begin
    if (clear) waiting_q <= '0;
    else if (in_ready_o) waiting_q <= in_data_i;

    // The place follows the waiting word until that is valid, so its enable is a register.
    for (int i = 0; i < BlockWords; i++) if (place_q[i]) block_q[i] <= padded;
  end

  signet_guarded #(
      .Width($bits({waiting_valid_q, has_byte_q, waiting_fills_q}))
  ) u_waiting (
      .clk_i,
      .clear_i(clear),
      .load_i (in_ready_o),
      .data_i ({in_valid_i, has_byte, in_fills_i}),
      .data_o ({waiting_valid_q, has_byte_q, waiting_fills_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width  ($bits({full_q, last_q, place_q})),
      .Cleared({2'b10, {BlockWords{1'b1}}})
  ) u_place (
      .clk_i,
      .clear_i(clear),
      .load_i (place || handed || handed_q),
      .data_i (handed_q ? {2'b00, BlockWords'(1)} :
          full_q ? {1'b1, last_q, {BlockWords{1'b1}}} : {fills, ends, fills ? '0 : place_q << 1}),
      .data_o ({full_q, last_q, place_q}),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width  ($bits(first_q)),
      .Cleared(1)
  ) u_first (
      .clk_i,
      .clear_i(clear),
      .load_i (1'b1),
      .data_i (first_q ? !restarts : handed && last_q),
      .data_o (first_q),
      .fault_o(faults[2])
  );

  // The core reads a block in the cycle after it took it. A clear empties the block the same way.
  signet_guarded #(
      .Width  ($bits({handed_q, absorbed_o})),
      .Cleared(2'b10)
  ) u_handed (
      .clk_i,
      .clear_i(clear),
      .load_i (1'b1),
      .data_i ({handed, handed && last_q}),
      .data_o ({handed_q, absorbed_o}),
      .fault_o(faults[4])
  );

  logic word_wanted, word_next, word_valid;
  word_t word;

  signet_keccak_core #(
      .RateWords(RateWords)
  ) u_core (
      .clk_i,
      .clear_i      (clear),
      .restart_i    (restarts),
      .last_word_i  (last_word_of(rate_i, AllRates)),
      .block_valid_i(offers),
      .block_ready_o(block_ready),
      .block_last_i (last_q),
      .block_i      (block),
      .word_wanted_i(word_wanted),
      .word_next_o  (word_next),
      .word_valid_o (word_valid),
      .word_o       (word),
      .fault_o      (faults[3])
  );

  signet_squeezed_words u_output (
      .clk_i,
      .wipe_i,
      .restart_i(restarts),
      .wanted_o (word_wanted),
      .next_i   (word_next),
      .valid_i  (word_valid),
      .word_i   (word),
      .valid_o  (out_valid_o),
      .ready_i  (out_ready_i),
      .word_o   (out_data_o),
      .fault_o  (faults[5])
  );

`ifndef SYNTHESIS
  wire clear_i = clear;
  signet_assert a_place_is_one_hot (.*, .holds_i(handed_q || $onehot({full_q, place_q})));
  signet_assert a_rate_is_built (
      .*, .holds_i(!place || ($onehot(rate_i) && (rate_i & AllRates) != '0)));
`endif

endmodule
