// Makes a stream of a Keccak core's words. Its reader lies far from the core, so the reader's ready
// reaches only the FIFO here. A word shows three cycles after the core has announced it, or two
// without the FIFO.
module signet_squeezed_words
  import signet_pkg::*;
#(
    parameter bit Stalls = 1  // or else ready_i is always high, and there is no FIFO
) (
    input  logic  clk_i,
    input  wipe_t wipe_i,
    input  logic  restart_i,  // the old hash's words are gone two cycles later
    output logic  wanted_o,
    input  logic  next_i,
    input  logic  valid_i,
    input  word_t word_i,
    output logic  valid_o,
    input  logic  ready_i,
    output word_t word_o,
    output logic  fault_o
);

  logic valid_q, drops_q, flipped, fifo_fault;
  word_t word_q;

  always_ff @(posedge clk_i) word_q <= word_i;
  assign fault_o = flipped || fifo_fault;

  signet_guarded #(
      .Width  ($bits({valid_q, drops_q})),
      .Cleared(2'b01)
  ) u_flags (
      .clk_i,
      .clear_i(restart_i || wipe_i.clear),
      .load_i (1'b1),
      .data_i ({valid_i, 1'b0}),
      .data_o ({valid_q, drops_q}),
      .fault_o(flipped)
  );

  if (Stalls) begin : g_fifo
    wipe_t wipe;

    always_comb begin
      wipe = wipe_i;
      wipe.clear = drops_q;
    end

    signet_credit_fifo #(
        .Width(WordBits)
    ) u_words (
        .*,
        .wipe_i (wipe),
        .room_o (wanted_o),
        .claim_i(next_i),
        .valid_i(valid_q),
        .data_i (word_q),
        .data_o (word_o),
        .fault_o(fifo_fault)
    );
  end else begin : g_direct
    logic unused_inputs;

    assign {wanted_o, fifo_fault} = 2'b10;
    assign unused_inputs = ^{wipe_i, next_i, ready_i, drops_q};
    assign {valid_o, word_o} = {valid_q, word_q};
  end

endmodule
