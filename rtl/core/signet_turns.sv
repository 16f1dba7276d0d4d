// Takes the place of the queues in a serial build. The sequencer's instruction waits until its own
// unit is idle, and so is every unit that it names. Then it goes to that unit, or is skipped.
module signet_turns
  import signet_pkg::*;
  import signet_isa_pkg::*;
(
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic                     rejected_i,
    input  logic                     ntt_empty_i,  // that unit reports its end early
    output logic         [Units-1:0] empty_o,
    input  logic         [Units-1:0] valid_i,
    output logic                     ready_o,
    input  instruction_t             instr_i,
    output logic         [Units-1:0] valid_o,
    input  report_t      [Units-1:0] report_i,
    output logic                     fault_o
);

  logic [Units-1:0] running_q, taken, ends;
  logic skipped_q, released, skip;

  for (genvar u = 0; u < Units; u++) begin : g_unit
    assign taken[u] = valid_o[u] && report_i[u].ready;
    assign ends[u]  = unit_e'(u) == UnitNtt ? ntt_empty_i : report_i[u].done;
  end

  assign skip = instr_i.condition == ConditionNever ||
      (instr_i.condition == ConditionNotRejected && rejected_i);
  assign ready_o = skipped_q || taken != '0;
  assign released = valid_i != '0 && !ready_o &&
      ((valid_i | instr_i.after_count[Units-1:0]) & running_q) == '0;
  assign empty_o = ~running_q;

  signet_guarded #(
      .Width($bits({running_q, valid_o, skipped_q}))
  ) u_turns (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({taken | running_q & ~ends, released && !skip ? valid_i : '0, released && skip}),
      .data_o ({running_q, valid_o, skipped_q}),
      .fault_o
  );

  logic unused_fields;
  assign unused_fields = ^{instr_i, report_i};

`ifndef SYNTHESIS
  signet_assert a_offers_one_instruction (.*, .holds_i($onehot0({valid_o, skipped_q})));
`endif

endmodule
