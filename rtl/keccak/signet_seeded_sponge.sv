// SHAKE128 of a short seed that is given all at once, so it needs no input buffer. The output
// follows start_i after 27 cycles, and has no end. It is not guarded against faults.
module signet_seeded_sponge
  import signet_pkg::*;
#(
    parameter int SeedBits = 272  // whole bytes, fewer than a block has
) (
    input  logic                 clk_i,
    input  logic                 clear_i,
    input  logic                 start_i,
    input  logic  [SeedBits-1:0] seed_i,
    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output word_t                out_data_o
);

  localparam int RateWords = $clog2(int'(Shake128Rate) + 1);

  logic valid, unused_block_ready, unused_fault;

  // In the cycle of a start, the core still shows a word of the hash before.
  assign out_valid_o = valid && !start_i;

  signet_keccak_core #(
      .RateWords(RateWords)
  ) u_core (
      .clk_i,
      .clear_i,
      .last_word_i  (5'(RateWords - 1)),
      .block_valid_i(start_i),
      .block_ready_o(unused_block_ready),
      .block_first_i(1'b1),
      .block_last_i (1'b1),
      .block_i      ({1'b1, (RateWords * WordBits - 1)'({ShakeSuffix, seed_i})}),
      .word_valid_o (valid),
      .word_ready_i (out_ready_i),
      .word_o       (out_data_o),
      .fault_o      (unused_fault)
  );

endmodule
