// SHAKE128 of a short seed that is given all at once, so it needs no input buffer. The output
// follows the rise of run_i after 28 cycles, or 29 if it can stall, and lasts while that is high.
// It is not guarded against faults.
module signet_seeded_sponge
  import signet_pkg::*;
#(
    parameter int SeedBits = 272,  // whole bytes, fewer than a block has
    parameter bit Stalls = 1  // or else out_ready_i is high whenever run_i is
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    input  logic                 run_i,
    input  logic  [SeedBits-1:0] seed_i,  // in the cycle after run_i rises
    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output word_t                out_data_o
);

  localparam int RateWords = signet_keccak_pkg::words_of(Shake128Rate);

  logic word_wanted, word_next, word_valid, valid, ran_q, unused_block_ready;
  logic [1:0] unused_faults;
  word_t word;

  // A FIFO may show a word of the hash before for one more cycle.
  always_ff @(posedge clk_i) ran_q <= run_i;
  assign out_valid_o = valid && (ran_q || !Stalls);

  signet_keccak_core #(
      .RateWords(RateWords)
  ) u_core (
      .clk_i,
      .clear_i      (wipe_i.clear),
      .restart_i    (!run_i),
      .last_word_i  (5'(RateWords - 1)),
      .block_valid_i(run_i),
      .block_ready_o(unused_block_ready),
      .block_last_i (1'b1),
      .block_i      ({1'b1, (RateWords * WordBits - 1)'({ShakeSuffix, seed_i})}),
      .word_wanted_i(word_wanted),
      .word_next_o  (word_next),
      .word_valid_o (word_valid),
      .word_o       (word),
      .fault_o      (unused_faults[0])
  );

  signet_squeezed_words #(
      .Stalls(Stalls)
  ) u_output (
      .clk_i,
      .wipe_i,
      .restart_i(!run_i),
      .wanted_o (word_wanted),
      .next_i   (word_next),
      .valid_i  (word_valid),
      .word_i   (word),
      .valid_o  (valid),
      .ready_i  (out_ready_i),
      .word_o   (out_data_o),
      .fault_o  (unused_faults[1])
  );

endmodule
