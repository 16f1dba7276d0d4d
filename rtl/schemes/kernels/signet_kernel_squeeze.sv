// The move unit of the SHAKE kernels. One instruction reads a length from the input. Another sends
// that many bytes of the hash to the output, at up to one word a cycle.
module signet_kernel_squeeze
  import signet_pkg::*;
  import signet_isa_pkg::*;
(
    input  logic     clk_i,
    input  logic     clear_i,
    input  logic     valid_i,
    output logic     ready_o,
    input  squeeze_t instr_i,
    output logic     done_o,
    output logic     busy_o,
    output logic     refuse_o,  // the length is 0, or needs over 32 bits
    input  logic     beat_valid_i,
    output logic     beat_ready_o,
    input  beat_t    beat_i,
    output logic     input_short_o,
    input  logic     squeeze_valid_i,
    output logic     squeeze_ready_o,
    input  word_t    squeeze_i,
    output logic     squeezed_o,
    output logic     out_valid_o,
    input  logic     out_ready_i,
    output beat_t    out_o
);

  typedef enum logic [1:0] {
    Idle,
    Measuring,
    Sending,
    Finishing
  } state_e;

  state_e state_q;
  logic [31:0] left_q;  // the bytes left to send, minus one
  logic measures, sends, last, unused_bytes;

  assign ready_o = state_q == Idle;
  assign beat_ready_o = state_q == Measuring;
  assign squeeze_ready_o = state_q == Sending && (!out_valid_o || out_ready_i);
  assign measures = beat_valid_i && beat_ready_o;
  assign sends = squeeze_valid_i && squeeze_ready_o;
  assign last = left_q[31:3] == '0;
  assign busy_o = measures || sends;
  assign done_o = state_q == Finishing && !out_valid_o;
  assign input_short_o = measures && beat_i.last;
  assign squeezed_o = sends && last;
  assign unused_bytes = ^beat_i.bytes;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      state_q <= Idle;
      {left_q, refuse_o, out_valid_o, out_o} <= '0;
    end else begin
      if (valid_i && ready_o) state_q <= instr_i.send ? Sending : Measuring;
      if (measures || squeezed_o) state_q <= Finishing;
      if (done_o) state_q <= Idle;

      refuse_o <= measures && (beat_i.data[63:32] != '0 || beat_i.data[31:0] == '0);
      if (measures) left_q <= beat_i.data[31:0] - 1'b1;
      if (sends) left_q[31:3] <= left_q[31:3] - 1'b1;

      if (sends)
        out_o <= '{last: last, bytes: last ? 4'(left_q[2:0]) + 4'd1 : 4'd8, data: squeeze_i};
      out_valid_o <= sends || (out_valid_o && !out_ready_i);
    end
    for (int b = 1; b < 8; b++) if (sends && last && 3'(b) > left_q[2:0]) out_o.data[8*b+:8] <= '0;
  end

`ifndef SYNTHESIS
  signet_assert_stream #($bits(out_o)) a_output (
      .*, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_o));
`endif

endmodule
