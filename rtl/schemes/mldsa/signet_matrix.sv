// The matrix unit, which computes ExpandA (FIPS 204, Algorithm 32), one entry per instruction. It
// has Cores sponges of its own, or uses the hash unit's if Cores is 0. A core takes about 140
// cycles for an entry. Instructions finish in the order in which they began.
//
// Unless a key is loaded, the whole matrix is never stored. The last Slots entries are kept for the
// MAC unit, which reads Lanes coefficients at a time. Slot n belongs to core n mod Cores.
module signet_matrix
  import signet_pkg::*;
  import signet_isa_pkg::*;
#(
    parameter int Lanes = 2,
    parameter int Cores = 1,
    parameter int Slots = 8,
    parameter int BlockBits = -1,  // see signet_bank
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
    output logic                   seed_valid_o,  // these six ports connect to the hash unit
    output logic    [        15:0] seed_nonce_o,
    input  logic                   seeded_i,
    input  logic                   squeeze_valid_i,
    output logic                   squeeze_ready_o,
    input  word_t                  squeeze_i,
    input  logic                   read_i,
    input  logic    [AddrBits-1:0] raddr_i,
    output coef_t   [   Lanes-1:0] rdata_o,
    output logic                   fault_o
);

  localparam int Samplers = larger(Cores, 1);
  localparam int CoreBits = larger($clog2(Samplers), 1);
  localparam int OwnSlotBits = larger($clog2(Slots) - $clog2(Samplers), 1);

  typedef logic [CoreBits-1:0] core_t;

  function automatic core_t core_of(logic [SlotBits-1:0] slot);
    return core_t'(int'(slot) % Samplers);
  endfunction

  function automatic logic [OwnSlotBits-1:0] own_slot(logic [SlotBits-1:0] slot);
    return OwnSlotBits'(slot >> $clog2(Samplers));
  endfunction

  // ---- Which cores are busy, and which of them started first.

  logic [Samplers-1:0] start, sampling, taken_q;
  core_t oldest;
  logic any_taken;

  // A core can take a new instruction in the cycle in which done_o reports its last one.
  assign done_o = any_taken && !sampling[oldest];
  assign ready_o = !taken_q[core_of(instr_i.slot)] || (done_o && oldest == core_of(instr_i.slot));
  assign start = Samplers'(valid_i && ready_o) << core_of(instr_i.slot);
  assign busy_o = |sampling;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {seed_nonce_o, taken_q} <= '0;
    else begin
      if (|start) seed_nonce_o <= {8'(instr_i.row), 8'(instr_i.column)};
      taken_q <= taken_q & ~(Samplers'(done_o) << oldest) | start;
    end
  end

  if (Samplers == 1) begin : g_alone
    assign {any_taken, oldest} = {taken_q, 1'b0};
  end else begin : g_order
    logic unused_room, unused_fault;

    signet_fifo #(
        .Width   (CoreBits),
        .AddrBits(CoreBits + 1)
    ) u_order (
        .clk_i,
        .wipe_i,
        .valid_i(|start),
        .ready_o(unused_room),
        .data_i (core_of(instr_i.slot)),
        .valid_o(any_taken),
        .ready_i(done_o),
        .data_o (oldest),
        .fault_o(unused_fault)
    );
  end

  // ---- Sponges. Until the shared one has absorbed its seed, it outputs words of the previous hash.

  logic [Samplers-1:0] word_valid, word_ready;
  word_t word[Samplers];

  if (Cores == 0) begin : g_shared
    logic seeding_q, unused_rho;

    // A wrong matrix does not help a forger, but a stray request would replace another unit's hash.
    signet_guarded #(
        .Width($bits({seed_valid_o, seeding_q}))
    ) u_request (
        .clk_i,
        .clear_i(wipe_i.clear),
        .load_i (1'b1),
        .data_i ({start, start || (seeding_q && !seeded_i)}),
        .data_o ({seed_valid_o, seeding_q}),
        .fault_o
    );

    assign {word_valid, word[0]} = {squeeze_valid_i && !seeding_q, squeeze_i};
    assign squeeze_ready_o = word_ready && !seeding_q;
    assign unused_rho = ^{rho_valid_i, rho_i};
  end else begin : g_own
    word_t [3:0] rho_q;
    logic unused_shared;

    assign {seed_valid_o, squeeze_ready_o, fault_o} = '0;
    assign unused_shared = ^{seeded_i, squeeze_valid_i, squeeze_i};

    always_ff @(posedge clk_i) begin
      if (wipe_i.clear) rho_q <= '0;
      else if (rho_valid_i) rho_q <= {rho_i, rho_q[3:1]};
    end

    for (genvar c = 0; c < Cores; c++) begin : g_core
      signet_seeded_sponge #(
          .Stalls(Lanes == 1)
      ) u_sponge (
          .clk_i,
          .wipe_i,
          .run_i      (sampling[c]),
          .seed_i     ({seed_nonce_o, rho_q}),
          .out_valid_o(word_valid[c]),
          .out_ready_i(word_ready[c]),
          .out_data_o (word[c])
      );
    end
  end

  // ---- Samplers and their memories.

  coef_t [Lanes-1:0] rdata[Samplers];
  logic [SlotBits-1:0] read_slot;
  core_t [1:0] read_core_q;

  assign read_slot = raddr_i[GroupBits+:SlotBits];
  always_ff @(posedge clk_i) read_core_q <= {read_core_q[0], core_of(read_slot)};
  assign rdata_o = rdata[read_core_q[1]];

  for (genvar c = 0; c < Samplers; c++) begin : g_sampler
    if (Lanes == 1) begin : g_serial
      signet_uniform_serial #(
          .Slots    (2 ** OwnSlotBits),
          .BlockBits(BlockBits)
      ) u_uniform (
          .clk_i,
          .wipe_i,
          .start_i     (start[c]),
          .slot_i      (own_slot(instr_i.slot)),
          .busy_o      (sampling[c]),
          .word_valid_i(word_valid[c]),
          .word_ready_o(word_ready[c]),
          .word_i      (word[c]),
          .read_i,
          .read_slot_i (own_slot(read_slot)),
          .read_index_i(raddr_i[GroupBits-1:0]),
          .rdata_o     (rdata[c])
      );
    end else begin : g_parallel
      assign word_ready[c] = sampling[c];

      signet_uniform #(
          .Lanes    (Lanes),
          .Slots    (2 ** OwnSlotBits),
          .BlockBits(BlockBits)
      ) u_uniform (
          .clk_i,
          .wipe_i,
          .start_i     (start[c]),
          .slot_i      (own_slot(instr_i.slot)),
          .busy_o      (sampling[c]),
          .word_valid_i(word_valid[c]),
          .word_i      (word[c]),
          .read_i,
          .read_slot_i (own_slot(read_slot)),
          .read_group_i(raddr_i[GroupBits-1:0]),
          .rdata_o     (rdata[c])
      );
    end
  end

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_slot_in_range (.*, .holds_i(!valid_i || int'(instr_i.slot) < Slots));
  signet_assert a_sampler_starts_while_idle (.*, .holds_i((start & sampling) == '0));
`endif

endmodule
