// The transform and MAC units, and the banks of polynomials around them. A scheme's load unit
// writes the plain bank, and its store unit reads the result bank:
//
//   plain -> ntt -> vector, key, challenge -> mac -> sum -> ntt -> result
//
// A bank has one reader and one writer at a time, so there is no crossbar. The programs must ensure
// this where Falcon's norm check reads the plain bank, and where kernels bypass the transform.
module signet_algebra
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter build_t Build = '0,
    parameter needs_t Needs = '0,
    localparam int Lanes = Build.lanes,
    localparam int MacLanes = larger(Build.mac_multipliers, 1),
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam type addr_t = logic [SlotBits+GroupBits-1:0],
    localparam type matrix_addr_t = logic [SlotBits+$clog2(256/MacLanes)-1:0],
    localparam type residue_t = logic [Build.residue_bits-1:0],
    localparam type group_t = residue_t [Lanes-1:0]
) (
    input  logic                        clk_i,
    input  wipe_t                       wipe_i,
    input  logic                        small_modulus_i,  // selects Falcon's modulus
    input  logic         [         1:0] turns_i,
    input  logic                        ntt_valid_i,
    input  ntt_t                        ntt_instr_i,
    output report_t                     ntt_o,
    output logic                        ntt_empty_o,  // ntt_o.done comes before the last write
    input  logic                        mac_valid_i,
    input  mac_t                        mac_instr_i,
    output report_t                     mac_o,
    output logic                        read_matrix_o,
    output matrix_addr_t                matrix_addr_o,
    input  residue_t     [MacLanes-1:0] matrix_i,
    input  logic                        write_i,
    input  operand_e                    wbank_i,
    input  addr_t                       waddr_i,
    input  group_t                      wdata_i,
    input  logic                        read_plain_i,
    input  addr_t                       plain_addr_i,
    output group_t                      plain_o,
    input  logic                        read_sum_i,
    input  logic                        read_result_i,
    input  addr_t                       raddr_i,  // for the sum or the result bank
    output group_t                      sum_o,
    output group_t                      result_o,
    output logic                        fault_o
);

  localparam schemes_t Schemes = '{ml_dsa: Build.ml_dsa, falcon: Build.falcon};

  logic write[Banks], read[Banks];
  addr_t waddr[Banks], raddr[Banks];
  group_t wdata[Banks], rdata[Banks];

  signet_banks #(
      .Build(Build),
      .Needs(Needs)
  ) u_banks (
      .clk_i,
      .wipe_i,
      .write_i(write),
      .waddr_i(waddr),
      .wdata_i(wdata),
      .read_i (read),
      .raddr_i(raddr),
      .rdata_o(rdata)
  );

  assign {write[Plain], waddr[Plain], wdata[Plain]} = {
    write_i && wbank_i == OperandPlain, waddr_i, wdata_i
  };
  assign {read[Result], raddr[Result]} = {read_result_i, raddr_i};
  assign {plain_o, sum_o, result_o} = {rdata[Plain], rdata[Sum], rdata[Result]};

  // Units that share a multiplier take turns, and the transform has priority. It may start right
  // after the MAC unit's last read, because its data reaches the multiplier later.
  localparam bit Borrows = Build.mac_multipliers == 0;

  logic ntt_may, mac_may, ntt_ready, mac_ready;
  loan_t loan;
  product_t lent_product;

  assign ntt_may = !Borrows || !mac_o.busy;
  assign mac_may = !Borrows || (ntt_empty_o && !ntt_valid_i);
  assign ntt_o.ready = ntt_ready && ntt_may;
  assign mac_o.ready = mac_ready && mac_may;

  // Every butterfly gets one DSP block first. The MAC unit then gets up to two per multiplier.
  localparam int Butterflies = Build.ntt_stages * Lanes / 2;
  localparam int MacDsps =
      smaller(2 * Build.mac_multipliers, larger(Build.max_dsps - Butterflies, 0));

  logic ntt_reads_plain, ntt_reads_sum, ntt_writes;
  transform_e ntt_kind;
  addr_t ntt_raddr, ntt_waddr;
  group_t ntt_wdata;

  signet_ntt #(
      .Schemes      (Schemes),
      .Lanes        (Lanes),
      .Stages       (Build.ntt_stages),
      .Dsps         (Build.max_dsps - MacDsps),
      .SavesBlockRam(Build.saves_block_ram),
      .Alone        (Build.serial)
  ) u_ntt (
      .clk_i,
      .wipe_i,
      .falcon_i       (small_modulus_i),
      .valid_i        (ntt_valid_i && ntt_may),
      .ready_o        (ntt_ready),
      .instr_i        (ntt_instr_i),
      .done_o         (ntt_o.done),
      .busy_o         (ntt_o.busy),
      .empty_o        (ntt_empty_o),
      .loan_i         (loan),
      .product_o      (lent_product),
      .read_plain_o   (ntt_reads_plain),
      .read_sum_o     (ntt_reads_sum),
      .raddr_o        (ntt_raddr),
      .plain_i        (rdata[Plain]),
      .sum_i          (rdata[Sum]),
      .write_o        (ntt_writes),
      .wkind_o        (ntt_kind),
      .waddr_o        (ntt_waddr),
      .wdata_o        (ntt_wdata),
      .write_scratch_o(write[Scratch]),
      .scratch_waddr_o(waddr[Scratch]),
      .read_scratch_o (read[Scratch]),
      .scratch_raddr_o(raddr[Scratch]),
      .scratch_i      (rdata[Scratch]),
      .fault_o
  );

  assign {read[Plain], read[Sum]} = {ntt_reads_plain || read_plain_i, ntt_reads_sum || read_sum_i};
  assign raddr[Plain] = read_plain_i ? plain_addr_i : ntt_raddr;
  assign raddr[Sum] = read_sum_i ? raddr_i : ntt_raddr;

  logic direct;
  addr_t operand_addr;
  group_t operand;

  assign direct = write_i && wbank_i != OperandPlain;
  assign {operand_addr, operand} = direct ? {waddr_i, wdata_i} : {ntt_waddr, ntt_wdata};
  assign {wdata[Vector], wdata[Key]} = {2{operand}};
  assign {wdata[Result], wdata[Challenge], wdata[Scratch]} = {3{ntt_wdata}};
  assign {waddr[Key], waddr[Result], waddr[Challenge]} = {operand_addr, {2{ntt_waddr}}};
  assign waddr[Vector] = {
    SlotBits'(in_ring(operand_addr[GroupBits+:4], turns_i)), operand_addr[GroupBits-1:0]
  };
  assign write[Vector] = (direct && wbank_i == OperandVector) ||
      (ntt_writes && ntt_kind inside {TransformToVector, TransformToChallenge});
  assign write[Key] = (direct && wbank_i == OperandKey) ||
      (ntt_writes && ntt_kind == TransformToKey);
  assign write[Challenge] = Build.sign && ntt_writes && ntt_kind == TransformToChallenge;
  assign write[Result] = ntt_writes && ntt_kind == TransformInverse;

  logic read_key;
  addr_t key_addr;

  assign {read[Key], read[Challenge]} = {read_key, read_key && Build.sign};
  assign {raddr[Key], raddr[Challenge]} = {2{key_addr}};

  signet_mac #(
      .Schemes     (Schemes),
      .Lanes       (Lanes),
      .MacLanes    (MacLanes),
      .Borrows     (Borrows),
      .Dsps        (MacDsps),
      .Signs       (Build.sign),
      .Accumulators(Needs.accumulator_size),
      .BlockBits   (Needs.accumulator_size <= Build.slots_in_luts ? 0 : -1)
  ) u_mac (
      .clk_i,
      .wipe_i,
      .falcon_i     (small_modulus_i),
      .turns_i,
      .valid_i      (mac_valid_i && mac_may),
      .ready_o      (mac_ready),
      .instr_i      (mac_instr_i),
      .done_o       (mac_o.done),
      .busy_o       (mac_o.busy),
      .loan_o       (loan),
      .product_i    (lent_product),
      .read_matrix_o,
      .matrix_addr_o,
      .matrix_i,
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

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_plain_has_one_reader (.*, .holds_i(!(ntt_reads_plain && read_plain_i)));
  signet_assert a_sum_has_one_reader (.*, .holds_i(!(ntt_reads_sum && read_sum_i)));
`endif

endmodule
