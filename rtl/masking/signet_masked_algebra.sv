// Everything that holds a secret in a masked signer: an algebra and a word memory for each share, the
// units between them, and the generator of masks. Every port is public, except that keys pass through
// in_i and out_o one share at a time.
//
// Both algebras run the same instructions. Every product has a public factor, so the sides never
// need each other there. Reading the result banks from outside opens them.
module signet_masked_algebra
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_scheme_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_masking_pkg::*;
#(
    parameter build_t Build = '0,  // with two lanes and two multipliers
    parameter needs_t Needs = '0
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    input  logic                 forget_i,  // the entropy that no command has used yet
    input  level_e               level_i,
    input  logic          [ 1:0] turns_i,
    input  logic          [15:0] nonce_i,
    // The masked units take no instruction until a seed has been drawn, and each wipe ends its use.
    input  logic                 entropy_valid_i,
    output logic                 entropy_ready_o,
    input  logic          [31:0] entropy_i,
    output logic                 entropy_stuck_o,
    output logic                 has_seed_o,
    input  logic                 draw_seed_i,
    // The five units.
    input  logic                 move_valid_i,
    input  masked_move_t         move_instr_i,
    output report_t              move_o,
    input  logic                 load_valid_i,
    input  masked_load_t         load_instr_i,
    output report_t              load_o,
    input  logic                 ntt_valid_i,
    input  ntt_t                 ntt_instr_i,
    output report_t              ntt_o,
    output logic                 ntt_empty_o,
    input  logic                 mac_valid_i,
    input  mac_t                 mac_instr_i,
    output report_t              mac_o,
    input  logic                 store_valid_i,
    input  masked_store_t        store_instr_i,
    output report_t              store_o,
    output logic                 refuse_o,
    output logic                 reject_o,
    // Words.
    input  logic                 in_valid_i,
    output logic                 in_ready_o,
    input  word_t                in_i,
    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output word_t                out_o,
    output word_write_t          w1_o,
    // Public polynomials. One that is written is share 0, unless it is a factor for both sides.
    output logic                 read_matrix_o,
    output slot_addr_t           matrix_addr_o,
    input  pair_t                matrix_i,
    input  logic                 write_i,
    input  logic                 is_factor_i,
    input  slot_addr_t           waddr_i,
    input  pair_t                wdata_i,
    input  logic                 open_i,
    input  slot_addr_t           result_addr_i,
    input  logic          [ 2:0] row_i,
    output pair_t                result_o,  // five cycles after open_i
    output small_t        [ 1:0] high_o,  // of w1, with result_o
    output logic                 fault_o
);

  localparam int ByMove = 0, ByLoad = 1;

  // ---- Randomness.

  logic [SeedBits-1:0] seed;
  logic draws, seeded;
  logic [4:0] faults;
  random_t random;

  assign draws = draw_seed_i && has_seed_o;

  signet_entropy u_entropy (
      .clk_i,
      .forget_i,
      .valid_i(entropy_valid_i),
      .ready_o(entropy_ready_o),
      .data_i (entropy_i),
      .stuck_o(entropy_stuck_o),
      .full_o (has_seed_o),
      .take_i (draws),
      .seed_o (seed),
      .fault_o(faults[0])
  );

  signet_random #($bits(random)) u_random (
      .clk_i,
      .wipe_i,
      .start_i (draws),
      .seed_i  (seed),
      .ready_o (seeded),
      .random_o(random),
      .fault_o (faults[1])
  );

  // ---- The masked units.

  report_t move, load, store;
  reading_t [1:0] reading;
  logic [1:0] word_valid;
  word_t [1:0][1:0] words;  // by reader and side
  word_t [1:0] moved, sampled;
  pair_t [1:0] loaded, results;
  logic [WordAddrBits-1:0] moved_addr, sampled_addr;
  logic port_taken, writes_moved, writes_sampled, writes_loaded, store_reads;
  slot_addr_t loaded_addr, store_addr;
  small_t [1:0] high;

  function automatic report_t once_seeded(report_t report);
    return '{ready: report.ready && seeded, done: report.done, busy: report.busy};
  endfunction

  assign {move_o, load_o, store_o} = {once_seeded(move), once_seeded(load), once_seeded(store)};

  signet_masked_words u_move (
      .*,
      .random_i     (random.words),
      .retry_nonce_i(nonce_i),
      .valid_i      (move_valid_i && seeded),
      .instr_i      (move_instr_i),
      .report_o     (move),
      .read_o       (reading[ByMove].start),
      .span_o       (reading[ByMove].span),
      .word_valid_i (word_valid[ByMove]),
      .word_ready_o (reading[ByMove].ready),
      .word_i       (words[ByMove]),
      .port_taken_i (port_taken),
      .write_o      (writes_moved),
      .waddr_o      (moved_addr),
      .wdata_o      (moved),
      .fault_o      (faults[2])
  );

  signet_masked_load u_load (
      .*,
      .random_i     (random.load),
      .valid_i      (load_valid_i && seeded),
      .instr_i      (load_instr_i),
      .report_o     (load),
      .read_o       (reading[ByLoad].start),
      .span_o       (reading[ByLoad].span),
      .word_valid_i (word_valid[ByLoad]),
      .word_ready_o (reading[ByLoad].ready),
      .word_i       (words[ByLoad]),
      .takes_port_o (port_taken),
      .write_word_o (writes_sampled),
      .word_addr_o  (sampled_addr),
      .word_o       (sampled),
      .write_plain_o(writes_loaded),
      .plain_addr_o (loaded_addr),
      .plain_o      (loaded),
      .fault_o      (faults[3])
  );

  signet_masked_store u_store (
      .*,
      .random_i     (random.store),
      .valid_i      (store_valid_i && seeded),
      .instr_i      (store_instr_i),
      .report_o     (store),
      .read_o       (store_reads),
      .result_addr_o(store_addr),
      .result_i     (results),
      .read_high_i  (open_i),
      .high_addr_i  ({row_i, result_addr_i[6:0]}),
      .high_o       (high),
      .write_word_o (w1_o.valid),
      .word_addr_o  (w1_o.addr),
      .word_o       (w1_o.data),
      .fault_o      (faults[4])
  );

  // ---- The two sides.

  typedef struct packed {
    logic [1:0] word_valid;
    report_t    ntt, mac;
    logic       ntt_empty;
    logic       read_matrix;
    slot_addr_t matrix_addr;
  } control_t;

  control_t [1:0] control;
  logic [1:0][1:0] side_faults;
  logic sides_differ_q;

  for (genvar s = 0; s < 2; s++) begin : g_side
    word_stream_t [1:0] streams;
    pair_t unused_plain, unused_sum;
    word_write_t write;
    logic unused_ends;

    assign write = writes_sampled ? {1'b1, sampled_addr, sampled[s]} :
        {writes_moved && !wipe_i.clear, moved_addr, moved[s]};

    signet_word_memory #(
        .Words  (ShareWords),
        .Readers(2)
    ) u_word_memory (
        .clk_i,
        .wipe_i,
        .write_i  (write),
        .reading_i(reading),
        .words_o  (streams),
        .fault_o  (side_faults[s][0])
    );

    assign control[s].word_valid = {streams[1].valid, streams[0].valid};
    assign {words[1][s], words[0][s]} = {streams[1].data, streams[0].data};
    assign unused_ends = streams[1].last ^ streams[0].last;

    signet_algebra #(
        .Build(Build),
        .Needs(Needs)
    ) u_algebra (
        .*,
        .small_modulus_i(1'b0),
        .ntt_o          (control[s].ntt),
        .ntt_empty_o    (control[s].ntt_empty),
        .mac_o          (control[s].mac),
        .read_matrix_o  (control[s].read_matrix),
        .matrix_addr_o  (control[s].matrix_addr),
        .write_i        (writes_loaded || write_i),
        .wbank_i        (OperandPlain),
        .waddr_i        (writes_loaded ? loaded_addr : waddr_i),
        .wdata_i        (writes_loaded ? loaded[s] : s == 0 || is_factor_i ? wdata_i : '0),
        .read_plain_i   (1'b0),
        .plain_addr_i   ('0),
        .plain_o        (unused_plain),
        .read_sum_i     (1'b0),
        .read_result_i  (store_reads || open_i),
        .raddr_i        (store_reads ? store_addr : result_addr_i),
        .sum_o          (unused_sum),
        .result_o       (results[s]),
        .fault_o        (side_faults[s][1])
    );
  end

  assign {word_valid, ntt_o, mac_o, ntt_empty_o, read_matrix_o, matrix_addr_o} = control[0];
  always_ff @(posedge clk_i) sides_differ_q <= control[0] != control[1];

  // ---- Opening. A flipped bit must not open a result, so the gates look at its parity too.

  logic [1:0] opening_q;
  logic opening_fault;
  pair_t [1:0] opened;
  logic [1:0][CoefBits:0] sums_q;

  signet_guarded #(
      .Width($bits(opening_q))
  ) u_opening (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i ({opening_q[0], open_i}),
      .data_o (opening_q),
      .fault_o(opening_fault)
  );

  signet_opening #(2 * CoefBits) u_results (
      .clk_i, .opens_i({2{opening_q[1] && !opening_fault}}), .shares_i(results), .shares_o(opened));
  signet_delay #($bits(high), 3) u_high (.clk_i, .clear_i(1'b0), .data_i(high), .data_o(high_o));

  always_ff @(posedge clk_i) begin
    for (int lane = 0; lane < 2; lane++) begin
      sums_q[lane] <= {1'b0, opened[0][lane]} + {1'b0, opened[1][lane]};
      result_o[lane] <= signet_arith_pkg::reduce_once(sums_q[lane]);
    end
  end

  assign fault_o = {faults, side_faults, opening_fault, sides_differ_q} != '0;

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_plain_has_one_writer (.*, .holds_i(!(writes_loaded && write_i)));
  signet_assert a_result_has_one_reader (.*, .holds_i(!(store_reads && open_i)));
  signet_assert a_words_have_one_writer (.*, .holds_i(!(writes_moved && writes_sampled)));
`endif

endmodule
