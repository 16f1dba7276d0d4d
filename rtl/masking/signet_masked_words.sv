// Moves words in Boolean shares, one a cycle, between the share memories, the masked Keccak and the
// outside. Whatever it stores or absorbs gets a new mask on the way. Its hash is SHAKE256 of at most
// 16 words, which is all that ML-DSA does to a secret.
//
// A key arrives as one share and then the other, and a plain key is a first share with no second.
// The output's FIFO has four entries, so the two shares of a word must leave further apart than that.
module signet_masked_words
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_keccak_pkg::*;
  import signet_masking_pkg::*;
(
    input  logic                      clk_i,
    input  wipe_t                     wipe_i,
    input  words_random_t             random_i,
    input  logic          [     15:0] retry_nonce_i,
    input  logic                      valid_i,
    input  masked_move_t              instr_i,
    output report_t                   report_o,
    input  logic                      in_valid_i,
    output logic                      in_ready_o,
    input  word_t                     in_i,
    output logic                      out_valid_o,
    input  logic                      out_ready_i,
    output word_t                     out_o,
    output logic                      read_o,
    output span_t                     span_o,
    input  logic                      word_valid_i,
    output logic                      word_ready_o,
    input  word_t         [      1:0] word_i,
    input  logic                      port_taken_i,  // another unit writes two cycles from now
    output logic                      write_o,
    output logic   [WordAddrBits-1:0] waddr_o,
    output word_t         [      1:0] wdata_o,
    output logic                      fault_o
);

  localparam int RateWords = words_of(Shake256Rate);

  typedef struct packed {
    logic [1:0] from_input;  // by side
    logic       from_memory;
    logic       from_sponge;
    logic       pads;
    logic       to_memory;
    logic       to_sponge;
    logic [1:0] to_output;
  } route_t;

  carry_e kind;
  route_t route, route_q;
  span_t rest_q;
  logic [4:0] lane_q, lane_d;
  logic [23:0] padding_q;
  logic [2:0] ending_q;
  logic [4:0] faults;
  logic sends_first, sends_second, pads;
  logic start, moving_q, squeezing_q, step, last, permuting, spent, refills, room, goes_on;

  assign kind = instr_i.kind;
  assign sends_first = kind inside {CarrySend, CarryOpen};
  assign sends_second = kind inside {CarrySendSecond, CarryOpen};
  assign pads = kind inside {CarryEnd, CarryNonce, CarryRetryNonce};
  assign route = '{
          from_input: {kind == CarryReceiveSecond, kind inside {CarryReceive, CarryAbsorbPublic}},
          from_memory: sends_first || sends_second || kind inside {CarryReceiveSecond, CarryAbsorb},
          from_sponge: kind == CarrySqueeze,
          pads: pads,
          to_memory: kind inside {CarryReceive, CarryReceiveSecond, CarrySqueeze},
          to_sponge: pads || kind inside {CarryAbsorb, CarryAbsorbPublic},
          to_output: {sends_second, sends_first}
      };

  assign report_o = '{
          ready: !moving_q && ending_q == '0,
          done: ending_q[2] && !out_valid_o,
          busy: moving_q
      };
  assign start = valid_i && report_o.ready;
  assign read_o = start && route.from_memory;
  assign span_o = '{addr: WordAddrBits'(instr_i.addr), words: WordAddrBits'(instr_i.value)};

  // The next block is squeezed only when a word of it is wanted.
  assign spent = route_q.from_sponge && int'(lane_q) == RateWords;
  assign refills = moving_q && spent;
  assign goes_on = moving_q && !spent && (!route_q.from_memory || word_valid_i) &&
      !((route_q.from_sponge || route_q.to_sponge) && permuting) &&
      !(route_q.to_memory && port_taken_i) && (route_q.to_output == '0 || room);
  assign in_ready_o = goes_on && route_q.from_input != '0;
  assign step = goes_on && (route_q.from_input == '0 || in_valid_i);
  assign last = step && (route_q.pads ? lane_q == 5'd24 : rest_q.words == 1);
  assign word_ready_o = step && route_q.from_memory;
  assign fault_o = |faults;

  always_comb begin
    lane_d = lane_q + 5'(step && (route_q.to_sponge || route_q.from_sponge));
    if (refills || (last && route_q.pads) || (start && route.to_sponge && squeezing_q)) lane_d = '0;
  end

  signet_guarded #(
      .Width($bits({moving_q, ending_q, squeezing_q, lane_q}))
  ) u_state (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i(1'b1),
      .data_i({
        start || (moving_q && !last),
        ending_q[1] || (ending_q[2] && out_valid_o),
        ending_q[0],
        last,
        start && route.to_sponge ? route.pads : squeezing_q,
        lane_d
      }),
      .data_o({moving_q, ending_q, squeezing_q, lane_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits(route_q))
  ) u_route (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (start),
      .data_i (route),
      .data_o (route_q),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width($bits(rest_q))
  ) u_rest (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (start || step),
      .data_i (start ? span_o : {rest_q.addr + 1'b1, rest_q.words - 1'b1}),
      .data_o (rest_q),
      .fault_o(faults[2])
  );

  // ---- Into the memories or the sponge. The padding runs on to the last lane of the state.

  logic [15:0] nonce;
  logic [1:0] writes_q;
  logic [1:0][WordAddrBits-1:0] waddr_q;
  logic [4:0] absorbed_lane_q;
  logic absorbs_q;
  word_t [1:0] squeezed;

  assign nonce = 16'(instr_i.value) + (kind == CarryRetryNonce ? retry_nonce_i : '0);
  assign {write_o, waddr_o} = {writes_q[1], waddr_q[1]};

  always_ff @(posedge clk_i) begin
    if (start) padding_q <= kind == CarryEnd ? 24'(ShakeSuffix) : {ShakeSuffix, nonce};
    if (step || wipe_i.clear) padding_q <= '0;
    {writes_q, waddr_q} <= {writes_q[0], step && route_q.to_memory, waddr_q[0], rest_q.addr};
    {absorbs_q, absorbed_lane_q} <= {step && route_q.to_sponge, lane_q};
  end

  signet_refresh u_refresh (
      .clk_i,
      .random_i(random_i.refresh),
      .shares_i(route_q.from_memory ? word_i : route_q.from_sponge ? squeezed : '0),
      .adds_i  (step ? route_q.from_input | 2'(route_q.pads) : '0),
      .word_i  (route_q.pads ? {int'(lane_q) == RateWords - 1, 63'(padding_q)} : in_i),
      .shares_o(wdata_o)
  );

  signet_masked_keccak u_keccak (
      .clk_i,
      .clear_i     (wipe_i.clear),
      .random_i    (random_i.chi),
      .write_i     (absorbs_q),
      .write_lane_i(absorbed_lane_q),
      .word_i      (wdata_o),
      .read_lane_i (lane_q),
      .word_o      (squeezed),
      .permute_i   (refills || (ending_q[1] && route_q.pads)),
      .busy_o      (permuting),
      .fault_o     (faults[3])
  );

  // ---- Out. Both shares of a word must have the same mask, so these skip the refresh.

  logic sends, sent_q;
  word_t [1:0] opened;

  assign sends = step && route_q.to_output != '0;
  always_ff @(posedge clk_i) sent_q <= sends && !wipe_i.clear;

  signet_opening #(WordBits) u_opening (
      .clk_i, .opens_i(step ? route_q.to_output : '0), .shares_i(word_i), .shares_o(opened));

  signet_credit_fifo #(
      .Width(WordBits)
  ) u_output (
      .clk_i,
      .wipe_i,
      .room_o (room),
      .claim_i(sends),
      .valid_i(sent_q),
      .data_i (opened[0] ^ opened[1]),
      .valid_o(out_valid_o),
      .ready_i(out_ready_i),
      .data_o (out_o),
      .fault_o(faults[4])
  );

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_hashes_one_block (
      .*, .holds_i(!(step && route_q.to_sponge && !route_q.pads) || int'(lane_q) < RateWords - 1));
  signet_assert a_squeezes_after_the_padding (
      .*, .holds_i(!(start && route.from_sponge) || squeezing_q));
`endif

endmodule
