// RejBoundedPoly (FIPS 204, Algorithm 31). It takes Lanes half-bytes a cycle, and outputs a group
// of Lanes values eta - s two cycles after the group is full. That is how a private key encodes s.
// Its timing depends only on which half-bytes are rejected.
module signet_bounded
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
#(
    parameter int Lanes = 2
) (
    input  logic                    clk_i,
    input  logic                    clear_i,
    input  level_e                  level_i,
    input  logic                    valid_i,
    input  logic   [Lanes-1:0][3:0] nibbles_i,
    output logic                    valid_o,
    output logic   [Lanes-1:0][3:0] fields_o
);

  localparam int CountBits = $clog2(2 * Lanes);

  function automatic logic [3:0] modulo_five(logic [3:0] nibble);
    logic [3:0] remainder = '0;
    for (int n = 0; n < 15; n++) if (nibble == 4'(n)) remainder = 4'(n % 5);
    return remainder;
  endfunction

  logic [Lanes-1:0] keep_q;
  logic [Lanes-1:0][3:0] fields_q;

  // The ring holds two groups, so that one fills while the other is read.
  logic [2*Lanes-1:0][3:0] ring_q, wdata;
  logic [2*Lanes-1:0] write, unused_next_row;
  logic [CountBits-1:0] count_q;
  logic [$clog2(Lanes+1)-1:0] kept;
  logic read_half_q;

  signet_scatter #(
      .Width (4),
      .Inputs(Lanes),
      .Ways  (2 * Lanes)
  ) u_scatter (
      .count_i   (count_q),
      .keep_i    (keep_q),
      .data_i    (fields_q),
      .kept_o    (kept),
      .write_o   (write),
      .next_row_o(unused_next_row),
      .data_o    (wdata)
  );

  assign valid_o  = count_q[CountBits-1] != read_half_q;
  assign fields_o = read_half_q ? ring_q[2*Lanes-1:Lanes] : ring_q[Lanes-1:0];

  always_ff @(posedge clk_i) begin
    if (clear_i) {keep_q, fields_q, ring_q, count_q, read_half_q} <= '0;
    else begin
      for (int i = 0; i < Lanes; i++) begin
        keep_q[i]   <= valid_i && (eta(level_i) == 4 ? nibbles_i[i] < 9 : nibbles_i[i] != 15);
        fields_q[i] <= eta(level_i) == 4 ? nibbles_i[i] : modulo_five(nibbles_i[i]);
      end
      for (int w = 0; w < 2 * Lanes; w++) if (write[w]) ring_q[w] <= wdata[w];
      count_q <= count_q + kept;
      read_half_q <= count_q[CountBits-1];
    end
  end

endmodule
