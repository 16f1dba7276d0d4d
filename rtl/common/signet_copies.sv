// A register for signals that reach hundreds of bits. It has a copy for each part of them, which
// synthesis must not merge. fault_o rises a cycle after a bit of one copy has flipped.
module signet_copies #(
    parameter int Width  = 1,
    parameter int Copies = 2  // an even number, so that together they have even parity
) (
    input  logic                         clk_i,
    input  logic [ Width-1:0]            data_i,
    (* dont_touch = "true", syn_preserve = 1 *)
    output logic [Copies-1:0][Width-1:0] data_o,
    output logic                         fault_o
);

  for (genvar c = 0; c < Copies; c++) begin : g_copy
    (* keep *)
    always_ff @(posedge clk_i) data_o[c] <= data_i;
  end

  // The copies lie far apart, so each bit is compared on its own first.
  logic [Width-1:0] odd, odd_q;

  always_comb begin
    odd = '0;
    for (int c = 0; c < Copies; c++) odd ^= data_o[c];
  end

  always_ff @(posedge clk_i) odd_q <= odd;
  assign fault_o = odd_q != '0;

endmodule
