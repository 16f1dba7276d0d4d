// The units that only Falcon needs: its load unit, and the norm as its store unit.
module signet_falcon_crew
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_crew_pkg::*;
  import signet_falcon_pkg::*;
#(
    parameter int Lanes = 2,
    parameter int Bits = FalconBits,  // of a coefficient in the banks
    localparam type addr_t = logic [SlotBits+$clog2(256/Lanes)-1:0],
    localparam type group_t = logic [Lanes-1:0][Bits-1:0]
) (
    input  logic                    clk_i,
    input  logic                    clear_i,
    input  logic                    large_i,
    input  format_e                 format_i,
    input  logic        [Units-1:0] valid_i,
    input  payload_t    [Units-1:0] payload_i,
    output report_t     [Units-1:0] report_o,
    output acts_t                   acts_o,
    input  logic                    beat_valid_i,
    input  beat_t                   beat_i,
    input  logic                    squeeze_valid_i,
    input  word_t                   squeeze_i,
    output word_write_t             write_o,
    output logic                    write_plain_o,
    output addr_t                   plain_waddr_o,
    output group_t                  plain_o,
    output logic                    read_plain_o,
    output addr_t                   plain_raddr_o,
    input  group_t                  plain_i,
    output logic                    read_result_o,
    output addr_t                   result_addr_o,
    input  group_t                  result_i
);

  falcon_coef_t [Lanes-1:0] loaded, plain, result;
  report_t load, norm;
  logic malformed, too_long, load_fault, norm_fault;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    assign plain_o[lane] = Bits'(loaded[lane]);
    assign plain[lane]   = falcon_coef_t'(plain_i[lane]);
    assign result[lane]  = falcon_coef_t'(result_i[lane]);
  end

  always_comb begin
    report_o = {Units{NoUnit}};
    {report_o[UnitLoad], report_o[UnitStore]} = {load, norm};
  end

  assign {acts_o.refuse, acts_o.input_long} = {malformed || too_long, 1'b0};
  assign acts_o.fault = load_fault || norm_fault;
  assign read_plain_o = norm.busy;

  signet_falcon_load #(
      .Lanes(Lanes)
  ) u_load (
      .clk_i,
      .clear_i,
      .large_i,
      .format_i,
      .valid_i        (valid_i[UnitLoad]),
      .ready_o        (load.ready),
      .instr_i        (payload_i[UnitLoad][$bits(falcon_load_t)-1:0]),
      .done_o         (load.done),
      .busy_o         (load.busy),
      .refuse_o       (malformed),
      .beat_valid_i,
      .beat_ready_o   (acts_o.takes_beat),
      .beat_i,
      .input_short_o  (acts_o.input_short),
      .squeeze_valid_i,
      .squeeze_ready_o(acts_o.takes_squeeze),
      .squeeze_i,
      .squeezed_o     (acts_o.squeezed),
      .write_word_o   (write_o.valid),
      .word_addr_o    (write_o.addr),
      .word_o         (write_o.data),
      .write_plain_o,
      .plain_addr_o   (plain_waddr_o),
      .plain_o        (loaded),
      .fault_o        (load_fault)
  );

  signet_falcon_norm #(
      .Lanes(Lanes)
  ) u_norm (
      .clk_i,
      .clear_i,
      .large_i,
      .valid_i     (valid_i[UnitStore]),
      .ready_o     (norm.ready),
      .instr_i     (payload_i[UnitStore][$bits(norm_t)-1:0]),
      .done_o      (norm.done),
      .busy_o      (norm.busy),
      .refuse_o    (too_long),
      .read_result_o,
      .plain_addr_o(plain_raddr_o),
      .result_addr_o,
      .plain_i     (plain),
      .result_i    (result),
      .fault_o     (norm_fault)
  );

  logic unused_inputs;
  assign unused_inputs = ^{valid_i, payload_i, plain_i, result_i};

endmodule
