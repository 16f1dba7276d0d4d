// Compacts the inputs that keep_i selects, with no clock. Item n of the compacted stream goes to
// way (memory column) n mod Ways. count_i is the number of items that were kept before, modulo
// Ways. The ways below count_i are already full in this row, so their items belong to the next row.
module signet_scatter #(
    parameter int Width = 8,
    parameter int Inputs = 2,
    parameter int Ways = 4,  // a power of two, and at least Inputs
    localparam int WayBits = $clog2(Ways),
    localparam int KeptBits = $clog2(Inputs + 1)
) (
    input  logic [          WayBits-1:0] count_i,
    input  logic [           Inputs-1:0] keep_i,
    input  logic [Inputs-1:0][Width-1:0] data_i,
    output logic [         KeptBits-1:0] kept_o,
    output logic [             Ways-1:0] write_o,
    output logic [             Ways-1:0] next_row_o,
    output logic [  Ways-1:0][Width-1:0] data_o
);

  logic [Inputs-1:0][WayBits-1:0] way_of;

  for (genvar i = 0; i < Inputs; i++) begin : g_input
    assign way_of[i] = count_i + WayBits'($countones(keep_i & Inputs'(2 ** i - 1)));
  end

  assign kept_o = KeptBits'($countones(keep_i));

  for (genvar w = 0; w < Ways; w++) begin : g_way
    logic [$clog2(Inputs)-1:0] source;
    always_comb begin
      write_o[w] = 1'b0;
      source = '0;
      for (int i = 0; i < Inputs; i++) begin
        if (keep_i[i] && way_of[i] == w) begin
          write_o[w] = 1'b1;
          source = $bits(source)'(i);
        end
      end
    end
    assign data_o[w] = data_i[source];
    assign next_row_o[w] = w < int'(count_i);
  end

endmodule
