// Decides whether an access to a window is legal: up to a word, and within the room or level, which
// has yet to count the access before it. The windows' proofs assume this, and axi_proof proves it.
module window_access #(
    parameter bit BackToBack = 0
) (
    input logic clk_i,
    input logic [2:0] size,
    input logic [8:0] allowed_i
);

  logic [2:0] previous_q;
  wire recent_q = previous_q != 0;
  wire legal = size == 0 ||
      (size <= 4 && 9'(size) + 9'(previous_q) <= allowed_i && (BackToBack || !recent_q));

  always_ff @(posedge clk_i) previous_q <= size;

endmodule
