// The units and the memories between them. Each polynomial bank has one reader and, at any one
// time, one writer, so there is no crossbar:
//
//   load -> plain -> ntt -> vector, key, challenge -> mac -> sum -> ntt -> result -> store
//
// The small bank holds narrow companions for the store unit: s1 and s2 from the load unit during
// key generation, and its own high parts during signing.
module signet_datapath
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter int Lanes = 2,
    parameter int NttStages = 4,
    parameter int MacMultipliers = 2,
    parameter int MatrixCores = 1,
    parameter int SpareDsps = 6,  // so many multipliers get a second DSP block
    parameter bit Private = 1,  // generates keys or signs
    parameter bit Signs = 1,
    parameter bit Verifies = 1,
    parameter bit MaskCore = 0,  // masks have a hash unit of their own
    parameter bit SavesBlockRam = 0,
    parameter needs_t Needs = '1
) (
    input  logic                 clk_i,
    input  wipe_t                wipe_i,
    input  level_e               level_i,
    input  mode_e                mode_i,
    input  logic     [      7:0] context_len_i,
    input  logic     [     15:0] kappa_i,
    input  logic     [      1:0] turns_i,
    input  logic     [Units-1:0] valid_i,
    output logic     [Units-1:0] ready_o,
    input  payload_t [Units-1:0] payload_i,
    output logic     [Units-1:0] done_o,
    output logic     [Units-1:0] busy_o,
    output logic                 ntt_empty_o,  // it reports a transform before its end
    output logic                 reject_o,
    output logic                 refuse_o,
    input  logic                 beat_valid_i,
    output logic                 beat_ready_o,
    input  beat_t                beat_i,
    output logic                 input_short_o,
    output logic                 input_long_o,
    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output beat_t                out_o
);

  localparam int GroupBits = $clog2(256 / Lanes);
  localparam int AddrBits = SlotBits + GroupBits;

  localparam int MacLanes = larger(MacMultipliers, 1);

  // The smallest block RAM is 36 bits wide. To save them, a shallow bank takes one and keeps its
  // other bits in LUTs, and the shallowest take none.
  localparam int OneBlock = SavesBlockRam ? 36 : -1;
  localparam int NoBlock = SavesBlockRam ? 0 : -1;

  typedef logic [AddrBits-1:0] addr_t;
  typedef logic [GroupBits+2:0] row_addr_t;
  typedef coef_t [Lanes-1:0] group_t;

  // ---- Words.

  localparam int HashReader = 0, LoadReader = 1, MoveReader = 2, MaskReader = 3;
  localparam int Readers = MaskCore ? 4 : 3;

  logic [Readers-1:0] read_words, word_valid, word_ready, word_last;
  span_t [Readers-1:0] span;
  word_t [Readers-1:0] word;
  logic move_writes, store_writes;
  logic [WordAddrBits-1:0] move_waddr, store_waddr;
  word_t move_wdata, store_wdata;

  signet_word_memory #(
      .Words   (Needs.words),
      .Readers (Readers),
      .OwnPorts(Lanes > 2)
  ) u_word_memory (
      .clk_i,
      .wipe_i,
      .write_i(store_writes || move_writes),
      .waddr_i(store_writes ? store_waddr : move_waddr),
      .wdata_i(store_writes ? store_wdata : move_wdata),
      .start_i(read_words),
      .span_i (span),
      .valid_o(word_valid),
      .ready_i(word_ready),
      .last_o (word_last),
      .word_o (word)
  );

  // A program lets one unit at a time take the input, and one the hash unit's output.
  logic squeeze_valid, move_squeezes, load_squeezes, matrix_squeezes;
  logic rho_valid, hints_valid, seed_valid, seeded;
  logic [15:0] seed_nonce;
  logic load_squeezed, load_samples_mask, from_mask_hash;
  logic [1:0] input_long;
  logic [2:0] takes_beat, input_short, refuse;
  word_t squeeze;

  assign beat_ready_o = |takes_beat;
  assign input_short_o = |input_short;
  assign input_long_o = |input_long;
  assign refuse_o = |refuse;

  signet_move #(
      .Private(Private)
  ) u_move (
      .clk_i,
      .clear_i        (wipe_i.clear),
      .level_i,
      .valid_i        (valid_i[UnitMove]),
      .ready_o        (ready_o[UnitMove]),
      .instr_i        (payload_i[UnitMove][$bits(move_t)-1:0]),
      .done_o         (done_o[UnitMove]),
      .busy_o         (busy_o[UnitMove]),
      .refuse_o       (refuse[0]),
      .beat_valid_i,
      .beat_ready_o   (takes_beat[0]),
      .beat_i,
      .input_short_o  (input_short[0]),
      .input_long_o   (input_long[0]),
      .squeeze_valid_i(squeeze_valid),
      .squeeze_ready_o(move_squeezes),
      .squeeze_i      (squeeze),
      .read_o         (read_words[MoveReader]),
      .span_o         (span[MoveReader]),
      .word_valid_i   (word_valid[MoveReader]),
      .word_ready_o   (word_ready[MoveReader]),
      .word_i         (word[MoveReader]),
      .write_o        (move_writes),
      .write_ready_i  (!store_writes),
      .waddr_o        (move_waddr),
      .wdata_o        (move_wdata),
      .rho_valid_o    (rho_valid),
      .hints_valid_o  (hints_valid),
      .out_valid_o,
      .out_ready_i,
      .out_o
  );

  signet_hash #(
      .ServesMatrix(MatrixCores == 0)
  ) u_hash (
      .clk_i,
      .clear_i        (wipe_i.clear),
      .mode_i,
      .context_len_i,
      .kappa_i,
      .valid_i        (valid_i[UnitHash]),
      .ready_o        (ready_o[UnitHash]),
      .instr_i        (payload_i[UnitHash][$bits(hash_t)-1:0]),
      .done_o         (done_o[UnitHash]),
      .busy_o         (busy_o[UnitHash]),
      .seed_valid_i   (seed_valid),
      .seed_nonce_i   (seed_nonce),
      .seeded_o       (seeded),
      .read_o         (read_words[HashReader]),
      .span_o         (span[HashReader]),
      .word_valid_i   (word_valid[HashReader]),
      .word_ready_o   (word_ready[HashReader]),
      .word_i         (word[HashReader]),
      .word_last_i    (word_last[HashReader]),
      .beat_valid_i,
      .beat_ready_o   (takes_beat[1]),
      .beat_i,
      .input_short_o  (input_short[1]),
      .input_long_o   (input_long[1]),
      .squeeze_valid_o(squeeze_valid),
      .squeeze_ready_i(move_squeezes || (load_squeezes && !from_mask_hash) || matrix_squeezes),
      .squeeze_o      (squeeze),
      .squeezed_i     (move_squeezes || (load_squeezed && !from_mask_hash))
  );

  logic mask_valid;
  word_t mask_word;

  assign from_mask_hash = MaskCore && load_samples_mask;

  if (MaskCore) begin : g_mask_hash
    logic [3:0] unused_outputs;

    signet_hash u_mask_hash (
        .clk_i,
        .clear_i        (wipe_i.clear),
        .mode_i         (ModeInternal),
        .context_len_i  ('0),
        .kappa_i,
        .valid_i        (valid_i[UnitMaskHash]),
        .ready_o        (ready_o[UnitMaskHash]),
        .instr_i        (payload_i[UnitMaskHash][$bits(hash_t)-1:0]),
        .done_o         (done_o[UnitMaskHash]),
        .busy_o         (busy_o[UnitMaskHash]),
        .seed_valid_i   (1'b0),
        .seed_nonce_i   ('0),
        .seeded_o       (unused_outputs[0]),
        .read_o         (read_words[MaskReader]),
        .span_o         (span[MaskReader]),
        .word_valid_i   (word_valid[MaskReader]),
        .word_ready_o   (word_ready[MaskReader]),
        .word_i         (word[MaskReader]),
        .word_last_i    (word_last[MaskReader]),
        .beat_valid_i   (1'b0),
        .beat_ready_o   (unused_outputs[1]),
        .beat_i         ('0),
        .input_short_o  (unused_outputs[2]),
        .input_long_o   (unused_outputs[3]),
        .squeeze_valid_o(mask_valid),
        .squeeze_ready_i(load_squeezes && from_mask_hash),
        .squeeze_o      (mask_word),
        .squeezed_i     (load_squeezed && from_mask_hash)
    );
  end else begin : g_one_hash
    assign {ready_o[UnitMaskHash], done_o[UnitMaskHash], busy_o[UnitMaskHash]} = '0;
    assign {mask_valid, mask_word} = '0;
  end

  // ---- Polynomials.

  localparam int Banks = 6;
  localparam int Plain = 0, Vector = 1, Key = 2, Sum = 3, Result = 4, Challenge = 5;
  localparam int Slots[Banks] = '{Needs.plain, Needs.vector, Needs.key, Needs.sum, Needs.result, 1};

  function automatic int block_bits(int bank);
    case (bank)
      Plain, Result: return OneBlock;
      Sum: return Needs.sum > 1 ? OneBlock : NoBlock;
      default: return Slots[bank] > 1 ? -1 : Signs ? OneBlock : NoBlock;
    endcase
  endfunction

  logic write[Banks], read[Banks];
  addr_t waddr[Banks], raddr[Banks];
  group_t wdata[Banks], rdata[Banks];

  for (genvar b = 0; b < Banks; b++) begin : g_bank
    signet_bank #(
        .Width    ($bits(group_t)),
        .Depth    (Slots[b] * 2 ** GroupBits),
        .AddrBits (AddrBits),
        .BlockBits(block_bits(b))
    ) u_bank (
        .clk_i,
        .wipe_i (b == Key ? sparing_key(wipe_i) : wipe_i),
        .write_i(write[b]),
        .waddr_i(waddr[b]),
        .wdata_i(wdata[b]),
        .read_i (read[b]),
        .raddr_i(raddr[b]),
        .rdata_o(rdata[b])
    );
  end

  logic load_writes_small, store_writes_small;
  row_addr_t load_small_addr, store_small_addr, small_raddr;
  small_t [Lanes-1:0] load_small, store_small, small_rdata;

  signet_bank #(
      .Width(Lanes * SmallBits),
      .Depth(8 * 2 ** GroupBits)
  ) u_small (
      .clk_i,
      .wipe_i,
      .write_i(load_writes_small || store_writes_small),
      .waddr_i(store_writes_small ? store_small_addr : load_small_addr),
      .wdata_i(store_writes_small ? store_small : load_small),
      .read_i (read[Result]),
      .raddr_i(small_raddr),
      .rdata_o(small_rdata)
  );

  signet_load #(
      .Lanes  (Lanes),
      .Private(Private)
  ) u_load (
      .clk_i,
      .wipe_i,
      .level_i,
      .valid_i        (valid_i[UnitLoad]),
      .ready_o        (ready_o[UnitLoad]),
      .instr_i        (payload_i[UnitLoad][$bits(load_t)-1:0]),
      .done_o         (done_o[UnitLoad]),
      .busy_o         (busy_o[UnitLoad]),
      .refuse_o       (refuse[1]),
      .read_o         (read_words[LoadReader]),
      .span_o         (span[LoadReader]),
      .word_valid_i   (word_valid[LoadReader]),
      .word_ready_o   (word_ready[LoadReader]),
      .word_i         (word[LoadReader]),
      .beat_valid_i,
      .beat_ready_o   (takes_beat[2]),
      .beat_i,
      .input_short_o  (input_short[2]),
      .samples_mask_o (load_samples_mask),
      .squeeze_valid_i(from_mask_hash ? mask_valid : squeeze_valid),
      .squeeze_ready_o(load_squeezes),
      .squeeze_i      (from_mask_hash ? mask_word : squeeze),
      .squeezed_o     (load_squeezed),
      .write_plain_o  (write[Plain]),
      .plain_addr_o   (waddr[Plain]),
      .plain_o        (wdata[Plain]),
      .write_small_o  (load_writes_small),
      .small_addr_o   (load_small_addr),
      .small_o        (load_small)
  );

  logic read_matrix;
  logic [SlotBits+$clog2(256/MacLanes)-1:0] matrix_addr;
  coef_t [MacLanes-1:0] matrix;

  signet_matrix #(
      .Lanes    (MacLanes),
      .Cores    (MatrixCores),
      .Slots    (Needs.matrix),
      .BlockBits(Needs.matrix > 2 ? -1 : NoBlock)
  ) u_matrix (
      .clk_i,
      .wipe_i,
      .valid_i        (valid_i[UnitMatrix]),
      .ready_o        (ready_o[UnitMatrix]),
      .instr_i        (payload_i[UnitMatrix][$bits(matrix_t)-1:0]),
      .done_o         (done_o[UnitMatrix]),
      .busy_o         (busy_o[UnitMatrix]),
      .rho_valid_i    (rho_valid),
      .rho_i          (word[MoveReader]),
      .seed_valid_o   (seed_valid),
      .seed_nonce_o   (seed_nonce),
      .seeded_i       (seeded),
      .squeeze_valid_i(squeeze_valid),
      .squeeze_ready_o(matrix_squeezes),
      .squeeze_i      (squeeze),
      .read_i         (read_matrix),
      .raddr_i        (matrix_addr),
      .rdata_o        (matrix)
  );

  // With one multiplier between them, the transform and MAC units take turns. A transform needs it
  // later after its start than a product does after its last read, and has the right of way.
  logic ntt_may, mac_may, ntt_ready, mac_ready;
  loan_t loan;
  product_t lent_product;

  assign ntt_may = MacMultipliers > 0 || !busy_o[UnitMac];
  assign mac_may = MacMultipliers > 0 || (ntt_empty_o && !valid_i[UnitNtt]);
  assign ready_o[UnitNtt] = ntt_ready && ntt_may;
  assign ready_o[UnitMac] = mac_ready && mac_may;

  logic ntt_writes;
  transform_e ntt_kind;
  addr_t ntt_raddr, ntt_waddr;
  group_t ntt_wdata;

  signet_ntt #(
      .Lanes    (Lanes),
      .Stages   (NttStages),
      .SpareDsps(SpareDsps - MacMultipliers),
      .BlockBits(Private ? -1 : OneBlock)
  ) u_ntt (
      .clk_i,
      .wipe_i,
      .valid_i     (valid_i[UnitNtt] && ntt_may),
      .ready_o     (ntt_ready),
      .instr_i     (payload_i[UnitNtt][$bits(ntt_t)-1:0]),
      .done_o      (done_o[UnitNtt]),
      .busy_o      (busy_o[UnitNtt]),
      .empty_o     (ntt_empty_o),
      .loan_i      (loan),
      .product_o   (lent_product),
      .read_plain_o(read[Plain]),
      .read_sum_o  (read[Sum]),
      .raddr_o     (ntt_raddr),
      .plain_i     (rdata[Plain]),
      .sum_i       (rdata[Sum]),
      .write_o     (ntt_writes),
      .wkind_o     (ntt_kind),
      .waddr_o     (ntt_waddr),
      .wdata_o     (ntt_wdata)
  );

  assign {raddr[Plain], raddr[Sum]} = {2{ntt_raddr}};
  assign {wdata[Vector], wdata[Key], wdata[Result], wdata[Challenge]} = {4{ntt_wdata}};
  assign {waddr[Key], waddr[Result], waddr[Challenge]} = {3{ntt_waddr}};
  assign waddr[Vector] = {
    SlotBits'(in_ring(ntt_waddr[GroupBits+:4], turns_i)), ntt_waddr[GroupBits-1:0]
  };
  assign write[Vector] = ntt_writes && ntt_kind inside {TransformToVector, TransformToChallenge};
  assign write[Challenge] = ntt_writes && ntt_kind == TransformToChallenge;
  assign write[Key] = ntt_writes && ntt_kind == TransformToKey;
  assign write[Result] = ntt_writes && ntt_kind == TransformInverse;

  logic read_key;
  addr_t key_addr;

  assign {read[Key], read[Challenge]} = {2{read_key}};
  assign {raddr[Key], raddr[Challenge]} = {2{key_addr}};

  signet_mac #(
      .Lanes       (Lanes),
      .MacLanes    (MacLanes),
      .Borrows     (MacMultipliers == 0),
      .SpareDsps   (SpareDsps),
      .Signs       (Signs),
      .Accumulators(Needs.accumulator)
  ) u_mac (
      .clk_i,
      .wipe_i,
      .turns_i,
      .valid_i      (valid_i[UnitMac] && mac_may),
      .ready_o      (mac_ready),
      .instr_i      (payload_i[UnitMac][$bits(mac_t)-1:0]),
      .done_o       (done_o[UnitMac]),
      .busy_o       (busy_o[UnitMac]),
      .loan_o       (loan),
      .product_i    (lent_product),
      .read_matrix_o(read_matrix),
      .matrix_addr_o(matrix_addr),
      .matrix_i     (matrix),
      .read_key_o   (read_key),
      .key_addr_o   (key_addr),
      .key_i        (rdata[Key]),
      .read_vector_o(read[Vector]),
      .vector_addr_o(raddr[Vector]),
      .vector_i     (rdata[Vector]),
      .challenge_i  (rdata[Challenge]),
      .write_sum_o  (write[Sum]),
      .sum_addr_o   (waddr[Sum]),
      .sum_o        (wdata[Sum])
  );

  signet_store #(
      .Lanes   (Lanes),
      .Private (Private),
      .Verifies(Verifies)
  ) u_store (
      .clk_i,
      .wipe_i,
      .level_i,
      .valid_i      (valid_i[UnitStore]),
      .ready_o      (ready_o[UnitStore]),
      .instr_i      (payload_i[UnitStore][$bits(store_t)-1:0]),
      .done_o       (done_o[UnitStore]),
      .busy_o       (busy_o[UnitStore]),
      .reject_o,
      .refuse_o     (refuse[2]),
      .write_hints_i(hints_valid),
      .hints_addr_i (move_waddr[3:0]),
      .hints_i      (beat_i.data),
      .read_o       (read[Result]),
      .result_addr_o(raddr[Result]),
      .result_i     (rdata[Result]),
      .small_raddr_o(small_raddr),
      .small_i      (small_rdata),
      .write_small_o(store_writes_small),
      .small_waddr_o(store_small_addr),
      .small_o      (store_small),
      .write_word_o (store_writes),
      .word_addr_o  (store_waddr),
      .word_o       (store_wdata)
  );

  logic unused_bits;
  assign unused_bits = ^{valid_i, payload_i, word_last[MoveReader], word_last[LoadReader]};

endmodule
