// signet_sequencer and two queues, wired as in signet_engine, on any program. Each queue may wait
// for itself or the other, and the other units are absent. watched_queue has most of the claims.
`include "formal.svh"

module scoreboard_proof
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import watched_pkg::*;
#(
    parameter int WaitingBits = 5,
    parameter int RunningBits = 1  // of the second queue; the first has none
) (
    input logic clk_i, start_i, reject_i, refuse_i, transforms_i,
    input wipe_t wipe_i,
    input pc_t entry_i,
    input settings_t settings_i,
    input mode_e mode_i,
    input instruction_t word_i,  // what the ROM holds at pc_o
    input logic [1:0] unit_ready_i, unit_ends_i, pick_i
);

  logic fetch_o, barrier_o, rejected_o, attempted_o, finished_o, refused_o, exhausted_o, fault_o;
  logic erased_o;
  logic [Units-1:0] valid_o, ready_i;
  logic [1:0] empty;
  pc_t pc_o;
  instruction_t fetched_i, instr_o;
  progress_t [Units-1:0] progress;
  account_t [Units-1:0] accounts;

  `START(wipe_i.clear)

  signet_sequencer dut (
      .*,
      .clear_i    (wipe_i.clear),
      .all_empty_i(&empty && !transforms_i),
      .turns_o    (),
      .nonce_o    ()
  );

  assign {ready_i[Units-1:2], progress[Units-1:2], accounts[Units-1:2]} = '0;

  for (genvar u = 0; u < 2; u++) begin : g_unit
    watched_queue #(.WaitingBits(WaitingBits), .RunningBits(u * RunningBits)) queue (
        .clk_i, .started, .wipe_i, .barrier_i(barrier_o), .rejected_i(rejected_o),
        .valid_i(valid_o[u]), .ready_o(ready_i[u]), .instr_i(instr_o), .pick_i(pick_i[u]),
        .ready_i(unit_ready_i[u]), .ends_i(unit_ends_i[u]), .empty_o(empty[u]),
        .progress_i(progress), .progress_o(progress[u]),
        .accounts_i(accounts), .account_o(accounts[u])
    );
  end

  // ---- The program's order. A jump's distance counts from two words on.

  logic retires, idle, refusal_q, passed_q;
  pc_t fetched_at_q, current_at_q, due_q;
  instruction_t current_q, as_fetched;

  assign retires = (valid_o & ready_i) != '0 || barrier_o;
  assign idle = accounts[0].idle && accounts[1].idle;

  always_comb begin
    as_fetched = instr_o;
    {as_fetched.condition, as_fetched.parity} = {current_q.condition, current_q.parity};
  end

  always_ff @(posedge clk_i) begin
    if (fetch_o) {fetched_i, fetched_at_q, current_q, current_at_q} <=
        {word_i, pc_o, fetched_i, fetched_at_q};
    if (retires) due_q <= due_q + (dut.jump ? dut.control.distance + 2 : 1);
    if (start_i) due_q <= entry_i;
    refusal_q <= !wipe_i.clear && !start_i && (refusal_q || refuse_i);
    passed_q <= barrier_o && !refusal_q;
    if (wipe_i.clear) {fetched_i, current_q} <= {word_i, instruction_t'(0)};
  end

  `ASSUME(!(^word_i) && !(start_i && dut.running_q))
  `ASSERT(issues_in_order, !retires || (current_at_q == due_q && as_fetched == current_q))
  `ASSERT(barrier_waits_for_all, !barrier_o || idle)
  `ASSERT(refusal_is_final, !finished_o || passed_q)
  `ASSERT(no_false_alarm, !fault_o)
  `COVER(finishes_after_work, dut.finished && accounts[1].issued == 2)
  `COVER(jumps, dut.jump)

  `LEMMA(settles, dut.settled_q == '0 || (dut.settled_q[0] && dut.at_control && idle))
  `LEMMA(follows, dut.instr_q == current_q && !(^fetched_i) && dut.refused_q == refusal_q)
  `LEMMA(fills, dut.running_q >= dut.fetched_valid_q && dut.fetched_valid_q >= dut.valid_q)
  `LEMMA(counts, !dut.running_q || (pc_o == pc_t'(due_q + dut.valid_q + dut.fetched_valid_q) &&
      (!dut.fetched_valid_q || fetched_at_q == pc_t'(pc_o - 1)) &&
      (!dut.valid_q || current_at_q == due_q)))

endmodule
