// Has the engine's ports but only gives back the last beat of its input. It is quick to compile
// and synthesize, and it can break the port protocol on request, so the tools are tested on it.
module signet_engine #(
  parameter int unsigned MaxAttempts = 821
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        cmd_valid_i,
  output logic        cmd_ready_o,
  input  logic [3:0]  cmd_op_i,
  input  logic [3:0]  cmd_alg_i,
  input  logic [1:0]  cmd_mode_i,
  input  logic [7:0]  cmd_context_len_i,
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [63:0] in_data_i,
  input  logic        in_last_i,
  input  logic [3:0]  in_bytes_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [63:0] out_data_o,
  output logic        out_last_o,
  output logic [3:0]  out_bytes_o,
  input  logic        abort_i,
  input  logic        zeroize_i,
  output logic        done_o,
  output logic [3:0]  status_o,
  output logic [47:0] cycles_o,
  output logic [15:0] attempts_o,
  output logic [6:0]  activity_o,
  input  logic        entropy_valid_i,
  input  logic [31:0] entropy_i
);
  // Chosen by cmd_op_i.
  typedef enum logic [3:0] {
    Behave, Hang, IgnoreReady, ChangeData, LeakOutput, DirtyBytes, EndEarly, FailAssertion
  } fault_e;
  typedef enum logic [1:0] {Idle, Read, Write} state_e;

  fault_e      fault_q;
  state_e      state_q;
  logic [63:0] data_q;

  assign cmd_ready_o = state_q == Idle;
  assign in_ready_o  = state_q == Read && fault_q != Hang;
  assign out_valid_o = state_q == Write;
  assign out_data_o  = data_q;
  assign out_last_o  = 1'b1;
  assign out_bytes_o = fault_q == DirtyBytes ? 4'd1 : 4'd8;
  assign attempts_o  = 16'(MaxAttempts);
  assign activity_o  = {5'b0, state_q == Write, state_q == Read};

  task automatic finish(logic [3:0] status);
    state_q  <= Idle;
    done_o   <= 1'b1;
    status_o <= status;
  endtask

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    if (state_q != Idle) cycles_o <= cycles_o + 48'd1;
    case (state_q)
      Read: if (in_valid_i && in_ready_o) begin
        data_q <= in_data_i;
        if (in_last_i) state_q <= Write;
        else if (fault_q == EndEarly) finish(4'd1);
      end
      Write: begin
        if (fault_q == ChangeData) data_q <= ~data_q;
        if (out_ready_i || fault_q == IgnoreReady) finish(fault_q == LeakOutput ? 4'd7 : 4'd1);
      end
      default: if (cmd_valid_i) begin
        state_q  <= Read;
        fault_q  <= fault_e'(cmd_op_i);
        status_o <= '0;
        cycles_o <= '0;
      end
    endcase
    if (state_q != Idle && (abort_i || zeroize_i)) finish(zeroize_i ? 4'd9 : 4'd8);
    if (!rst_ni) begin
      state_q  <= Idle;
      done_o   <= 1'b0;
      status_o <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) assert (!(rst_ni && state_q == Write && fault_q == FailAssertion));
`endif
endmodule
