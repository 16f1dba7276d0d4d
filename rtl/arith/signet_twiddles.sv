// The twiddle ROM of one butterfly, addressed by route and cycle, with a latency of two cycles.
//
// On each route the butterfly needs only some of one layer's twiddles. These subsets are stored
// without gaps, the largest first, so that each starts at a multiple of its size.
module signet_twiddles
  import signet_pkg::*;
  import signet_ntt_pkg::*;
#(
    parameter schemes_t Schemes = MlDsaOnly,
    parameter int Lanes = 2,
    parameter int Stages = 4,
    parameter int Stage = 0,
    parameter bit InLuts = 0,  // or else the tool chooses
    parameter int Lane = 0,  // of the butterfly's first operand
    localparam int Routes = 16 / Stages,
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int Bits = residue_bits(Schemes)
) (
    input  logic                      clk_i,
    input  logic                      falcon_i,
    input  logic [$clog2(Routes)-1:0] route_i,
    input  logic [     GroupBits-1:0] cycle_i,
    output logic [          Bits-1:0] twiddle_o
);

  localparam int LaneBits = $clog2(Lanes);

  typedef logic [GroupBits-1:0] cycle_t;

  // A mask of the cycle bits that select the twiddle: those that hold index bits above the layer's.
  function automatic cycle_t choosing(int route);
    layout_t layout = layout_of(LaneBits, Stages, route, Stage + 1);
    cycle_t mask;
    for (int b = 0; b < GroupBits; b++)
      mask[b] = int'(layout[LaneBits+b]) > layer_of(Stages, route, Stage);
    return mask;
  endfunction

  function automatic int size_of(int route);
    return route < Routes ? 2 ** $countones(choosing(route)) : 0;
  endfunction

  // Where a route's twiddles start. For route = Routes, this is the size of the table.
  function automatic int start_of(int route);
    int start = 0, size = size_of(route);
    for (int other = 0; other < Routes; other++)
      if (size_of(other) >= (other < route ? size : size + 1)) start += size_of(other);
    return start;
  endfunction

  localparam int Entries = start_of(Routes);
  localparam int AddrBits = $clog2(Entries);

  typedef logic [AddrBits-1:0] addr_t;
  typedef logic [2**AddrBits-1:0][Bits-1:0] table_t;

  function automatic addr_t offset_of(cycle_t mask, cycle_t cycle);
    addr_t offset = '0;
    for (int b = GroupBits - 1; b >= 0; b--) if (mask[b]) offset = addr_t'({offset, cycle[b]});
    return offset;
  endfunction

  function automatic table_t table_of(bit falcon);
    table_t twiddles = table_t'(0);
    for (int route = 0; route < Routes; route++) begin
      layout_t layout = layout_of(LaneBits, Stages, route, Stage + 1);
      logic [LaneBits-1:0] lane;
      int layer = layer_of(Stages, route, Stage), start = start_of(route);
      cycle_t mask = choosing(route), cycle = '0;
      lane = LaneBits'(swap_bits(Lane, paired_bit(LaneBits, Stages, route, Stage)));
      for (int entry = start; entry < start + 2 ** $countones(mask); entry++) begin
        logic [7:0] position = {cycle, lane}, index, m;
        for (int place = 0; place < 8; place++) index[layout[place]] = position[place];
        m = 8'({1'b1, route % 2 == 1 ? ~index : index} >> (layer + 1));
        if (route % 2 == 1) twiddles[entry] = Bits'(falcon ? FalconZetas[m] : Zetas[m]);
        else twiddles[entry] = Bits'(falcon ? FalconMinusZetas[m] : MinusZetas[m]);
        cycle = (cycle - mask) & mask;  // counts in the mask's bits
      end
    end
    return twiddles;
  endfunction

  localparam table_t Twiddles = table_of(0), FalconTwiddles = table_of(1);

  addr_t by_route[Routes], addr_q;

  for (genvar route = 0; route < Routes; route++) begin : g_route
    localparam cycle_t Mask = choosing(route);
    localparam addr_t Start = addr_t'(start_of(route));
    assign by_route[route] = Start | offset_of(Mask, cycle_i);
  end

  logic [Bits-1:0] twiddle;

  always_ff @(posedge clk_i)
    {addr_q, twiddle_o} <= {InLuts ? ~by_route[route_i] : by_route[route_i], twiddle};

  if (InLuts) begin : g_luts
    // A bit of a page of 64 twiddles is one LUT. The address is kept inverted, or synthesis would
    // move its register behind the pages.
    (* keep *) logic [2**(AddrBits-6)-1:0][Bits-1:0] pages;
    addr_t addr;

    assign addr = ~addr_q;
    assign twiddle = pages[addr[AddrBits-1:6]];

    for (genvar p = 0; p < $size(pages); p++) begin : g_page
      localparam logic [63:0][Bits-1:0] Page = Twiddles[64*p+:64];
      localparam logic [63:0][Bits-1:0] FalconPage = FalconTwiddles[64*p+:64];
      assign pages[p] = runs_falcon(Schemes, falcon_i) ? FalconPage[addr[5:0]] : Page[addr[5:0]];
    end
  end else begin : g_rom
    assign twiddle = runs_falcon(Schemes, falcon_i) ? FalconTwiddles[addr_q] : Twiddles[addr_q];
  end

endmodule
