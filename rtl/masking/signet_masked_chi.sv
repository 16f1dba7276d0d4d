// Keccak's chi on Boolean shares of some rows, a cycle later. Each product is a domain-oriented AND
// (Gross, Schaffenrath and Mangard, 2017). That takes half of HPC3's random bits, but the five bits
// of a row must have independent masks. In Keccak they do, since every bit leaves here with a new one.
module signet_masked_chi #(
    parameter int Rows = 1,
    localparam type rows_t = logic [4:0][Rows-1:0]
) (
    input  logic        clk_i,
    input  rows_t       random_i,
    input  rows_t [1:0] rows_i,
    output rows_t [1:0] rows_o
);

  function automatic rows_t next_in_row(rows_t rows);
    return {rows[0], rows[4:1]};
  endfunction

  rows_t mask;
  rows_t [1:0] left, right, own_q, crossed;

  signet_claim #($bits(mask)) u_claim (.clk_i, .random_i, .mask_o(mask));

  for (genvar s = 0; s < 2; s++) begin : g_side
    assign left[s]  = next_in_row(s == 0 ? ~rows_i[s] : rows_i[s]);
    assign right[s] = next_in_row(next_in_row(rows_i[s]));

    signet_crossing #(
        .Width($bits(mask)),
        .To   (s)
    ) u_mixed (
        .clk_i,
        .block_i(1'b0),
        .data_i ((left[s] & right[1-s]) ^ mask),
        .data_o (crossed[s])
    );
  end

  always_ff @(posedge clk_i) own_q <= rows_i ^ (left & right);
  assign rows_o = own_q ^ crossed;

endmodule
