// Decides whether an access to a window is legal: one byte or one word, within the room or level,
// and not straight after another. The windows' proofs assume this, and axi_proof proves it.
module window_access (
    input logic clk_i, byte_i, word_i,
    input logic [8:0] allowed_i
);

  logic recent_q;
  wire [2:0] size = {word_i, 1'b0, byte_i};
  wire legal = size == 0 || (size != 5 && size <= allowed_i && !recent_q);

  always_ff @(posedge clk_i) recent_q <= size != 0;

endmodule
