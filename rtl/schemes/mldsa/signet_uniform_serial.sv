// Like signet_uniform, for a one-lane MAC unit: it tests one candidate a cycle and needs one RAM.
module signet_uniform_serial
  import signet_pkg::*;
#(
    parameter int Slots = 2,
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
  logic offered, keep, wants_word;
  coef_t candidate;

  assign busy_o = !count_q[8];
  assign word_ready_o = busy_o && wants_word;
  assign keep = busy_o && offered && is_below_q(candidate);

  signet_unpacker #(
      .MaxBits(CoefBits),
      .Grain  (8)
  ) u_unpacker (
      .clk_i,
      .clear_i     (wipe_i.clear || !busy_o),
      .step_i      (8'd24),
      .word_valid_i,
      .word_ready_o(wants_word),
      .word_i,
      .valid_o     (offered),
      .bits_o      (candidate)
  );

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {slot_q, count_q} <= {SlotBits'(0), 9'd256};
    else if (start_i) {slot_q, count_q} <= {slot_i, 9'd0};
    else if (keep) count_q <= count_q + 1'b1;
  end

  signet_bank #(
      .Width(CoefBits),
      .Depth(Slots * 256)
  ) u_entries (
      .clk_i,
      .wipe_i (sparing_key(wipe_i)),
      .write_i(keep),
      .waddr_i({slot_q, count_q[7:0]}),
      .wdata_i(candidate),
      .read_i,
      .raddr_i({read_slot_i, read_index_i}),
      .rdata_o
  );

endmodule
