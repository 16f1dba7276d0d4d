// HintBitUnpack (FIPS 204, Algorithm 21). A cursor moves through the encoded hints in step with the
// store unit, which must ask for rows 0 to k - 1 in order. The padding is then checked as if it
// were one more group. Each hint delays its group by one cycle.
//
// An index that is out of order never matches a group, so it is still pending when its row ends,
// and malformed_o rises. A count that decreases or exceeds omega is caught at the row's end too.
module signet_hint_decoder
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
#(
    parameter int Lanes = 2,
    localparam int GroupBits = $clog2(256 / Lanes)
) (
    input  logic                   clk_i,
    input  wipe_t                  wipe_i,
    input  level_e                 level_i,
    input  logic                   write_i,
    input  logic   [          3:0] waddr_i,
    input  word_t                  wdata_i,
    input  logic                   start_i,  // a row, or the padding, begins in the next cycle
    input  logic                   padding_i,
    input  logic   [GroupBits-1:0] group_i,
    output logic                   valid_o,
    input  logic                   take_i,
    input  logic                   last_i,  // goes with take_i
    output logic   [    Lanes-1:0] hints_o,
    output logic                   malformed_o,
    output logic                   fault_o
);

  localparam int LaneBits = $clog2(Lanes);

  typedef enum logic [2:0] {
    Idle,
    Count,  // reads the row's count
    Limit,
    First,  // reads its first index
    Walk,
    Return
  } state_e;

  // The table's address must come straight from a register. So the cursor and the position of the
  // next count take turns in position_q, while the other waits in saved_q.
  state_e state_q, state_d;
  logic [6:0] position_q, saved_q, following;
  logic [7:0] count_q, index_q, stored;
  logic pending_q, swaps, hit, more;
  word_t word;

  assign swaps = state_q inside {Count, Return};
  assign following = position_q + 7'(state_q != Return);
  assign stored = word[8*position_q[2:0]+:8];

  signet_table #(
      .Width      (WordBits),
      .AddrBits   (4),
      .DataCleared(1)
  ) u_encoding (
      .clk_i,
      .wipe_i,
      .write_i,
      .waddr_i,
      .wdata_i,
      .raddr_i(position_q[6:3]),
      .rdata_o(word)
  );

  assign more = 8'(position_q) != count_q && position_q != 7'(omega(level_i));
  assign hit = state_q == Walk && pending_q && (padding_i || index_q[7:LaneBits] == group_i);
  assign valid_o = state_q == Walk && !hit;

  logic [Lanes-1:0] hints_d;
  logic [4:0] faults;
  logic advances, malformed;

  assign advances = state_q == First || hit;
  assign fault_o = |faults;

  always_comb begin
    state_d = state_q;
    if (state_q == Count) state_d = Limit;
    if (state_q == Limit) state_d = First;
    if (state_q == First) state_d = Walk;
    if (state_q == Return) state_d = Idle;
    if (take_i && last_i) state_d = Return;
    if (start_i) state_d = Count;

    hints_d = take_i ? '0 : hints_o | Lanes'(hit) << index_q[LaneBits-1:0];

    if (hit) malformed = padding_i ? index_q != '0 : hints_o >> index_q[LaneBits-1:0] != '0;
    else malformed = take_i && last_i && (pending_q || 8'(position_q) != count_q);
  end

  signet_guarded #(
      .Width($bits({state_q, hints_o, malformed_o}))
  ) u_state (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i ({state_d, hints_d, malformed}),
      .data_o ({state_q, hints_o, malformed_o}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits(saved_q))
  ) u_saved (
      .clk_i,
      .clear_i(wipe_i.clear || write_i),
      .load_i (swaps),
      .data_i (following),
      .data_o (saved_q),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width($bits(count_q))
  ) u_count (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (state_q == Limit),
      .data_i (padding_i ? 8'(omega(level_i)) : index_q),
      .data_o (count_q),
      .fault_o(faults[2])
  );

  signet_guarded #(
      .Width($bits(position_q))
  ) u_position (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (write_i || swaps || (advances && more)),
      .data_i (swaps ? saved_q : state_q == Idle ? 7'(omega(level_i)) : following),
      .data_o (position_q),
      .fault_o(faults[3])
  );

  signet_guarded #(
      .Width($bits({pending_q, index_q}))
  ) u_index (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (advances || state_q == Count),
      .data_i ({more, stored}),
      .data_o ({pending_q, index_q}),
      .fault_o(faults[4])
  );

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_loaded_while_idle (.*, .holds_i(!write_i || state_q == Idle));
  signet_assert a_cursor_in_range (.*, .holds_i(state_q != Walk || position_q <= 7'(omega(level_i))));
`endif

endmodule
