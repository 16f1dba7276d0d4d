// The register through which a value changes sides, is opened, or becomes a gadget's mask. It stops
// glitches, so no tool may move, merge or dissolve it. `make leakage` finds these registers in a
// netlist by the attribute signet_domain, and checks that the shares meet nowhere else.
//
// It cannot hold a value, because the multiplexer for that would see the old and the new one.
(* keep_hierarchy *)
module signet_crossing #(
    parameter int Width = 1,
    /* verilator lint_off UNUSEDPARAM */
    parameter int To = 0  // a side, or another domain of signet_masking_pkg
    /* verilator lint_on UNUSEDPARAM */
) (
    input  logic             clk_i,
    input  logic             block_i,
    input  logic [Width-1:0] data_i,
    (* signet_domain = To, dont_touch = "true", syn_preserve = 1 *)
    output logic [Width-1:0] data_o
);

  always_ff @(posedge clk_i) data_o <= block_i ? '0 : data_i;

endmodule
