// a - b modulo modulus_i, for residues, after DifferenceCycles.
module signet_difference #(
    parameter int Bits = 23
) (
    input  logic            clk_i,
    input  logic [Bits-1:0] modulus_i,
    input  logic [Bits-1:0] a_i,
    input  logic [Bits-1:0] b_i,
    output logic [Bits-1:0] difference_o
);

  logic negative_q;
  logic [Bits-1:0] low_q;

  always_ff @(posedge clk_i) begin
    {negative_q, low_q} <= {1'b0, a_i} - {1'b0, b_i};
    difference_o <= low_q + (negative_q ? modulus_i : '0);
  end

endmodule
