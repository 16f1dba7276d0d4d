// The units that only the kernel commands need. They also use ML-DSA's matrix unit and, except for
// SHAKE, its move unit.
module signet_kernel_crew
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_crew_pkg::*;
#(
    parameter int Lanes = 2,
    localparam type addr_t = logic [SlotBits+$clog2(256/Lanes)-1:0]
) (
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic         [Units-1:0] valid_i,
    input  payload_t     [Units-1:0] payload_i,
    output report_t      [Units-1:0] report_o,
    output acts_t                    acts_o,
    input  logic                     beat_valid_i,
    input  beat_t                    beat_i,
    output logic                     out_valid_o,
    input  logic                     out_ready_i,
    output beat_t                    out_o,
    input  logic                     squeeze_valid_i,
    input  word_t                    squeeze_i,
    output reading_t                 reading_o,
    input  word_stream_t             words_i,
    output word_write_t              write_o,
    output logic                     write_operand_o,
    output operand_e                 operand_bank_o,
    output addr_t                    operand_addr_o,
    output coef_t        [Lanes-1:0] operand_o,
    output logic                     read_sum_o,
    output logic                     read_result_o,
    output addr_t                    raddr_o,
    input  coef_t        [Lanes-1:0] sum_i,
    input  coef_t        [Lanes-1:0] result_i
);

  report_t squeeze, load, store;
  logic bad_length, bad_coefficient;

  always_comb begin
    report_o = {Units{NoUnit}};
    {report_o[UnitMove], report_o[UnitLoad], report_o[UnitStore]} = {squeeze, load, store};
  end

  assign {acts_o.refuse, acts_o.input_long, acts_o.fault} = {bad_length || bad_coefficient, 2'b00};

  signet_kernel_squeeze u_squeeze (
      .clk_i,
      .clear_i,
      .valid_i        (valid_i[UnitMove]),
      .ready_o        (squeeze.ready),
      .instr_i        (payload_i[UnitMove][$bits(squeeze_t)-1:0]),
      .done_o         (squeeze.done),
      .busy_o         (squeeze.busy),
      .refuse_o       (bad_length),
      .beat_valid_i,
      .beat_ready_o   (acts_o.takes_beat),
      .beat_i,
      .input_short_o  (acts_o.input_short),
      .squeeze_valid_i,
      .squeeze_ready_o(acts_o.takes_squeeze),
      .squeeze_i,
      .squeezed_o     (acts_o.squeezed),
      .out_valid_o,
      .out_ready_i,
      .out_o
  );

  signet_kernel_load #(
      .Lanes(Lanes)
  ) u_load (
      .clk_i,
      .clear_i,
      .valid_i     (valid_i[UnitLoad]),
      .ready_o     (load.ready),
      .instr_i     (payload_i[UnitLoad][$bits(kernel_load_t)-1:0]),
      .done_o      (load.done),
      .busy_o      (load.busy),
      .refuse_o    (bad_coefficient),
      .read_o      (reading_o.start),
      .span_o      (reading_o.span),
      .word_valid_i(words_i.valid),
      .word_ready_o(reading_o.ready),
      .word_i      (words_i.data),
      .write_o     (write_operand_o),
      .bank_o      (operand_bank_o),
      .addr_o      (operand_addr_o),
      .coefs_o     (operand_o)
  );

  signet_kernel_store #(
      .Lanes(Lanes)
  ) u_store (
      .clk_i,
      .clear_i,
      .valid_i     (valid_i[UnitStore]),
      .ready_o     (store.ready),
      .instr_i     (payload_i[UnitStore][$bits(kernel_store_t)-1:0]),
      .done_o      (store.done),
      .busy_o      (store.busy),
      .read_sum_o,
      .read_result_o,
      .raddr_o,
      .sum_i,
      .result_i,
      .write_word_o(write_o.valid),
      .word_addr_o (write_o.addr),
      .word_o      (write_o.data)
  );

  logic unused_inputs;
  assign unused_inputs = ^{valid_i, payload_i, words_i.last};

endmodule
