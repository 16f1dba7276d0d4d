// Collects the seed for one command's masks, and hands it out once.
//
// A word that equals the one before, or a seed that ends as the last one did, means that the source
// is stuck. The words collected so far are then dropped, so such a source never fills the pool. The
// last word of a seed is part of the cipher's IV and no secret, so it may be remembered.
module signet_entropy
  import signet_masking_pkg::*;
(
    input  logic                clk_i,
    input  logic                forget_i,
    input  logic                valid_i,
    output logic                ready_o,
    input  logic [        31:0] data_i,
    output logic                stuck_o,  // until the pool is full again
    output logic                full_o,
    input  logic                take_i,  // only with full_o
    output logic [SeedBits-1:0] seed_o,  // in the cycle after take_i, and otherwise zero
    output logic                fault_o
);

  localparam int Words = SeedBits / 32;

  logic [SeedBits-1:0] pool_q;
  logic [Words-1:0] filled_q;  // a bit for each word
  logic [31:0] previous_q, last_ending_q;
  logic arrives, ends, repeats;

  assign full_o = filled_q[Words-1];
  assign ready_o = !full_o;
  assign arrives = valid_i && ready_o;
  assign ends = filled_q[Words-2];
  assign repeats = data_i == previous_q || (ends && data_i == last_ending_q);

  signet_guarded #(
      .Width(Words)
  ) u_filled (
      .clk_i,
      .clear_i(forget_i || take_i),
      .load_i (arrives),
      .data_i (repeats ? '0 : {filled_q[Words-2:0], 1'b1}),
      .data_o (filled_q),
      .fault_o
  );

  always_ff @(posedge clk_i) begin
    if (forget_i || take_i) pool_q <= '0;
    else if (arrives) pool_q <= {data_i, pool_q[SeedBits-1:32]};
    seed_o <= take_i && !forget_i ? pool_q : '0;

    if (forget_i) {previous_q, last_ending_q, stuck_o} <= '0;
    else if (arrives) begin
      previous_q <= data_i;
      if (ends) last_ending_q <= data_i;
      stuck_o <= repeats || (stuck_o && !ends);
    end
  end

endmodule
