// For Yosys's techmap, in the step of an induction: a claim is assumed for CYCLES, then checked.
(* techmap_celltype = "$assert" *)
module assumed_then_asserted (input A, EN);
  reg [`CYCLES-1:0] past_q = 0;
  wire late = past_q[`CYCLES-1];
  always @($global_clock) past_q <= {past_q, 1'b1};
  \$assume early (.A(A), .EN(EN && !late));
  \$assert _TECHMAP_REPLACE_ (.A(A), .EN(EN && late));
endmodule
