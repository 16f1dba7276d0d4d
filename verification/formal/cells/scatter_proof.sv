// signet_scatter puts the kept candidates, and nothing else, into successive ways.
`include "formal.svh"

module scatter_proof #(
    parameter int Inputs = 3,
    parameter int Ways = 4
) (
    input logic clk_i,
    input logic [$clog2(Ways)-1:0] count_i,
    input logic [Inputs-1:0] keep_i,
    input logic [Inputs-1:0][3:0] data_i
);

  logic [$clog2(Inputs+1)-1:0] kept_o;
  logic [Ways-1:0] write_o, next_row_o, written;
  logic [Ways-1:0][3:0] data_o;
  logic [4:0] item;
  logic placed;

  signet_scatter #(.Width(4), .Inputs(Inputs), .Ways(Ways)) dut (.*);

  always_comb begin
    {item, written, placed} = {5'(count_i), Ways'(0), 1'b1};
    for (int i = 0; i < Inputs; i++) begin
      if (keep_i[i]) begin
        placed &= data_o[item%Ways] == data_i[i] && next_row_o[item%Ways] == (item >= Ways);
        written |= Ways'(1) << item % Ways;
        item += 1'b1;
      end
    end
  end

  `START(1'b1)
  `ASSERT(order_is_kept, placed && write_o == written && kept_o == item - count_i)
  `COVER(wraps, item > Ways)

endmodule
