// The Keccak state and its permutation, for the sponges in this folder. It takes whole padded
// blocks and gives words, at 24 cycles a block either way.
//
// A block goes in with the last round of the permutation before it, and comes out through a buffer
// while the next permutation runs. A restart drops the old hash at any time. The next one's first
// block may follow at once, and goes in with a round that has no constant and so leaves the zeros.
//
// A signal takes half a cycle to reach 1,600 bits, so the control runs a cycle ahead of them.
// block_i is read in the cycle after its handshake, and word_o shows in the cycle after word_next_o.
module signet_keccak_core
  import signet_pkg::*;
  import signet_keccak_pkg::*;
#(
    parameter int RateWords = 17  // the largest in use: 21 for SHAKE128, 17 for SHAKE256
) (
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  logic                  restart_i,
    input  logic  [          4:0] last_word_i,  // of an output block: the rate, less one
    input  logic                  block_valid_i,
    output logic                  block_ready_o,
    input  logic                  block_last_i,
    input  word_t [RateWords-1:0] block_i,
    input  logic                  word_wanted_i,
    output logic                  word_next_o,  // first 26 cycles after the last block
    output logic                  word_valid_o,
    output word_t                 word_o,
    output logic                  fault_o
);

  logic [4:0] faults;
  assign fault_o = |faults;

  // ---- Control.

  logic [4:0] round_q;
  logic running_q, squeezing_q, last_round_q;
  logic unread_q;  // the state will hold output that the buffer has yet to take
  logic buffered_q;
  logic restart, absorb, step, capture;

  assign block_ready_o = !running_q || (last_round_q && !squeezing_q);
  assign restart = clear_i || restart_i;
  assign absorb = block_valid_i && block_ready_o;
  assign capture = unread_q && !buffered_q;
  assign step = running_q && (unread_q ? !buffered_q : squeezing_q || !last_round_q || absorb);

  signet_guarded #(
      .Width($bits({last_round_q, round_q}))
  ) u_rounds (
      .clk_i,
      .clear_i(restart || (step && last_round_q)),
      .load_i (step),
      .data_i ({round_q == 5'(Rounds - 2), round_q + 1'b1}),
      .data_o ({last_round_q, round_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits({running_q, squeezing_q}))
  ) u_phase (
      .clk_i,
      .clear_i(restart),
      .load_i (absorb),
      .data_i ({1'b1, block_last_i}),
      .data_o ({running_q, squeezing_q}),
      .fault_o(faults[1])
  );

  logic [4:0] index_q;
  logic last_word_q, unread_d, buffered_d;

  assign word_next_o = buffered_q && word_wanted_i;
  assign unread_d = step ? last_round_q && squeezing_q : unread_q;
  assign buffered_d = buffered_q ? !(word_wanted_i && last_word_q) : unread_q;

  signet_guarded #(
      .Width($bits({unread_q, buffered_q, word_valid_o}))
  ) u_output (
      .clk_i,
      .clear_i(restart),
      .load_i (1'b1),
      .data_i ({unread_d, buffered_d, word_next_o}),
      .data_o ({unread_q, buffered_q, word_valid_o}),
      .fault_o(faults[2])
  );

  signet_guarded #(
      .Width($bits({last_word_q, index_q}))
  ) u_index (
      .clk_i,
      .clear_i(!buffered_q),
      .load_i (word_wanted_i),
      .data_i ({index_q + 1'b1 == last_word_i, index_q + 1'b1}),
      .data_o ({last_word_q, index_q}),
      .fault_o(faults[3])
  );

  typedef struct packed {
    logic       restart;
    logic       absorb;
    logic       advance;
    logic       capture;
    logic [4:0] index;
  } orders_t;

  orders_t [Slices-1:0] orders_q;

  // A clear captures the state that it has zeroed.
  signet_copies #(
      .Width ($bits(orders_t)),
      .Copies(Slices)
  ) u_orders (
      .clk_i,
      .data_i ({restart, absorb, restart || absorb || step, capture || clear_i, index_q}),
      .data_o (orders_q),
      .fault_o(faults[4])
  );

  // ---- The state and the buffer, slice by slice. The buffer has no reset: an FPGA puts only
  // registers with the same reset side by side, and it belongs next to the state.

  word_t [24:0] state_q, rounded, block;
  word_t [RateWords-1:0] buffer_q;
  logic [6:0] constant_q;

  assign block = $bits(block)'(block_i);
  always_ff @(posedge clk_i) constant_q <= running_q && !restart ? RoundConstants[round_q] : '0;

  signet_keccak_round u_round (
      .state_i   (state_q),
      .constant_i(constant_q),
      .state_o   (rounded)
  );

  for (genvar s = 0; s < Slices; s++) begin : g_slice
    localparam int Low = s * SliceBits;

    logic [RateWords-1:0][SliceBits-1:0] buffered;

    always_comb for (int i = 0; i < RateWords; i++) buffered[i] = buffer_q[i][Low+:SliceBits];

    signet_select #(
        .Width(SliceBits),
        .Words(RateWords)
    ) u_next (
        .words_i(buffered),
        .index_i(orders_q[s].index),
        .word_o (word_o[Low+:SliceBits])
    );

    always_ff @(posedge clk_i) begin
      for (int i = 0; i < 25; i++) begin
        if (orders_q[s].advance)
          state_q[i][Low+:SliceBits] <= orders_q[s].restart ? '0 :
              rounded[i][Low+:SliceBits] ^ (orders_q[s].absorb ? block[i][Low+:SliceBits] : '0);
      end
      for (int i = 0; i < RateWords; i++)
        if (orders_q[s].capture) buffer_q[i][Low+:SliceBits] <= state_q[i][Low+:SliceBits];
    end
  end

`ifndef SYNTHESIS
  signet_assert a_round_in_range (.*, .holds_i(round_q < 5'(Rounds)));
  signet_assert a_restart_comes_alone (.*, .holds_i(!(restart_i && block_valid_i)));
  signet_assert a_block_fits (.*, .holds_i(int'(last_word_i) < RateWords));
`endif

endmodule
