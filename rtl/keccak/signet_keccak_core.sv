// The Keccak state and its permutation, for the sponges in this folder. It takes whole padded
// blocks and gives words, at 24 cycles a block either way.
//
// A block goes in with the last round of the permutation before it, and comes out through a buffer
// while the next permutation runs. A first block starts a new hash at any time, and drops what is
// left of the old one; its first word shows 27 cycles after its last block was taken.
module signet_keccak_core
  import signet_pkg::*;
#(
    parameter int RateWords = 17  // the largest in use: 21 for SHAKE128, 17 for SHAKE256
) (
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  logic  [          4:0] last_word_i,  // of an output block: the rate, less one
    input  logic                  block_valid_i,
    output logic                  block_ready_o,
    input  logic                  block_first_i,
    input  logic                  block_last_i,
    input  word_t [RateWords-1:0] block_i,
    output logic                  word_valid_o,
    input  logic                  word_ready_i,
    output word_t                 word_o,
    output logic                  fault_o
);

  localparam int Rounds = 24;

  // Algorithm 5: seven steps of a shift register give the bits of each round's constant.
  function automatic logic [31:0][6:0] round_constants();
    logic [31:0][6:0] constants = '0;
    logic [7:0] lfsr = 8'h01;
    for (int t = 0; t < 7 * Rounds; t++) begin
      constants[t/7][t%7] = lfsr[0];
      lfsr = lfsr << 1 ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
    return constants;
  endfunction
  localparam logic [31:0][6:0] Constants = round_constants();

  word_t [24:0] state_q, rounded;
  word_t [RateWords-1:0] buffer_q;
  word_t next_word;
  logic [4:0] round_q, index_q;
  logic [6:0] constant_q;
  logic running_q, squeezing_q, last_round_q;
  logic unread_q;  // the state holds output that the buffer has yet to take
  logic buffered_q;

  logic restart, absorb, step, capture, give;

  assign block_ready_o = block_first_i || (last_round_q && !squeezing_q);
  assign restart = block_valid_i && block_first_i;
  assign absorb = block_valid_i && block_ready_o;
  assign capture = unread_q && !buffered_q;
  assign step = running_q && (unread_q ? !buffered_q : squeezing_q || !last_round_q || absorb);
  assign give = buffered_q && (word_ready_i || !word_valid_o);

  signet_keccak_round u_round (
      .state_i   (state_q),
      .constant_i(constant_q),
      .state_o   (rounded)
  );

  signet_select #(
      .Width(WordBits),
      .Words(RateWords)
  ) u_next_word (
      .words_i(buffer_q),
      .index_i(index_q),
      .word_o (next_word)
  );

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < RateWords; i++) begin
      if (clear_i) state_q[i] <= '0;
      else if (restart || step)
        state_q[i] <= (restart ? '0 : rounded[i]) ^ (absorb ? block_i[i] : '0);
    end
    for (int i = RateWords; i < 25; i++) begin
      if (clear_i || restart) state_q[i] <= '0;
      else if (step) state_q[i] <= rounded[i];
    end

    if (clear_i) buffer_q <= '0;
    else if (capture) buffer_q <= state_q[RateWords-1:0];

    if (clear_i) word_o <= '0;
    else if (give) word_o <= next_word;
  end

  logic new_permutation, unread_d, buffered_d, word_valid_d, last_word;
  logic [3:0] faults;

  assign new_permutation = clear_i || restart || (step && last_round_q);
  assign last_word = index_q == last_word_i;
  assign unread_d = step ? last_round_q && squeezing_q : unread_q;
  assign buffered_d = give ? !last_word : buffered_q || capture;
  assign word_valid_d = give || (word_valid_o && !word_ready_i);
  assign fault_o = |faults;

  always_ff @(posedge clk_i) begin
    if (new_permutation) constant_q <= Constants[0];
    else if (step) constant_q <= Constants[round_q];
  end

  signet_guarded #(
      .Width  ($bits({last_round_q, round_q})),
      .Cleared(1)  // one ahead, to fetch the constant
  ) u_rounds (
      .clk_i,
      .clear_i(new_permutation),
      .load_i (step),
      .data_i ({round_q == 5'(Rounds - 1), round_q + 1'b1}),
      .data_o ({last_round_q, round_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits({running_q, squeezing_q}))
  ) u_phase (
      .clk_i,
      .clear_i,
      .load_i (absorb),
      .data_i ({1'b1, block_last_i}),
      .data_o ({running_q, squeezing_q}),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width($bits({unread_q, buffered_q, word_valid_o}))
  ) u_output (
      .clk_i,
      .clear_i(clear_i || restart),
      .load_i (1'b1),
      .data_i ({unread_d, buffered_d, word_valid_d}),
      .data_o ({unread_q, buffered_q, word_valid_o}),
      .fault_o(faults[2])
  );

  signet_guarded #(
      .Width($bits(index_q))
  ) u_index (
      .clk_i,
      .clear_i(clear_i || restart),
      .load_i (give),
      .data_i (last_word ? '0 : index_q + 1'b1),
      .data_o (index_q),
      .fault_o(faults[3])
  );

`ifndef SYNTHESIS
  signet_assert a_round_in_range (.*, .holds_i(round_q != '0 && round_q <= 5'(Rounds)));
  signet_assert a_block_fits (.*, .holds_i(int'(last_word_i) < RateWords));
`endif

endmodule
