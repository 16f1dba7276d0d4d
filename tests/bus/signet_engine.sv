// Has the engine's ports and manners, but only gives back its input packet once it has all of it.
// It stalls at random, and is quick to compile, so the wrappers' protocols are tested on it.
module signet_engine
  import signet_pkg::*;
#(
    // generated: parameters
    parameter int Lanes = 2,  // Coefficients that the polynomial units handle in a cycle
    parameter int NttStages = 4,  // Layers of the transform that run side by side
    parameter int MacMultipliers = 2,  // Products in a cycle; with 0, a butterfly makes them
    parameter int MatrixCores = 1,  // Keccak cores that only sample the matrix
    parameter int MaxDsps = 80,  // DSP blocks that the multipliers may take in place of LUTs
    parameter int Overlap = 1,  // How far the units run ahead of each other, on more memory
    parameter int KeyGen = 1,  // ML-DSA key generation
    parameter int Sign = 1,  // ML-DSA signing
    parameter int Verify = 1,  // ML-DSA verification
    parameter int Round3 = 1,  // Round-3.1 Dilithium beside ML-DSA
    parameter int Falcon = 0,  // Falcon verification
    parameter int Kernels = 0,  // Hashes and polynomial arithmetic as commands
    parameter int KeyCache = 0,  // Keys that stay loaded
    parameter int MaxAttempts = 821,  // Signing attempts before the engine gives up
    parameter int QTesla = 0,  // qTESLA, for research and comparison only
    parameter int InPlace = 0,  // The hash unit's sponge has no registers for blocks
    parameter int Folded = 0,  // The hash unit's Keccak computes an eighth of a round at a time
    parameter int Serial = 0,  // The polynomial units take turns, on fewer RAMs and no queues
    parameter int LutSlots = 0,  // Banks of up to so many polynomials are LUTs, not block RAM
    parameter int Hashes = 0,  // The hashes as commands, without the other kernels
    parameter int Masked = 0  // Every secret of ML-DSA is in two shares, against power analysis
    // end generated
) (
    // generated: engine ports
    input  logic clk_i,
    input  logic rst_ni,
    input  logic       cmd_valid_i,
    output logic       cmd_ready_o,
    input  logic [3:0] cmd_op_i,
    input  logic [3:0] cmd_alg_i,
    input  logic [1:0] cmd_mode_i,
    input  logic [7:0] cmd_context_len_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [63:0] in_data_i,
    input  logic [ 3:0] in_bytes_i,
    input  logic        in_last_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_data_o,
    output logic [ 3:0] out_bytes_o,
    output logic        out_last_o,
    input  logic        abort_i,
    input  logic        zeroize_i,
    output logic        done_o,
    output logic [ 3:0] status_o,
    output logic [47:0] cycles_o,
    output logic [15:0] attempts_o,
    output logic [ 6:0] activity_o,
    input  logic        entropy_valid_i = 1'b0,
    input  logic [31:0] entropy_i = '0
    // end generated
);

  // Chosen by cmd_mode_i.
  typedef enum logic [1:0] {Echo, Refuse, Hang, Swallow} manner_e;
  typedef enum logic [1:0] {Idle, Read, Write} state_e;

  localparam int WipeCycles = 50;

  manner_e manner_q;
  state_e state_q;
  word_t packet_q[256];
  int length_q, sent_q, wipe_q;
  logic [15:0] noise_q;

  assign cmd_ready_o = state_q == Idle && wipe_q == 0;
  assign in_ready_o = state_q == Read && manner_q inside {Echo, Swallow} && noise_q[0];
  assign out_last_o = length_q - sent_q <= 8;
  assign out_bytes_o = out_last_o ? 4'(length_q - sent_q) : 4'd8;
  assign out_data_o = packet_q[sent_q/8] & ~({64{1'b1}} << 8 * out_bytes_o);
  assign activity_o = '0;

  // A swallowed beat that starts with a zero byte names its status in the next.
  status_e named;
  assign named = status_e'(packet_q[0][11:8]);

  task automatic finish(status_e status);
    {state_q, done_o, status_o, out_valid_o} <= {Idle, 1'b1, status, 1'b0};
    wipe_q <= WipeCycles;
    packet_q <= '{default: '0};
  endtask

  always @(posedge clk_i) begin
    noise_q <= {noise_q[14:0], ^(noise_q & 16'hb400)};
    done_o  <= 1'b0;
    if (wipe_q != 0) wipe_q <= wipe_q - 1;
    case (state_q)
      Read:
      if (manner_q == Refuse) finish(StatusBadCommand);
      else if (in_valid_i && in_ready_o) begin
        packet_q[length_q/8] <= in_data_i;
        length_q <= length_q + (in_last_i ? int'(in_bytes_i) : 8);
        if (in_last_i && in_bytes_i > 8) finish(StatusInputLong);
        else if (in_last_i) state_q <= Write;
      end
      Write:
      if (manner_q == Swallow)
        finish(packet_q[0][7:0] == 0 && length_q == 8 ? named : StatusInvalid);
      else if (sent_q >= length_q) finish(StatusOk);
      else if (!out_valid_o) out_valid_o <= noise_q[0];
      else if (out_ready_i) begin
        out_valid_o <= !out_last_o && noise_q[0];
        sent_q <= sent_q + 8;
      end
      default:
      if (cmd_valid_i && cmd_ready_o) begin
        {state_q, manner_q, status_o, length_q, sent_q} <= {Read, cmd_mode_i, StatusNone, 64'd0};
        // The counters show what command arrived.
        cycles_o <= {4'ha, cmd_op_i, 4'hb, cmd_alg_i, 24'hcdef01, cmd_context_len_i};
        attempts_o <= 16'(MaxAttempts);
      end
    endcase
    if (state_q != Idle && abort_i) finish(StatusAborted);
    if ((state_q != Idle || (cmd_valid_i && cmd_ready_o)) && zeroize_i) finish(StatusZeroized);
    if (!rst_ni) begin
      finish(StatusNone);
      {done_o, noise_q, length_q, sent_q} <= {1'b0, 16'd1, 64'd0};
    end
  end

endmodule
