// The twiddles of one butterfly of the transform pipeline, by route and cycle, one cycle later.
module signet_twiddles
  import signet_pkg::*;
  import signet_ntt_pkg::*;
#(
    parameter schemes_t Schemes = MlDsaOnly,
    parameter int Lanes = 2,
    parameter int Stages = 4,
    parameter int Stage = 0,
    parameter int Lane = 0,  // of the butterfly's first operand
    localparam int Routes = 16 / Stages,
    localparam int Groups = 256 / Lanes,
    localparam int Bits = residue_bits(Schemes)
) (
    input  logic                      clk_i,
    input  logic                      falcon_i,
    input  logic [$clog2(Routes)-1:0] route_i,
    input  logic [$clog2(Groups)-1:0] cycle_i,
    output logic [          Bits-1:0] twiddle_o
);

  localparam int LaneBits = $clog2(Lanes);

  coef_t by_route[Routes];
  logic falcon;

  assign falcon = runs_falcon(Schemes, falcon_i);

  // A route reaches only one layer's part of the table, and that is all that synthesis keeps.
  for (genvar route = 0; route < Routes; route++) begin : g_route
    localparam layout_t Layout = layout_of(LaneBits, Stages, route, Stage + 1);
    localparam int Layer = layer_of(Stages, route, Stage);
    localparam int Unshuffled = swap_bits(Lane, paired_bit(LaneBits, Stages, route, Stage));

    logic [7:0] position, index, m;
    assign position = {cycle_i, LaneBits'(Unshuffled)};
    for (genvar place = 0; place < 8; place++) begin : g_place
      assign index[Layout[place]] = position[place];
    end

    if (route % 2 == 1) begin : g_inverse
      assign m = 8'({1'b1, ~index} >> (Layer + 1));
      assign by_route[route] = falcon ? FalconZetas[m] : Zetas[m];
    end else begin : g_forward
      assign m = 8'({1'b1, index} >> (Layer + 1));
      assign by_route[route] = falcon ? FalconMinusZetas[m] : MinusZetas[m];
    end
  end

  always_ff @(posedge clk_i) twiddle_o <= Bits'(by_route[route_i]);

endmodule
