// A Keccak sponge with words in and words out, each at a word a cycle. It pads the message itself.
// The hash unit knows only these ports, so another sponge that keeps their rules can replace it.
//
// A word of fewer than eight bytes, or of none, ends a message, and the next word begins a new one.
// That drops the rest of the old output, but not before hold_i is low. The output of a message is
// valid only after absorbed_o, and has no end. rate_i and suffix_i stay steady while they matter.
module signet_sponge
  import signet_pkg::*;
#(
    parameter rate_t Rates = Shake256Rate,  // a bit for each value that rate_i takes
    parameter rate_t ShortRates = '0  // more of them, only for messages that are a few words long
) (
    input  logic        clk_i,
    input  logic        clear_i,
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

  localparam int BlockWords = $clog2(int'(Rates) + 1);
  localparam int RateWords = larger(BlockWords, $clog2(int'(ShortRates) + 1));

  // One word waits in a register, and then goes to its place in the block.
  word_t waiting_q, padded;
  logic waiting_valid_q, waiting_fills_q;
  logic [3:0] waiting_bytes_q, faults;
  word_t [BlockWords-1:0] block_q;
  word_t [RateWords-1:0] block;
  logic [BlockWords-1:0] place_q;  // one-hot
  logic [4:0] last_word;
  logic full_q, first_q, last_q, block_ready, handed, place, ends, fills;

  always_comb begin
    for (int b = 0; b < 8; b++) begin
      padded[8*b+:8] = 4'(b) < waiting_bytes_q ? waiting_q[8*b+:8] :
          4'(b) == waiting_bytes_q ? suffix_i : 8'h00;
    end
    block = $bits(block)'(block_q);
    last_word = '0;
    for (int i = 0; i < RateWords; i++) begin
      if (Rates[i] || ShortRates[i]) begin
        block[i][63] |= last_q && rate_i[i];
        last_word |= rate_i[i] ? 5'(i) : '0;
      end
    end
  end

  assign in_ready_o = !waiting_valid_q || !full_q;
  assign place = waiting_valid_q && !full_q;
  assign handed = full_q && !hold_i && block_ready;
  assign absorbed_o = handed && last_q;
  assign ends = !waiting_bytes_q[3];
  assign fills = ends || waiting_fills_q || (rate_t'(place_q) & rate_i & Rates) != '0;
  assign fault_o = |faults;

  always_ff @(posedge clk_i) begin
    if (clear_i) waiting_q <= '0;
    else if (in_ready_o) waiting_q <= in_data_i;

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
      .load_i (in_ready_o),
      .data_i ({in_valid_i, in_bytes_i, in_fills_i}),
      .data_o ({waiting_valid_q, waiting_bytes_q, waiting_fills_q}),
      .fault_o(faults[0])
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
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width  ($bits(first_q)),
      .Cleared(1)
  ) u_first (
      .clk_i,
      .clear_i,
      .load_i (handed),
      .data_i (last_q),
      .data_o (first_q),
      .fault_o(faults[2])
  );

  signet_keccak_core #(
      .RateWords(RateWords)
  ) u_core (
      .clk_i,
      .clear_i,
      .last_word_i  (last_word),
      .block_valid_i(full_q && !hold_i),
      .block_ready_o(block_ready),
      .block_first_i(first_q),
      .block_last_i (last_q),
      .block_i      (block),
      .word_valid_o (out_valid_o),
      .word_ready_i (out_ready_i),
      .word_o       (out_data_o),
      .fault_o      (faults[3])
  );

`ifndef SYNTHESIS
  signet_assert a_place_is_one_hot (.*, .holds_i(full_q || $onehot(place_q)));
  signet_assert a_rate_is_built (
      .*, .holds_i(!place || ($onehot(rate_i) && (rate_i & (Rates | ShortRates)) != '0)));
`endif

endmodule
