// For Yosys's techmap: a state is reachable if the claim that it is not can be refuted.
(* techmap_celltype = "$cover" *)
module cover_as_assert (input A, EN);
  wire unreached;
  \$_NOT_ inverter (.A(A), .Y(unreached));
  \$assert _TECHMAP_REPLACE_ (.A(unreached), .EN(EN));
endmodule
