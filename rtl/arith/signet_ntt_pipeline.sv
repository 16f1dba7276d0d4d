// A pipeline that computes Stages layers of an NTT, with Lanes / 2 butterflies in each layer.
// signet_ntt_pkg explains the order of the coefficients, and its pass_latency gives the latency.
//
// A pass is 256 / Lanes groups in consecutive cycles. cycle_i counts them, and is 0 between passes.
// Passes of any route may follow each other without a gap, and the pipeline never stalls.
module signet_ntt_pipeline
  import signet_pkg::*;
  import signet_arith_pkg::*;
  import signet_ntt_pkg::*;
#(
    parameter schemes_t Schemes = MlDsaOnly,
    parameter int Lanes = 2,
    parameter int Stages = 4,
    parameter int Dsps = 8,  // for all the butterflies
    parameter bit SavesBlockRam = 0,
    localparam int Routes = 16 / Stages,
    localparam int RouteBits = $clog2(Routes),
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int Bits = residue_bits(Schemes),
    localparam type residue_t = logic [Bits-1:0]
) (
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic                     falcon_i,
    input  logic                     valid_i,
    input  logic     [RouteBits-1:0] route_i,
    input  logic     [GroupBits-1:0] cycle_i,
    input  residue_t [    Lanes-1:0] data_i,
    output logic                     valid_o,
    output logic     [RouteBits-1:0] route_o,
    output logic     [GroupBits-1:0] cycle_o,
    output residue_t [    Lanes-1:0] data_o,
    input  loan_t                    loan_i,
    output product_t                 product_o
);

  localparam int LaneBits = $clog2(Lanes);

  typedef struct packed {
    logic                 valid;
    logic [RouteBits-1:0] route;
    logic [GroupBits-1:0] cycle;
  } tag_t;

  // Element s is the input of commutator s.
  tag_t tag[Stages+1];
  residue_t [Lanes-1:0] data[Stages+1];

  assign tag[0]  = '{valid_i, route_i, cycle_i};
  assign data[0] = data_i;

  for (genvar s = 0; s <= Stages; s++) begin : g_stage
    localparam int SwappedBit = swapped_bit(LaneBits, Stages, s);

    logic [Routes-1:0] swaps;
    logic [Routes-1:0][1:0] paired_before, paired_after;
    for (genvar r = 0; r < Routes; r++) begin : g_route
      assign swaps[r] = fetched_bit(LaneBits, Stages, r, s) >= 0;
      assign paired_before[r] = 2'(paired_bit(LaneBits, Stages, r, s - 1));
      assign paired_after[r] = 2'(paired_bit(LaneBits, Stages, r, s));
    end

    tag_t leaving, turned_q;
    residue_t [Lanes-1:0] turned;

    signet_commutator #(
        .Lanes   (Lanes),
        .Distance(2 ** SwappedBit),
        .Bits    (Bits)
    ) u_commutator (
        .clk_i,
        .clear_i,
        .swap_i         (swaps[tag[s].route] && tag[s].cycle[SwappedBit]),
        .paired_before_i(paired_before[tag[s].route]),
        .paired_after_i (paired_after[leaving.route]),
        .data_i         (data[s]),
        .data_o         (turned)
    );

    signet_delay #(
        .Width ($bits(tag_t)),
        .Cycles(2 ** SwappedBit)
    ) u_commutator_tag (
        .clk_i,
        .clear_i,
        .data_i(tag[s]),
        .data_o(leaving)
    );

    always_ff @(posedge clk_i) turned_q <= leaving;

    if (s == Stages) begin : g_exit
      assign {valid_o, route_o, cycle_o} = turned_q;
      assign data_o = turned;
    end else begin : g_layer
      signet_delay #(
          .Width ($bits(tag_t)),
          .Cycles(ButterflyCycles)
      ) u_butterfly_tag (
          .clk_i,
          .clear_i,
          .data_i(turned_q),
          .data_o(tag[s+1])
      );

      for (genvar even = 0; even < Lanes; even += 2) begin : g_butterfly
        localparam int Number = (s * Lanes + even) / 2;
        residue_t twiddle;
        product_t product;

        if (Number == 0) begin : g_lender
          assign product_o = product;
        end else begin : g_other
          logic unused_product;
          assign unused_product = ^product;
        end

        signet_twiddles #(
            .Schemes(Schemes),
            .Lanes  (Lanes),
            .Stages (Stages),
            .Stage  (s),
            .InLuts (SavesBlockRam && Stages == 1),  // only that table is worth a block RAM
            .Lane   (even)
        ) u_twiddles (
            .clk_i,
            .falcon_i,
            .route_i  (leaving.route),
            .cycle_i  (leaving.cycle),
            .twiddle_o(twiddle)
        );

        signet_butterfly #(
            .Schemes(Schemes),
            .Dsps   (dsps_of(Number, Stages * Lanes / 2, Dsps))
        ) u_butterfly (
            .clk_i,
            .clear_i,
            .falcon_i,
            .inverse_i(turned_q.route[0]),
            .a_i      (turned[even]),
            .b_i      (turned[even+1]),
            .twiddle_i(twiddle),
            .a_o      (data[s+1][even]),
            .b_o      (data[s+1][even+1]),
            .loan_i   (Number == 0 ? loan_i : '0),
            .product_o(product)
        );
      end
    end
  end

endmodule
