// Joins a part of the engine to the two signals that span the whole chip: the wipe on its way out,
// and the faults on their way back. Each takes a cycle here.
module signet_region
  import signet_pkg::*;
#(
    parameter int Faults = 1
) (
    input  logic               clk_i,
    input  wipe_t              wipe_i,
    output wipe_t              wipe_o,
    input  logic  [Faults-1:0] faults_i,
    output logic               fault_o
);

  logic [Faults:0] faults_q;
  logic [$bits(wipe_t)-2:0] sweep_q;

  // Synthesis would merge the copies of all regions. A stray clear could drop a refusal.
  (* dont_touch = "true", syn_preserve = 1 *) logic clear_q, working_q;

  (* keep *)
  always_ff @(posedge clk_i) {clear_q, working_q} <= {wipe_i.clear, !wipe_i.clear};

  always_ff @(posedge clk_i) begin
    sweep_q  <= $bits(sweep_q)'(wipe_i);
    faults_q <= {faults_i, clear_q == working_q};
  end

  assign wipe_o  = {clear_q, sweep_q};
  assign fault_o = faults_q != '0;

endmodule
