// The transform unit. It computes the NTT from the plain bank to the vector or key bank, and the
// inverse NTT from the sum bank to the result bank.
//
// A transform takes 8 / Stages passes through the pipeline, of 256 / Lanes cycles each. Several
// transforms are interleaved, so that one fills the pipeline while another drains into the scratch
// memory. They finish in the order in which they began. done_o comes early: as soon as a unit that
// reads one group a cycle, in natural order, can no longer overtake the writes.
module signet_ntt
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
  import signet_ntt_pkg::*;
#(
    parameter schemes_t Schemes = MlDsaOnly,
    parameter int Lanes = 2,
    parameter int Stages = 4,
    parameter int Dsps = 8,  // for all the butterflies
    parameter bit SavesBlockRam = 0,
    parameter bit Alone = 0,  // a transform begins only when the unit is empty
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int AddrBits = SlotBits + GroupBits,
    localparam type residue_t = logic [residue_bits(Schemes)-1:0]
) (
    input  logic                      clk_i,
    input  wipe_t                     wipe_i,
    input  logic                      falcon_i,
    input  logic                      valid_i,
    output logic                      ready_o,
    input  ntt_t                      instr_i,
    output logic                      done_o,
    output logic                      busy_o,
    output logic                      empty_o,
    input  loan_t                     loan_i,
    output product_t                  product_o,
    output logic                      read_plain_o,
    output logic                      read_sum_o,
    output logic       [AddrBits-1:0] raddr_o,
    input  residue_t   [   Lanes-1:0] plain_i,
    input  residue_t   [   Lanes-1:0] sum_i,
    output logic                      write_o,
    output transform_e                wkind_o,
    output logic       [AddrBits-1:0] waddr_o,
    output residue_t   [   Lanes-1:0] wdata_o,
    output logic                      write_scratch_o,  // with wdata_o
    output logic       [AddrBits-1:0] scratch_waddr_o,
    output logic                      read_scratch_o,
    output logic       [AddrBits-1:0] scratch_raddr_o,
    input  residue_t   [   Lanes-1:0] scratch_i,
    output logic                      fault_o
);

  localparam int LaneBits = $clog2(Lanes);
  localparam int Routes = 16 / Stages;
  localparam int RouteBits = $clog2(Routes);
  localparam int ContextBits = context_bits(LaneBits, Stages);

  typedef logic [RouteBits-1:0] route_t;
  typedef logic [GroupBits-1:0] group_t;

  localparam group_t ForwardLag = group_t'(worst_lag(LaneBits, Stages, Routes - 2));
  localparam group_t InverseLag = group_t'(worst_lag(LaneBits, Stages, Routes - 1));

  typedef struct packed {
    transform_e                       kind;
    logic [$bits(instr_i.target)-1:0] target;
    logic [ContextBits-1:0]           scratch;
    logic                             parity;  // even; it protects the job in the FIFOs
  } job_t;

  function automatic logic is_first(route_t route);
    return route >> 1 == '0;
  endfunction

  function automatic logic is_last(route_t route);
    return (route | route_t'(1)) == '1;
  endfunction

  // ---- Issue. The next pass of a transform in flight has priority over a new transform.

  logic reading_q, last_cycle_q;
  route_t route_q, route_d;
  group_t cycle_q;
  job_t job_q, job_d;
  logic [$bits(instr_i.source)-1:0] source_q;
  logic [ContextBits-1:0] next_scratch_q;
  logic [ContextBits:0] under_way_q;

  logic free, begins, ends, resumable, leaving;
  route_t resumed_route;
  job_t resumed_job, leaving_job;
  logic [4:0] faults;

  assign free = !reading_q || last_cycle_q;
  assign ready_o = free && !resumable && !under_way_q[ContextBits];
  assign begins = valid_i && ready_o;
  assign busy_o = reading_q;
  assign empty_o = under_way_q == '0;
  assign fault_o = faults != '0 || (leaving && ^leaving_job);

  always_comb begin
    {route_d, job_d} = {resumed_route, resumed_job};
    if (!resumable) begin
      route_d = route_t'(instr_i.kind == TransformInverse);
      job_d = '{instr_i.kind, instr_i.target, next_scratch_q, 1'b0};
      job_d.parity = ^{instr_i.kind, instr_i.target, next_scratch_q};
    end
  end

  signet_guarded #(
      .Width($bits({reading_q, last_cycle_q, cycle_q}))
  ) u_cycle (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i ({!free || resumable || begins, cycle_q == ~group_t'(1), cycle_q + group_t'(reading_q)}),
      .data_o ({reading_q, last_cycle_q, cycle_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits({route_q, job_q}))
  ) u_pass (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i ((free && resumable) || begins),
      .data_i ({route_d, job_d}),
      .data_o ({route_q, job_q}),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width($bits({source_q, next_scratch_q}))
  ) u_source (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (begins),
      .data_i ({instr_i.source, next_scratch_q + 1'b1}),
      .data_o ({source_q, next_scratch_q}),
      .fault_o(faults[2])
  );

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) under_way_q <= '0;
    else if (begins != ends) under_way_q <= begins ? under_way_q + 1'b1 : under_way_q - 1'b1;
  end

  // ---- Addresses. Each route permutes the bits of the cycle count in its own way.

  route_t leaving_route;
  group_t leaving_cycle;
  group_t read_groups[Routes], write_groups[Routes];

  for (genvar r = 0; r < Routes; r++) begin : g_route
    localparam layout_t Before = layout_of(LaneBits, Stages, r, 0);
    localparam layout_t After = layout_of(LaneBits, Stages, r, Stages + 1);
    for (genvar b = 0; b < GroupBits; b++) begin : g_bit
      assign read_groups[r][address_bit(LaneBits, Before, b)] = cycle_q[b];
      assign write_groups[r][address_bit(LaneBits, After, b)] = leaving_cycle[b];
    end
  end

  function automatic logic [SlotBits-1:0] scratch_slot(logic half, logic [ContextBits-1:0] own);
    return Alone ? SlotBits'(half) : SlotBits'({half, own});
  endfunction

  // The read address reaches three memories, so it has a register of its own.
  logic [SlotBits-1:0] scratch_slot_q;

  always_ff @(posedge clk_i) begin
    read_plain_o <= reading_q && route_q == 0;
    read_sum_o <= reading_q && route_q == 1;
    read_scratch_o <= reading_q && !is_first(route_q);
    raddr_o <= {SlotBits'(source_q), read_groups[route_q]};
    scratch_slot_q <= scratch_slot(1'(route_q >> 1), job_q.scratch);
  end

  assign scratch_raddr_o = {scratch_slot_q, raddr_o[GroupBits-1:0]};
  assign scratch_waddr_o = {
    scratch_slot(!1'(leaving_route >> 1), leaving_job.scratch), write_groups[leaving_route]
  };
  assign write_scratch_o = leaving && !is_last(leaving_route);
  assign write_o = leaving && is_last(leaving_route);
  assign wkind_o = leaving_job.kind;
  assign waddr_o = {SlotBits'(leaving_job.target), write_groups[leaving_route]};
  assign ends = write_o && leaving_cycle == '1;
  assign done_o = write_o && leaving_cycle == (leaving_route[0] ? InverseLag : ForwardLag);

  // ---- The pipeline, and a FIFO that holds the job of each pass in it.

  logic entering;
  route_t entering_route;
  group_t entering_cycle;
  logic unused_room, unused_queued;

  signet_delay #(
      .Width (1 + RouteBits + GroupBits),
      .Cycles(3)
  ) u_read_latency (
      .clk_i,
      .clear_i(wipe_i.clear),
      .data_i ({reading_q, route_q, cycle_q}),
      .data_o ({entering, entering_route, entering_cycle})
  );

  signet_ntt_pipeline #(
      .Schemes      (Schemes),
      .Lanes        (Lanes),
      .Stages       (Stages),
      .Dsps         (Dsps),
      .SavesBlockRam(SavesBlockRam)
  ) u_pipeline (
      .clk_i,
      .clear_i(wipe_i.clear),
      .falcon_i,
      .valid_i(entering),
      .route_i(entering_route),
      .cycle_i(entering_cycle),
      .data_i (!is_first(entering_route) ? scratch_i : entering_route[0] ? sum_i : plain_i),
      .valid_o(leaving),
      .route_o(leaving_route),
      .cycle_o(leaving_cycle),
      .data_o (wdata_o),
      .loan_i,
      .product_o
  );

  signet_fifo #(
      .Width      ($bits(job_t)),
      .AddrBits   (ContextBits),
      .DataCleared(1)
  ) u_in_pipeline (
      .clk_i,
      .wipe_i,
      .valid_i(reading_q && cycle_q == '0),
      .ready_o(unused_room),
      .data_i (job_q),
      .valid_o(unused_queued),
      .ready_i(leaving_cycle == '1),
      .data_o (leaving_job),
      .fault_o(faults[3])
  );

  // ---- Between passes.

  if (Stages == 8) begin : g_single_pass
    assign {resumable, resumed_route, resumed_job, faults[4]} = '0;
  end else begin : g_passes
    logic unused_resume_room;

    signet_fifo #(
        .Width   (RouteBits + $bits(job_t)),
        .AddrBits(ContextBits)
    ) u_resumable (
        .clk_i,
        .wipe_i,
        .valid_i(leaving_cycle == '1 && !is_last(leaving_route)),
        .ready_o(unused_resume_room),
        .data_i ({leaving_route + route_t'(2), leaving_job}),
        .valid_o(resumable),
        .ready_i(free),
        .data_o ({resumed_route, resumed_job}),
        .fault_o(faults[4])
    );
  end

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_pass_finds_room (.*, .holds_i(!reading_q || cycle_q != '0 || unused_room));
  signet_assert a_leaving_pass_has_a_job (.*, .holds_i(!leaving || unused_queued));
  signet_assert a_multiplier_has_one_user (.*, .holds_i(!(loan_i.valid && entering)));
`endif

endmodule
