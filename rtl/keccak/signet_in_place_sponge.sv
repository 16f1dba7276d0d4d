// A sponge with the ports and rules of signet_sponge, and no register for a block. Between two
// permutations the lanes of the rate go once round a ring, and each takes in or gives out a word as
// it passes lane 0. So a block takes 24 cycles, and one more for each word of the largest rate.
//
// A FIFO on either side lets the neighbours work meanwhile. As in signet_keccak_core, the control
// runs a cycle ahead of the state.
module signet_in_place_sponge
  import signet_pkg::*;
  import signet_keccak_pkg::*;
#(
    parameter rate_t Rates = Shake256Rate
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

  localparam int RingWords = words_of(Rates);

  typedef struct packed {
    logic       parity;  // even, over the next two
    logic       fills;
    logic [3:0] bytes;
    word_t      data;
  } entry_t;

  entry_t entry;
  logic [5:0] faults;
  logic queued, absorbs, ends;

  assign ends = !entry.bytes[3];
  assign fault_o = |faults || (queued && ^{entry.parity, entry.fills, entry.bytes});

  signet_fifo #(
      .Width      ($bits(entry_t)),
      .AddrBits   (4),
      .DataCleared(1)
  ) u_input (
      .clk_i,
      .wipe_i,
      .valid_i(in_valid_i),
      .ready_o(in_ready_o),
      .data_i ({^{in_fills_i, in_bytes_i}, in_fills_i, in_bytes_i, in_data_i}),
      .valid_o(queued),
      .ready_i(absorbs),
      .data_o (entry),
      .fault_o(faults[0])
  );

  // ---- Control.

  logic [4:0] count_q;  // of the ring's steps, and then of the rounds
  logic permuting_q, squeezing_q, first_q, due_q;
  logic ended_q;  // the message's last word has gone in
  logic idling_q;  // the rest of this turn of the ring has no word
  logic restart, turning, turns, squeezes, wanted, at_last_word, turned, finished, ended, absorbed;

  assign restart = wipe_i.clear || (due_q && !hold_i);
  assign turning = !permuting_q && (squeezing_q || !first_q);
  assign absorbs = turning && !idling_q && !squeezing_q;
  assign squeezes = turning && !idling_q && squeezing_q && wanted;
  assign turns = (turning && idling_q) || (absorbs && queued) || squeezes;
  assign at_last_word = count_q == last_word_of(rate_i, Rates);
  assign turned = !permuting_q && count_q == 5'(RingWords - 1);
  assign finished = turned || count_q == 5'(Rounds - 1);
  assign ended = ended_q || (absorbs && ends);
  assign absorbed = turns && turned && ended && !squeezing_q;

  signet_guarded #(
      .Width($bits({count_q, permuting_q, idling_q, ended_q, squeezing_q}))
  ) u_progress (
      .clk_i,
      .clear_i(restart),
      .load_i (turns || permuting_q),
      .data_i ({
        finished ? 5'd0 : count_q + 1'b1,
        permuting_q != finished,
        !permuting_q && (idling_q || at_last_word || (absorbs && (ends || entry.fills))),
        ended,
        ended && (turned || squeezing_q)
      }),
      .data_o ({count_q, permuting_q, idling_q, ended_q, squeezing_q}),
      .fault_o(faults[1])
  );

  // The old output is dropped only once the new message has ended, or has filled the FIFO.
  logic due;
  assign due = !restart && first_q && (due_q || (in_valid_i && !(in_ready_o && in_bytes_i[3])));

  signet_guarded #(
      .Width  ($bits({first_q, due_q, absorbed_o})),
      .Cleared(3'b100)
  ) u_message (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i ({absorbed || (first_q && !restart), due, absorbed}),
      .data_o ({first_q, due_q, absorbed_o}),
      .fault_o(faults[2])
  );

  // ---- The state, slice by slice.

  typedef struct packed {
    logic restart;
    logic permute;
    logic advance;  // the ring's lanes change
  } orders_t;

  orders_t [Slices-1:0] orders_q;
  word_t [24:0] state_q, rounded;
  word_t [RingWords-1:0] ring;
  word_t word_q;
  logic [6:0] constant_q;
  logic squeezed_q;

  signet_copies #(
      .Width ($bits(orders_t)),
      .Copies(Slices)
  ) u_orders (
      .clk_i,
      .data_i ({restart, permuting_q, permuting_q || turns}),
      .data_o (orders_q),
      .fault_o(faults[3])
  );

  always_ff @(posedge clk_i) begin
    constant_q <= RoundConstants[count_q];
    for (int b = 0; b < 8; b++)
      word_q[8*b+:8] <= absorbs ? padded_byte(entry.data, entry.bytes, suffix_i, 3'(b)) : '0;
    if (at_last_word && ended && !squeezing_q) word_q[WordBits-1] <= 1'b1;
  end

  signet_keccak_round u_round (
      .state_i   (state_q),
      .constant_i(constant_q),
      .state_o   (rounded)
  );

  assign ring = {state_q[0] ^ word_q, state_q[RingWords-1:1]};

  for (genvar s = 0; s < Slices; s++) begin : g_slice
    localparam int Low = s * SliceBits;

    always_ff @(posedge clk_i) begin
      for (int i = 0; i < 25; i++) begin
        if (orders_q[s].restart) state_q[i][Low+:SliceBits] <= '0;
        else if (i < RingWords ? orders_q[s].advance : orders_q[s].permute)
          state_q[i][Low+:SliceBits] <= i >= RingWords || orders_q[s].permute ?
              rounded[i][Low+:SliceBits] : ring[i%RingWords][Low+:SliceBits];
      end
    end
  end

  // ---- The output. Its FIFO holds a whole block.

  logic drops_q;
  wipe_t wipe;

  signet_guarded #(
      .Width  ($bits({squeezed_q, drops_q})),
      .Cleared(2'b01)
  ) u_flags (
      .clk_i,
      .clear_i(restart),
      .load_i (1'b1),
      .data_i ({squeezes, 1'b0}),
      .data_o ({squeezed_q, drops_q}),
      .fault_o(faults[4])
  );

  always_comb begin
    wipe = wipe_i;
    wipe.clear = drops_q;
  end

  signet_credit_fifo #(
      .Width   (WordBits),
      .AddrBits(5)
  ) u_output (
      .clk_i,
      .wipe_i (wipe),
      .room_o (wanted),
      .claim_i(squeezes),
      .valid_i(squeezed_q),
      .data_i (state_q[0]),
      .valid_o(out_valid_o),
      .ready_i(out_ready_i),
      .data_o (out_data_o),
      .fault_o(faults[5])
  );

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_count_in_range (.*, .holds_i(count_q < 5'(Rounds)));
  signet_assert a_rate_is_built (
      .*, .holds_i(!(absorbs && queued) || ($onehot(rate_i) && (rate_i & Rates) != '0)));
`endif

endmodule
