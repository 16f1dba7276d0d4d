// A queue for each unit that the build's programs use.
module signet_queues
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
#(
    parameter build_t Build = '0,
    parameter needs_t Needs = '0
) (
    input  logic                     clk_i,
    input  wipe_t                    wipe_i,
    input  logic                     barrier_i,
    input  logic                     rejected_i,
    output logic         [Units-1:0] empty_o,
    input  logic         [Units-1:0] valid_i,
    output logic         [Units-1:0] ready_o,
    input  instruction_t             instr_i,
    output logic         [Units-1:0] valid_o,
    output payload_t     [Units-1:0] payload_o,
    input  report_t      [Units-1:0] report_i,
    output logic         [Units-1:0] faults_o
);

  // The simplest programs keep their units busy with one waiting instruction each.
  localparam int WaitingBits = Build.private_keys || (Build.verify && Build.overlap != 0) ? 5 : 0;

  function automatic int running_bits(unit_e unit);
    case (unit)
      UnitNtt: return Build.lanes == 2 && Build.ntt_stages < 8 ? 1 : 3;
      UnitMatrix: return Build.matrix_cores == 0 ? 0 : $clog2(Build.matrix_cores + 1);
      UnitMac, UnitStore: return Build.overlap == 0 ? 0 : 1;
      default: return 0;
    endcase
  endfunction

  progress_t [Units-1:0] progress;

  for (genvar u = 0; u < Units; u++) begin : g_queue
    if (!Needs.queues[u] || (unit_e'(u) == UnitMaskHash && !Build.mask_core && !Build.masked)) begin : g_absent
      assign {progress[u], ready_o[u], valid_o[u], payload_o[u], faults_o[u]} = '0;
      assign empty_o[u] = 1'b1;
    end else begin : g_present
      logic [PayloadWidths[u]-1:0] payload;

      signet_queue #(
          .Width      (PayloadWidths[u]),
          .WaitingBits(WaitingBits),
          .RunningBits(running_bits(unit_e'(u)))
      ) u_queue (
          .*,
          .progress_i(progress),
          .progress_o(progress[u]),
          .empty_o   (empty_o[u]),
          .valid_i   (valid_i[u]),
          .ready_o   (ready_o[u]),
          .valid_o   (valid_o[u]),
          .ready_i   (report_i[u].ready),
          .payload_o (payload),
          .done_i    (report_i[u].done),
          .fault_o   (faults_o[u])
      );

      assign payload_o[u] = payload_t'(payload);
    end
  end

  logic unused_units;
  assign unused_units = ^{valid_i, report_i};

endmodule
