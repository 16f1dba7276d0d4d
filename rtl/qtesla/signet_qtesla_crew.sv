// The units that only qTESLA needs, around one bank: a load unit, a store unit that moves rows, and
// the flexible NTT core. Its words go through ML-DSA's move unit.
//
// The programs let one unit at a time write the bank, and one use the core.
module signet_qtesla_crew
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_crew_pkg::*;
  import signet_qtesla_pkg::*;
#(
    parameter int Lanes  = 4,  // coefficients in a row, and butterflies: 4 or 8
    parameter int Blocks = 96
) (
    input  logic                    clk_i,
    input  wipe_t                   wipe_i,
    input  set_e                    set_i,
    input  logic        [      7:0] retries_i,
    input  logic        [Units-1:0] valid_i,
    input  payload_t    [Units-1:0] payload_i,
    output report_t     [Units-1:0] report_o,
    output acts_t                   acts_o,
    output logic                    reject_o,
    input  logic                    beat_valid_i,
    input  beat_t                   beat_i,
    output seed_t                   seed_o,
    input  logic                    seeded_i,
    input  logic                    squeeze_valid_i,
    input  word_t                   squeeze_i,
    output word_write_t             write_o
);

  report_t load, store, core;
  logic key_rejected, attempt_rejected;

  always_comb begin
    report_o = {Units{NoUnit}};
    {report_o[UnitLoad], report_o[UnitStore], report_o[UnitNtt]} = {load, store, core};
  end

  assign {acts_o.input_long, acts_o.squeezed, acts_o.fault} = '0;
  assign reject_o = key_rejected || attempt_rejected;

  logic [Lanes-1:0] load_writes;
  logic rows_read, rows_write;
  qtesla_addr_t load_addr, rows_raddr, rows_waddr;
  qtesla_coef_t loaded;
  qtesla_coef_t [Lanes-1:0] row, bank_row, core_row;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    signet_bank #(
        .Width   (QteslaBits),
        .Depth   ((Blocks << BlockBits) / Lanes),
        .AddrBits($bits(qtesla_addr_t))
    ) u_bank (
        .clk_i,
        .wipe_i,
        .write_i(rows_write || load_writes[lane]),
        .waddr_i(rows_write ? rows_waddr : load_addr),
        .wdata_i(rows_write ? row[lane] : loaded),
        .read_i (rows_read),
        .raddr_i(rows_raddr),
        .rdata_o(bank_row[lane])
    );
  end

  signet_qtesla_load #(
      .Lanes(Lanes)
  ) u_load (
      .clk_i,
      .wipe_i,
      .set_i,
      .retries_i,
      .valid_i        (valid_i[UnitLoad]),
      .ready_o        (load.ready),
      .instr_i        (payload_i[UnitLoad][$bits(qtesla_load_t)-1:0]),
      .done_o         (load.done),
      .busy_o         (load.busy),
      .refuse_o       (acts_o.refuse),
      .reject_o       (key_rejected),
      .beat_valid_i,
      .beat_ready_o   (acts_o.takes_beat),
      .beat_i,
      .input_short_o  (acts_o.input_short),
      .seed_o,
      .seeded_i,
      .squeeze_valid_i,
      .squeeze_ready_o(acts_o.takes_squeeze),
      .squeeze_i,
      .write_o        (load_writes),
      .addr_o         (load_addr),
      .coef_o         (loaded)
  );

  logic writes_core, unused_error;
  signet_flex_ntt_pkg::flex_memory_e core_memory;
  logic [PlaceBits-$clog2(Lanes)-1:0] core_addr;

  signet_qtesla_rows #(
      .Lanes(Lanes)
  ) u_rows (
      .clk_i,
      .clear_i      (wipe_i.clear),
      .set_i,
      .valid_i      (valid_i[UnitStore]),
      .ready_o      (store.ready),
      .instr_i      (payload_i[UnitStore][$bits(qtesla_rows_t)-1:0]),
      .done_o       (store.done),
      .busy_o       (store.busy),
      .reject_o     (attempt_rejected),
      .read_bank_o  (rows_read),
      .bank_raddr_o (rows_raddr),
      .bank_i       (bank_row),
      .write_bank_o (rows_write),
      .bank_waddr_o (rows_waddr),
      .write_core_o (writes_core),
      .core_memory_o(core_memory),
      .core_row_o   (core_addr),
      .core_i       (core_row),
      .row_o        (row),
      .write_word_o (write_o)
  );

  qtesla_run_t run;

  assign run = payload_i[UnitNtt][$bits(run)-1:0];
  assign core.ready = !core.busy;

  signet_flex_ntt #(
      .Butterflies(Lanes),
      .Width      (QteslaBits),
      .MaxDegree  (2 ** PlaceBits)
  ) u_core (
      .clk_i,
      .rst_ni      (1'b1),
      .erase_i     (wipe_i.clear),
      .start_i     (valid_i[UnitNtt]),
      .op_i        (run.op),
      .polynomial_i(run.on_b),
      .log_degree_i(run.log_degree),
      .incomplete_i(1'b0),
      .modulus_i   (qtesla_coef_t'(Sets[set_i].q)),
      .busy_o      (core.busy),
      .done_o      (core.done),
      .error_o     (unused_error),
      .write_i     (writes_core),
      .memory_i    (core_memory),
      .row_i       (core_addr),
      .wdata_i     (row),
      .rdata_o     (core_row)
  );

  logic unused_inputs;
  assign unused_inputs = ^{valid_i, payload_i};

endmodule
