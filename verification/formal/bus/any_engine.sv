// Stands in for signet_engine, and does anything that docs/ports.md allows and more: it stalls at
// will, gives any data, and ends at any time with any status. A proof drives `choice`.
package any_engine_pkg;
  typedef struct packed {
    logic        cmd_ready, in_ready, out_valid, out_last, ends;
    logic [3:0]  last_bytes, status;
    logic [63:0] out_data;
    logic [70:0] counters;
  } choice_t;
endpackage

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

  any_engine_pkg::choice_t choice;
  logic running_q, receiving_q, sending_q, accepts, takes, gives, ends;

  assign cmd_ready_o = !running_q && choice.cmd_ready;
  assign in_ready_o = running_q && receiving_q && choice.in_ready;
  assign out_valid_o = running_q && sending_q && choice.out_valid;
  assign {out_last_o, out_data_o} = {choice.out_last, choice.out_data};
  assign out_bytes_o = out_last_o && choice.last_bytes < 8 ? choice.last_bytes : 4'd8;
  assign {cycles_o, attempts_o, activity_o} = choice.counters;

  assign accepts = cmd_valid_i && cmd_ready_o;
  assign takes = in_valid_i && in_ready_o;
  assign gives = out_valid_o && out_ready_i;
  assign ends = running_q ? choice.ends || abort_i || zeroize_i : accepts && zeroize_i;

  always_ff @(posedge clk_i) begin
    if (accepts) {running_q, receiving_q, sending_q, status_o} <= {3'b111, StatusNone};
    if (takes && in_last_i) receiving_q <= 1'b0;
    if (gives && out_last_o) sending_q <= 1'b0;
    done_o <= ends;
    if (ends) begin
      running_q <= 1'b0;
      status_o  <= zeroize_i ? StatusZeroized : abort_i ? StatusAborted : choice.status;
    end
    if (!rst_ni) {running_q, done_o, status_o} <= '0;
  end

endmodule
