// A sponge with the ports and rules of signet_sponge, in a quarter of its LUTs. It works on one
// byte of every lane at a time, so a block takes 241 cycles either way.
//
// Blocks go in and out during the pass that ends round 23, which is the only one that ever waits.
module signet_folded_sponge
  import signet_pkg::*;
  import signet_keccak_pkg::*;
#(
    parameter rate_t Rates = Shake256Rate,
    parameter rate_t ShortRates = '0
) (
    input  logic        clk_i,
    input  wipe_t       wipe_i,
    input  rate_t       rate_i,
    input  logic  [7:0] suffix_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  word_t       in_data_i,
    input  logic  [3:0] in_bytes_i,
    input  logic        in_fills_i,
    output logic        absorbed_o,
    input  logic        hold_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output word_t       out_data_o,
    output logic        fault_o
);

  localparam rate_t AllRates = Rates | ShortRates;
  localparam int BlockWords = words_of(Rates), RateWords = words_of(AllRates);

  logic [4:0] faults;
  assign fault_o = |faults;

  // ---- Control.

  logic [3:0] step_q, step_d;  // of a pass, from -1 to 8. Its low bits number the byte.
  logic [4:0] round_q;
  logic running_q, ending_q, between_q, absorbing_q, squeezing_q, fresh_q, page_q, first_q;
  logic block_full, block_last, output_full, restart, begins, last_round, absorbed, squeezing;

  assign restart = wipe_i.clear || (first_q && block_full && !hold_i);
  assign begins = squeezing_q ? !output_full : block_full && !first_q;
  assign last_round = round_q == 5'(Rounds - 2);
  assign absorbed = ending_q && absorbing_q && block_last;
  assign squeezing = squeezing_q || absorbed;
  assign step_d = running_q && !ending_q ? step_q + 1'b1 : '1;

  signet_guarded #(
      .Width  ($bits({step_q, ending_q, running_q})),
      .Cleared({4'hf, 2'b00})
  ) u_pass (
      .clk_i,
      .clear_i(restart),
      .load_i (1'b1),
      .data_i ({step_d, step_q == 4'd7, running_q ? !(ending_q && last_round) : begins}),
      .data_o ({step_q, ending_q, running_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width  ($bits({round_q, between_q, absorbing_q, fresh_q, squeezing_q, page_q})),
      .Cleared({5'(Rounds - 1), 5'b11100})
  ) u_round (
      .clk_i,
      .clear_i(restart),
      .load_i (ending_q),
      .data_i ({
        between_q ? 5'd0 : round_q + 1'b1,
        last_round,
        last_round && !squeezing,
        1'b0,
        squeezing,
        !page_q
      }),
      .data_o ({round_q, between_q, absorbing_q, fresh_q, squeezing_q, page_q}),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width  ($bits({first_q, absorbed_o})),
      .Cleared(2'b10)
  ) u_message (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i ({absorbed || (first_q && !restart), absorbed}),
      .data_o ({first_q, absorbed_o}),
      .fault_o(faults[2])
  );

  // ---- The block, the state and the output.

  logic [BlockWords-1:0][7:0] block;
  logic [24:0][7:0] padded, state;

  signet_folded_block #(
      .Rates(Rates)
  ) u_block (
      .*,
      .full_o   (block_full),
      .last_o   (block_last),
      .release_i(ending_q && absorbing_q),
      .byte_i   (step_d[2:0]),
      .bytes_o  (block),
      .fault_o  (faults[3])
  );

  always_comb begin
    padded = $bits(padded)'(block);
    for (int i = 0; i < RateWords; i++)
      if (AllRates[i]) padded[i][7] |= block_last && rate_i[i] && step_q[2:0] == '1;
  end

  signet_folded_state u_state (
      .clk_i,
      .wipe_i,
      .page_i (page_q),
      .byte_i (step_q[2:0]),
      .round_i(round_q),
      .fresh_i(fresh_q),
      .added_i(absorbing_q ? padded : '0),
      .state_o(state)
  );

  signet_folded_output #(
      .Words(RateWords)
  ) u_output (
      .clk_i,
      .wipe_i,
      .restart_i  (restart),
      .last_word_i(last_word_of(rate_i, AllRates)),
      .full_o     (output_full),
      .byte_i     (step_q[2:0]),
      .bytes_i    (state[RateWords-1:0]),
      .captured_i (ending_q && between_q && squeezing_q),
      .valid_o    (out_valid_o),
      .ready_i    (out_ready_i),
      .word_o     (out_data_o),
      .fault_o    (faults[4])
  );

  logic unused_capacity;
  assign unused_capacity = ^state[24:RateWords];

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_round_in_range (.*, .holds_i(round_q < 5'(Rounds)));
  signet_assert a_rate_is_built (
      .*, .holds_i(!in_valid_i || ($onehot(rate_i) && (rate_i & AllRates) != '0)));
`endif

endmodule
