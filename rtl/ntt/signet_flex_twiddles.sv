// The table of twiddles, and each butterfly's entry of it, two cycles after the step is given.
//
// In layer s, butterfly j of the n / 2 takes entry 2^s + j mod 2^s. The inverse takes the same
// layer's entries backwards, which are the inverses, negated. A product takes entry 0.
module signet_flex_twiddles #(
    parameter int Butterflies = 4,
    parameter int Width = 23,
    parameter int RowBits = 6,
    localparam type row_t = logic [Butterflies-1:0][Width-1:0]
) (
    input  logic               clk_i,
    input  logic               write_i,
    input  logic [RowBits-1:0] row_i,
    input  row_t               wdata_i,
    input  logic [        3:0] layer_i,
    input  logic [RowBits-1:0] step_i,
    input  logic               backwards_i,  // these two hold through a command
    input  logic               product_i,
    output row_t               twiddles_o
);

  localparam int LaneBits = $clog2(Butterflies);

  logic [RowBits-1:0] first_row, raddr;
  logic [1:0][2:0] narrow_q;  // the layer, while its entries are fewer than a row
  row_t rdata, row_q;

  assign first_row = RowBits'(2 ** layer_i / Butterflies);
  assign raddr = product_i || first_row == '0 ? '0 :
      first_row | (step_i ^ {RowBits{backwards_i}}) & (first_row - 1'b1);

  signet_ram #(
      .Width($bits(row_t)),
      .Depth(2 ** RowBits)
  ) u_table (
      .clk_i,
      .write_i,
      .waddr_i(row_i),
      .wdata_i,
      .read_i (1'b1),
      .raddr_i(raddr),
      .rdata_o(rdata)
  );

  always_ff @(posedge clk_i) begin
    narrow_q <= {narrow_q[0], int'(layer_i) < LaneBits ? 3'(layer_i) : 3'(LaneBits)};
    row_q <= rdata;
  end

  for (genvar lane = 0; lane < Butterflies; lane++) begin : g_lane
    always_comb begin
      twiddles_o[lane] = backwards_i ? row_q[Butterflies-1-lane] : row_q[lane];
      for (int s = 0; s < LaneBits; s++)
        if (narrow_q[1] == 3'(s))
          twiddles_o[lane] = backwards_i ? row_q[2**(s+1)-1-lane%2**s] : row_q[2**s+lane%2**s];
      if (product_i) twiddles_o[lane] = row_q[0];
    end
  end

endmodule
