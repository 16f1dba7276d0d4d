// How a window may be used. The windows' proofs assume it, and that of signet_axi shows it.
module window_access (
    input  logic       clk_i, byte_i, word_i,
    input  logic [8:0] allowed_i,
    output logic [2:0] size_o,
    output logic       recent_o,
    output logic       legal_o
);

  assign size_o  = {word_i, 1'b0, byte_i};
  assign legal_o = size_o == 0 || (size_o != 5 && size_o <= allowed_i && !recent_o);

  always_ff @(posedge clk_i) recent_o <= size_o != 0;

endmodule
