// Puts signet_masked_algebra in the place of the algebra. It serves the mask-hash queue, and shares
// the load and store queues with the plain units, which keep all that is public.
module signet_masked_units
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_scheme_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_masking_pkg::*;
#(
    parameter build_t Build = '0,
    parameter needs_t Needs = '0
) (
    input  logic                     clk_i,
    input  wipe_t                    wipe_i,
    input  seeding_t                 seeding_i,
    output status_e                  entropy_lack_o,
    input  logic         [      3:0] alg_i,
    input  logic         [     15:0] nonce_i,
    input  logic         [      1:0] turns_i,
    input  logic         [Units-1:0] valid_i,
    input  payload_t     [Units-1:0] payload_i,
    input  report_t      [Units-1:0] plain_reports_i,
    output logic         [Units-1:0] withheld_o,  // from the plain units
    output report_t      [Units-1:0] report_o,
    output logic                     ntt_empty_o,
    output acts_t                    acts_o,
    input  logic                     beat_valid_i,
    input  beat_t                    beat_i,
    output logic                     out_valid_o,
    input  logic                     out_ready_i,
    output beat_t                    out_o,
    output reading_t                 reading_o,
    input  word_stream_t             words_i,
    output word_write_t              word_write_o,
    // As on signet_algebra, but for the latency of the result.
    output logic                     read_matrix_o,
    output slot_addr_t               matrix_addr_o,
    input  pair_t                    matrix_i,
    input  logic                     write_i,
    input  slot_addr_t               waddr_i,
    input  pair_t                    wdata_i,
    input  logic                     read_result_i,
    input  slot_addr_t               raddr_i,
    input  logic         [      2:0] row_i,
    output pair_t                    result_o,
    output small_t       [      1:0] high_o
);

  // ---- Two units serve each of these queues. One starts only if the other could, so they end in order.

  load_t plain_load;
  store_t plain_store;
  report_t move, load, store;
  logic [Units-1:0] is_masked, starts;
  logic is_challenge_q;

  function automatic report_t beside_plain(report_t masked, logic takes);
    return '{ready: masked.ready || !(takes || masked.busy), done: masked.done, busy: masked.busy};
  endfunction

  assign plain_load = payload_i[UnitLoad][$bits(load_t)-1:0];
  assign plain_store = payload_i[UnitStore][$bits(store_t)-1:0];
  assign report_o[UnitLoad] = beside_plain(load, is_masked[UnitLoad]);
  assign report_o[UnitStore] = beside_plain(store, is_masked[UnitStore]);
  assign {report_o[UnitMove], report_o[UnitHash], report_o[UnitMatrix]} = {3{NoUnit}};

  for (genvar u = 0; u < Units; u++) begin : g_queue
    assign is_masked[u] = unit_e'(u) == UnitLoad ? !plain_load.to_plain :
        unit_e'(u) == UnitStore ? plain_store.format[3:2] == 2'(StoreTag) : unit_e'(u) == UnitMaskHash;
    assign withheld_o[u] = is_masked[u] || !report_o[u].ready;
    assign starts[u] = valid_i[u] && is_masked[u] && plain_reports_i[u].ready && report_o[u].ready;
  end

  always_ff @(posedge clk_i)
    if (plain_reports_i[UnitLoad].ready)
      is_challenge_q <= !wipe_i.clear && plain_load.format == DecodeSampleChallenge;

  // ---- The words of a masked move come from the input or the word memory, and go to the output or
  // to rho's place there.

  masked_move_t instr;
  logic [WordAddrBits-1:0] left_q;
  logic [1:0] rho_word_q;
  logic public_q, flag_q, sends_q, awaits_end_q, ended_q, in_ready, takes, last_beat, ends_packet;
  logic opened_valid, own_fault, masked_fault, reads_matrix, has_seed, stuck;
  word_write_t w1;
  word_t opened;

  assign instr = payload_i[UnitMaskHash][$bits(instr)-1:0];
  assign reading_o = '{
          start: starts[UnitMaskHash] && instr.kind == CarryAbsorbPublic,
          span: '{addr: WordAddrBits'(instr.addr), words: WordAddrBits'(instr.value)},
          ready: public_q && in_ready
      };
  assign takes = !public_q && in_ready && beat_valid_i;
  assign last_beat = takes && beat_i.last;
  assign ends_packet = flag_q && left_q == 1;

  // As in the move unit, the packet may still end on a beat of no bytes.
  assign acts_o.takes_beat = (!public_q && in_ready) || awaits_end_q;
  assign acts_o.input_short = last_beat && (!ends_packet || beat_i.bytes < 4'd8);
  assign acts_o.input_long = (last_beat && beat_i.bytes > 4'd8) ||
      (awaits_end_q && beat_valid_i && !(beat_i.last && beat_i.bytes == '0));
  assign {acts_o.takes_squeeze, acts_o.squeezed, acts_o.fault} = {2'b00, own_fault || masked_fault};
  assign report_o[UnitMaskHash] = '{
          ready: move.ready && !ended_q,
          done: ended_q && !awaits_end_q,
          busy: move.busy
      };

  signet_guarded #(
      .Width($bits({public_q, flag_q, sends_q, left_q}))
  ) u_move (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i(starts[UnitMaskHash] || takes),
      .data_i(takes ? {public_q, flag_q, sends_q, left_q - 1'b1} : {
        instr.kind == CarryAbsorbPublic,
        instr.value[WordAddrBits],
        instr.kind != CarryOpen || instr.value[WordAddrBits],
        instr.value[WordAddrBits-1:0]
      }),
      .data_o({public_q, flag_q, sends_q, left_q}),
      .fault_o(own_fault)
  );

  always_ff @(posedge clk_i) begin
    awaits_end_q <= takes ? ends_packet && !beat_i.last : awaits_end_q && !beat_valid_i;
    ended_q <= move.done || (ended_q && awaits_end_q);
    if (opened_valid && !sends_q) rho_word_q <= rho_word_q + 1'b1;
    if (wipe_i.clear) {awaits_end_q, ended_q, rho_word_q} <= '0;
  end

  assign out_valid_o = opened_valid && sends_q;
  assign out_o = '{last: 1'b0, bytes: 4'd8, data: opened};
  assign word_write_o = opened_valid && !sends_q ?
      {1'b1, WordAddrBits'(RhoAddr) + WordAddrBits'(rho_word_q), opened} : w1;

  // ---- One slot of the matrix holds ones, so that the MAC unit can add.

  logic [1:0] ones_q;
  logic ones;

  assign ones = (matrix_addr_o[7+:SlotBits] & SlotBits'(OnesSlot)) != '0;
  assign read_matrix_o = reads_matrix && !ones;
  always_ff @(posedge clk_i) ones_q <= {ones_q[0], reads_matrix && ones};

  level_e level_q;
  always_ff @(posedge clk_i) level_q <= level_e'(level_of(alg_i));

  assign entropy_lack_o = has_seed ? StatusNone : stuck ? StatusStuckEntropy : StatusNoEntropy;

  logic unused_ready;

  signet_masked_algebra #(
      .Build(Build),
      .Needs(Needs)
  ) u_masked (
      .*,
      .forget_i       (seeding_i.forget),
      .level_i        (level_q),
      .entropy_valid_i(seeding_i.valid),
      .entropy_ready_o(unused_ready),
      .entropy_i      (seeding_i.word),
      .entropy_stuck_o(stuck),
      .has_seed_o     (has_seed),
      .draw_seed_i    (seeding_i.draw),
      .move_valid_i   (starts[UnitMaskHash]),
      .move_instr_i   (instr),
      .move_o         (move),
      .load_valid_i   (starts[UnitLoad]),
      .load_instr_i   (payload_i[UnitLoad][$bits(masked_load_t)-1:0]),
      .load_o         (load),
      .ntt_valid_i    (valid_i[UnitNtt]),
      .ntt_instr_i    (payload_i[UnitNtt][$bits(ntt_t)-1:0]),
      .ntt_o          (report_o[UnitNtt]),
      .mac_valid_i    (valid_i[UnitMac]),
      .mac_instr_i    (payload_i[UnitMac][$bits(mac_t)-1:0]),
      .mac_o          (report_o[UnitMac]),
      .store_valid_i  (starts[UnitStore]),
      .store_instr_i  (payload_i[UnitStore][$bits(masked_store_t)-1:0]),
      .store_o        (store),
      .refuse_o       (acts_o.refuse),
      .reject_o       (acts_o.reject),
      .in_valid_i     (public_q ? words_i.valid : beat_valid_i),
      .in_ready_o     (in_ready),
      .in_i           (public_q ? words_i.data : beat_i.data),
      .out_valid_o    (opened_valid),
      .out_ready_i    (out_ready_i || !sends_q),
      .out_o          (opened),
      .w1_o           (w1),
      .read_matrix_o  (reads_matrix),
      .matrix_i       (ones_q[1] ? {2{coef_t'(1)}} : matrix_i),
      .is_factor_i    (is_challenge_q),
      .open_i         (read_result_i),
      .result_addr_i  (raddr_i),
      .fault_o        (masked_fault)
  );

  logic unused_bits;
  assign unused_bits = ^{payload_i, plain_load, plain_store, plain_reports_i, starts, words_i.last};

endmodule
