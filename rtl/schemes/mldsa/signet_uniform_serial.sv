// Like signet_uniform, for a one-lane MAC unit: it tests one candidate a cycle and needs one RAM.
module signet_uniform_serial
  import signet_pkg::*;
#(
    parameter int Slots = 2,
    parameter int BlockBits = -1,  // see signet_bank
    localparam int SlotBits = $clog2(Slots)
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    input  logic                 start_i,
    input  logic  [SlotBits-1:0] slot_i,
    output logic                 busy_o,
    input  logic                 word_valid_i,
    output logic                 word_ready_o,
    input  word_t                word_i,
    input  logic                 read_i,
    input  logic  [SlotBits-1:0] read_slot_i,
    input  logic  [         7:0] read_index_i,
    output coef_t                rdata_o
);

  logic [SlotBits-1:0] slot_q;
  logic [8:0] count_q;
  logic [2:0] phase_q;  // three words hold eight candidates
  logic [15:0] carry_q;  // the end of the word before
  logic [7:0][23:0] triples;
  coef_t candidate_q;
  logic offered_q, keep;

  assign triples = {word_i[63:0], carry_q[15:8], word_i[55:0], carry_q, word_i[47:0]};
  assign busy_o = !count_q[8];
  assign word_ready_o = busy_o && (phase_q == 3'd1 || phase_q == 3'd4 || phase_q == 3'd7);
  assign keep = busy_o && offered_q && is_below_q(candidate_q);

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear || !busy_o) {phase_q, carry_q, offered_q} <= '0;
    else begin
      offered_q <= word_valid_i;
      if (word_valid_i) {phase_q, carry_q} <= {phase_q + 1'b1, word_i[63:48]};
    end
    candidate_q <= wipe_i.clear ? '0 : triples[phase_q][CoefBits-1:0];

    if (wipe_i.clear) {slot_q, count_q} <= {SlotBits'(0), 9'd256};
    else if (start_i) {slot_q, count_q} <= {slot_i, 9'd0};
    else if (keep) count_q <= count_q + 1'b1;
  end

  // A bank has time to choose among four block RAMs. A whole matrix takes four such banks.
  localparam int BankSlots = smaller(Slots, 16), BankCount = Slots / BankSlots;

  coef_t rdata[BankCount];
  logic [1:0][SlotBits-1:0] read_slot_q;

  always_ff @(posedge clk_i) read_slot_q <= {read_slot_q[0], read_slot_i};
  assign rdata_o = rdata[int'(read_slot_q[1])/BankSlots];

  for (genvar b = 0; b < BankCount; b++) begin : g_bank
    signet_bank #(
        .Width    (CoefBits),
        .Depth    (BankSlots * 256),
        .AddrBits (SlotBits + 8),
        .BlockBits(BlockBits)
    ) u_entries (
        .clk_i,
        .wipe_i (sparing_key(wipe_i)),
        .write_i(keep && int'(slot_q) / BankSlots == b),
        .waddr_i({slot_q, count_q[7:0]}),
        .wdata_i(candidate_q),
        .read_i,
        .raddr_i({read_slot_i, read_index_i}),
        .rdata_o(rdata[b])
    );
  end

endmodule
