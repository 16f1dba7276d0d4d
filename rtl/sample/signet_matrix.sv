// The matrix unit: ExpandA (FIPS 204, Algorithm 32), one entry to an instruction, on Cores sponges
// of its own. An entry takes a core about 140 cycles. Instructions end in the order they began.
//
// The matrix is never stored whole: each core keeps its last Slots entries for the MAC unit.
module signet_matrix
  import signet_pkg::*;
  import signet_isa_pkg::*;
#(
    parameter int Lanes = 2,
    parameter int Cores = 1,
    parameter int Slots = 8,
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int AddrBits = SlotBits + GroupBits
) (
    input  logic                   clk_i,
    input  wipe_t                  wipe_i,
    input  logic                   valid_i,
    output logic                   ready_o,
    input  matrix_t                instr_i,
    output logic                   done_o,
    output logic                   busy_o,
    input  logic                   rho_valid_i,  // rho, in four words
    input  word_t                  rho_i,
    input  logic                   read_i,
    input  logic    [AddrBits-1:0] raddr_i,
    output coef_t   [   Lanes-1:0] rdata_o
);

  localparam int RateWords = 21;
  localparam int CoreBits = Cores > 1 ? $clog2(Cores) : 1;
  localparam int OwnSlotBits = $clog2(Slots);

  typedef logic [CoreBits-1:0] core_t;

  function automatic core_t core_of(logic [SlotBits-1:0] slot);
    return Cores > 1 ? core_t'(slot >> OwnSlotBits) : '0;
  endfunction

  word_t [3:0] rho_q;
  word_t [RateWords-1:0] block;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) rho_q <= '0;
    else if (rho_valid_i) rho_q <= {rho_i, rho_q[3:1]};
  end

  // The sponge starts a cycle after its sampler, so that its wide enable comes from a register.
  logic [2:0] row_q, column_q;
  logic [Cores-1:0] start, start_q, sampling, taken_q;

  always_comb begin
    block = '0;
    block[3:0] = rho_q;
    block[4][23:0] = {8'h1F, 8'(row_q), 8'(column_q)};
    block[RateWords-1][63] = 1'b1;
  end

  core_t oldest;
  logic any_taken, unused_room;

  // A core is free again in the cycle in which its entry is reported.
  assign done_o = any_taken && !sampling[oldest];
  assign ready_o = !taken_q[core_of(instr_i.slot)] || (done_o && oldest == core_of(instr_i.slot));
  assign start = Cores'(valid_i && ready_o) << core_of(instr_i.slot);
  assign busy_o = |sampling;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {row_q, column_q, start_q, taken_q} <= '0;
    else begin
      {row_q, column_q, start_q} <= {instr_i.row, instr_i.column, start};
      taken_q <= taken_q & ~(Cores'(done_o) << oldest) | start;
    end
  end

  signet_fifo #(
      .Width   (CoreBits),
      .AddrBits($clog2(Cores + 1))
  ) u_order (
      .clk_i,
      .wipe_i,
      .valid_i(|start),
      .ready_o(unused_room),
      .data_i (core_of(instr_i.slot)),
      .valid_o(any_taken),
      .ready_i(done_o),
      .data_o (oldest)
  );

  coef_t [Lanes-1:0] rdata[Cores];
  core_t [1:0] read_core_q;

  always_ff @(posedge clk_i) read_core_q <= {read_core_q[0], core_of(raddr_i[GroupBits+:SlotBits])};
  assign rdata_o = rdata[read_core_q[1]];

  for (genvar c = 0; c < Cores; c++) begin : g_core
    logic word_valid, unused_block_ready;
    word_t word;

    signet_sponge #(
        .RateWords(RateWords)
    ) u_sponge (
        .clk_i,
        .clear_i      (wipe_i.clear),
        .block_valid_i(start_q[c]),
        .block_ready_o(unused_block_ready),
        .block_first_i(1'b1),
        .block_last_i (1'b1),
        .block_i      (block),
        .word_valid_o (word_valid),
        .word_ready_i (sampling[c]),
        .word_o       (word)
    );

    signet_uniform #(
        .Lanes(Lanes),
        .Slots(Slots)
    ) u_uniform (
        .clk_i,
        .wipe_i,
        .start_i     (start[c]),
        .slot_i      (instr_i.slot[OwnSlotBits-1:0]),
        .busy_o      (sampling[c]),
        .word_valid_i(word_valid && !start_q[c]),
        .word_i      (word),
        .read_i,
        .read_slot_i (raddr_i[GroupBits+:OwnSlotBits]),
        .read_group_i(raddr_i[GroupBits-1:0]),
        .rdata_o     (rdata[c])
    );
  end

endmodule
