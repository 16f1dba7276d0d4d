// The instructions of one unit, in order. Each waits until another unit's progress has reached the
// count that the assembler gave it; then it goes to the unit, or is skipped.
//
// Progress is the number of this queue's instructions, since the last barrier, before the oldest
// that has not ended. The unit must end instructions in the order in which it took them.
//
// Entries and counts carry an even parity bit on their way, which is checked where they are used.
module signet_queue
  import signet_pkg::*;
  import signet_isa_pkg::*;
#(
    parameter int Width = PayloadBits,  // of this unit's payload
    parameter int WaitingBits = 5,  // 0: no queue, so a waiting instruction holds up the sequencer
    parameter int RunningBits = 3  // the unit has up to 2^RunningBits instructions under way
) (
    input  logic                     clk_i,
    input  wipe_t                    wipe_i,
    input  logic                     barrier_i,
    input  logic                     rejected_i,
    input  progress_t    [Units-1:0] progress_i,
    output progress_t                progress_o,
    output logic                     empty_o,
    input  logic                     valid_i,
    output logic                     ready_o,
    input  instruction_t             instr_i,
    output logic                     valid_o,
    input  logic                     ready_i,
    output logic         [Width-1:0] payload_o,
    input  logic                     done_i,
    output logic                     fault_o
);

  typedef struct packed {
    logic             never;
    logic             unless_rejected;
    unit_e            after_unit;
    progress_t        after_count;
    logic [Width-1:0] payload;
    logic             parity;
  } entry_t;

  entry_t entry, next, head_q;
  logic next_valid, head_valid_q, offered_q, skipped_q, leaves, refills, never, unless_rejected;
  logic [3:0] faults;

  assign never = instr_i.condition == ConditionNever;
  assign unless_rejected = instr_i.condition == ConditionNotRejected;
  assign entry = '{
          never: never,
          unless_rejected: unless_rejected,
          after_unit: instr_i.after_unit,
          after_count: instr_i.after_count,
          payload: instr_i.payload[Width-1:0],
          parity: ^{
            instr_i.parity, instr_i.unit, instr_i.condition, instr_i.variant, never, unless_rejected
          }
      };

  if (WaitingBits == 0) begin : g_direct
    assign {next_valid, next, ready_o, faults[0]} = {valid_i, entry, refills, 1'b0};
  end else begin : g_queue
    signet_fifo #(
        .Width      ($bits(entry_t)),
        .AddrBits   (WaitingBits),
        .DataCleared(1)
    ) u_waiting (
        .clk_i,
        .wipe_i,
        .valid_i,
        .ready_o,
        .data_i (entry),
        .valid_o(next_valid),
        .ready_i(refills),
        .data_o (next),
        .fault_o(faults[0])
    );
  end

  progress_t passed_q;
  logic [$bits(progress_t):0] passed, oldest, progress_q;
  logic running, room, awaited, released, skip;

  assign skip = head_q.never || (head_q.unless_rejected && rejected_i);
  assign released = head_valid_q && !leaves && awaited;
  assign valid_o = offered_q && room;
  assign leaves = skipped_q || (valid_o && ready_i);
  // The head is wide, so its enable does not wait for the unit's answer.
  assign refills = !head_valid_q || (skipped_q && WaitingBits != 0);
  assign payload_o = head_q.payload;
  assign empty_o = !next_valid && !head_valid_q && !running;
  assign awaited = progress_i[head_q.after_unit] >= head_q.after_count;
  assign passed = {^passed_q, passed_q};
  assign progress_o = progress_t'(progress_q);
  assign fault_o = faults != '0 || ^head_q || ^progress_q;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) head_q <= '0;
    else if (refills && next_valid) head_q <= next;
    progress_q <= wipe_i.clear || barrier_i ? '0 : running ? oldest : passed;
  end

  signet_guarded #(
      .Width($bits({head_valid_q, offered_q, skipped_q}))
  ) u_head (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i ({refills ? next_valid : !leaves, released && !skip, released && skip}),
      .data_o ({head_valid_q, offered_q, skipped_q}),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width($bits(passed_q))
  ) u_passed (
      .clk_i,
      .clear_i(wipe_i.clear || barrier_i),
      .load_i (leaves),
      .data_i (passed_q + 1'b1),
      .data_o (passed_q),
      .fault_o(faults[2])
  );

  signet_fifo #(
      .Width      ($bits(passed)),
      .AddrBits   (RunningBits),
      .DataCleared(1)
  ) u_running (
      .clk_i,
      .wipe_i,
      .valid_i(valid_o && ready_i),
      .ready_o(room),
      .data_i (passed),
      .valid_o(running),
      .ready_i(done_i),
      .data_o (oldest),
      .fault_o(faults[3])
  );

  logic unused_fields;
  assign unused_fields = ^instr_i;

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_unit_ends_only_what_it_took (.*, .holds_i(!done_i || running));
  signet_assert a_count_fits (.*, .holds_i(!leaves || passed_q != '1));
`endif

endmodule
