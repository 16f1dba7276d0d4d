// signet_queue with any unit behind it, and the claims that concern one queue alone. The solver
// picks the instruction to follow, so what holds of it holds of all.
`include "formal.svh"

package watched_pkg;
  import signet_isa_pkg::*;

  typedef struct packed {
    progress_t issued;  // since the last barrier
    logic      idle;  // all of those have ended
    logic      unended;  // the followed instruction, whose number this is
    progress_t number;
  } account_t;
endpackage

module watched_queue
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import watched_pkg::*;
#(
    parameter int WaitingBits = 5,
    parameter int RunningBits = 1
) (
    input logic clk_i, started, barrier_i, rejected_i, valid_i, ready_i, ends_i, pick_i,
    input wipe_t wipe_i,
    input instruction_t instr_i,
    input progress_t [Units-1:0] progress_i,
    input account_t [Units-1:0] accounts_i,
    output progress_t progress_o,
    output account_t account_o,
    output logic ready_o, empty_o
);

  logic valid_o, done_i, fault_o;
  payload_t payload_o;

  signet_queue #(.WaitingBits(WaitingBits), .RunningBits(RunningBits)) dut (.*);

  // ---- The books. Only `leaves` comes from inside, because a skip shows at no port.

  logic push, leaves, issues, waiting_q, running_q, is_next, skips, skipped_q, was_idle_q, was_oldest_q;
  progress_t issued_q, left_q, number_q, waiting;
  logic [4:0] under_way_q, ahead_q;
  instruction_t followed_q;

  assign {push, leaves, issues} = {valid_i && ready_o, dut.leaves, valid_o && ready_i};
  assign done_i = ends_i && under_way_q != 0;
  assign waiting = issued_q - left_q;
  assign is_next = waiting_q && number_q == left_q;
  assign skips = followed_q.condition == ConditionNever ||
      (followed_q.condition == ConditionNotRejected && rejected_i);
  assign account_o = {issued_q, waiting == 0 && under_way_q == 0, waiting_q || running_q, number_q};

  always_ff @(posedge clk_i) begin
    {issued_q, left_q} <= barrier_i ? '0 : {8'(issued_q + push), 8'(left_q + leaves)};
    under_way_q <= under_way_q + issues - done_i;
    skipped_q <= skips;  // the queue decides a cycle before it acts
    {was_idle_q, was_oldest_q} <= {account_o.idle && !push, running_q && ahead_q == 0 && !done_i};
    if (push && pick_i && !account_o.unended)
      {waiting_q, number_q, followed_q} <= {1'b1, issued_q, instr_i};
    if (is_next && leaves) {waiting_q, running_q, ahead_q} <=
        {1'b0, issues, 5'(under_way_q - done_i)};
    if (running_q && done_i) {running_q, ahead_q} <= {ahead_q != 0, ahead_q - 1'b1};
    if (wipe_i.clear) {issued_q, left_q, under_way_q, waiting_q, running_q, was_oldest_q} <= '0;
  end

  // ---- What the followed instruction waits for. The other queue follows any of its own.

  account_t other;
  logic may_go, at_head, released, was_due_q;

  assign other = accounts_i[followed_q.after_unit];
  assign may_go = other.issued >= followed_q.after_count &&
      !(other.unended && other.number < followed_q.after_count);
  assign released = dut.offered_q || dut.skipped_q;
  assign at_head = is_next && dut.head_valid_q;

  always_ff @(posedge clk_i)
    was_due_q <= at_head && !leaves && !wipe_i.clear &&
        progress_i[followed_q.after_unit] >= followed_q.after_count;

  // The assembler refuses a program with more between two barriers.
  `ASSUME(!(valid_i && issued_q == '1))

  `ASSERT(never_goes_early, !(is_next && leaves) || may_go)
  `ASSERT(nothing_is_made_up, (!issues || leaves) && (!leaves || waiting != 0))
  `ASSERT(order_is_kept, !(is_next && valid_o) || payload_o == followed_q.payload)
  `ASSERT(nothing_is_lost, !(is_next && leaves) || issues == !skipped_q)
  `ASSERT(empty_is_true, empty_o == (account_o.idle && !(WaitingBits == 0 && valid_i)))
  `ASSERT(goes_when_due, !was_due_q ||
      (skipped_q ? leaves : valid_o == (under_way_q < 2 ** RunningBits)))
  `ASSERT(progress_is_never_ahead,
          progress_o <= left_q && !(account_o.unended && progress_o > number_q))
  `ASSERT(progress_catches_up,
          (!was_idle_q || progress_o == issued_q) && (!was_oldest_q || progress_o == number_q))
  `ASSERT(no_false_alarm, !(at_head && fault_o))
  `COVER(goes_after_a_wait, is_next && issues && followed_q.after_count == 2 && other.unended)
  `COVER(is_skipped, is_next && leaves && !issues)

  // ---- Where everything is.

  logic [2+$bits({followed_q.after_unit, followed_q.after_count, payload_o}):0] entry;
  assign entry[$bits(entry)-1:1] = {
    followed_q.condition == ConditionNever, followed_q.condition == ConditionNotRejected,
    followed_q.after_unit, followed_q.after_count, followed_q.payload
  };
  assign entry[0] = ^entry[$bits(entry)-1:1];

  `LEMMA(counted, left_q == dut.passed_q && left_q <= issued_q && waiting >= dut.head_valid_q &&
      (!released || dut.head_valid_q) && dut.faults == '0 && !(^dut.progress_q))
  `LEMMA(numbered, !waiting_q || (!running_q && left_q <= number_q && number_q < issued_q))
  `LEMMA(in_head, !at_head || (dut.head_q == entry && (!released || may_go)))
  `LEMMA(decided, !(dut.offered_q && dut.skipped_q) &&
      (!(at_head && released) || dut.skipped_q == skipped_q))
  `LEMMA(is_due, !was_due_q || (at_head && released))

  if (WaitingBits == 0) begin : g_direct
    `LEMMA(alone, waiting == dut.head_valid_q)
  end else begin : g_queue
    `define WAITING dut.g_queue.u_waiting
    logic [WaitingBits-1:0] row;
    assign row = `WAITING.g_table.head_q + number_q - left_q - dut.head_valid_q;
    `FIFO_HOLDS(`WAITING, WaitingBits, 8'(waiting - dut.head_valid_q))
    `LEMMA(in_queue, !waiting_q || at_head || `WAITING.g_table.u_entries.u_ram.words[row] == entry)
  end

  `LEMMA(runs, !running_q || (ahead_q < under_way_q && number_q < left_q))

  function automatic logic is_in_turn(logic [8:0] number, logic [4:0] place);
    return place >= under_way_q || (!(^number) && number[7:0] < left_q &&
        !(running_q && place <= ahead_q && number[7:0] > number_q) &&
        !(running_q && place == ahead_q && number[7:0] != number_q));
  endfunction

  if (RunningBits == 0) begin : g_one
    `LEMMA(in_turn, under_way_q == dut.running && is_in_turn(dut.oldest, '0))
  end else begin : g_several
    logic [2**RunningBits-1:0] in_turn;
    for (genvar row = 0; row < 2 ** RunningBits; row++) begin : g_row
      logic [RunningBits-1:0] place;
      assign place = row - dut.u_running.g_table.head_q;
      assign in_turn[row] = is_in_turn(dut.u_running.g_table.u_entries.u_ram.words[row], 5'(place));
    end
    `FIFO_HOLDS(dut.u_running, RunningBits, under_way_q)
    `LEMMA(all_in_turn, &in_turn)
  end

endmodule
