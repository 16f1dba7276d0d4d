// The banks of polynomials around the transform and MAC units, and the RAMs that hold them.
//
// Each bank has a RAM of its own, except in a serial build. There only one unit works on
// polynomials at a time, so a polynomial stays in the first slot of the scratch memory from its
// loading to its storing, and one more bank follows that memory's slots.
module signet_banks
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_program_pkg::*;
  import signet_arith_pkg::*;
  import signet_ntt_pkg::*;
#(
    parameter build_t Build = '0,
    parameter needs_t Needs = '0,
    localparam int GroupBits = $clog2(256 / Build.lanes),
    localparam type addr_t = logic [SlotBits+GroupBits-1:0],
    localparam type group_t = logic [Build.lanes-1:0][Build.residue_bits-1:0]
) (
    input  logic   clk_i,
    input  wipe_t  wipe_i,
    input  logic   write_i[Banks],
    input  addr_t  waddr_i[Banks],
    input  group_t wdata_i[Banks],
    input  logic   read_i [Banks],
    input  addr_t  raddr_i[Banks],
    output group_t rdata_o[Banks]
);

  localparam int Slots[Banks] = '{
      Needs.plain_size,
      Needs.vector_size,
      Needs.key_size,
      Needs.sum_size,
      Needs.result_size,
      int'(Build.sign),
      scratch_slots($clog2(Build.lanes), Build.ntt_stages, Build.serial)
  };

  // The MAC unit reads the key and the challenge together, but only when it signs. A loaded key
  // must outlast a wipe.
  localparam int Guest = Build.private_keys || Build.key_cache ? Challenge : Key;

  // Falcon's norm check reads the plain bank together with the result bank.
  function automatic int host_of(int bank);
    logic passing = bank == Sum || bank == Result || (bank == Plain && !Build.falcon);
    return Build.serial && (passing || bank == Guest) ? Scratch : bank;
  endfunction

  function automatic int slots_in(int host);
    return Slots[host] + (Build.serial && host == Scratch ? Slots[Guest] : 0);
  endfunction

  function automatic addr_t in_host(int bank, addr_t addr);
    addr_t own = addr & ~('1 << GroupBits + $clog2(Slots[bank]));
    return Build.serial && bank == Guest ? own + addr_t'(Slots[Scratch] << GroupBits) : own;
  endfunction

  // The smallest block RAM is 36 bits wide, and two of ML-DSA's coefficients have 46. So a shallow
  // bank takes only one such block and keeps its other bits in LUTs, or is all LUTs.
  localparam int AllLuts = 0, OneBlock = 36, AsTheToolLikes = -1;
  // Bits in LUTs need a register too, which a signer that keeps its matrix has less room for.
  localparam bit SavesFlipFlops = Build.sign && Build.matrix_cores == 0 && Build.overlap == 1;

  function automatic int block_bits(int host);
    int slots = slots_in(host);
    if (slots <= Build.slots_in_luts) return AllLuts;
    if (!Build.ml_dsa) return host == Sum || host == Result ? AllLuts : AsTheToolLikes;
    if (Build.lanes > 2 || slots > 4 || SavesFlipFlops) return AsTheToolLikes;
    if (host == Scratch) return Build.private_keys && !Build.serial ? AsTheToolLikes : OneBlock;
    return slots == 1 && (host == Key || host == Sum) ? AllLuts : OneBlock;
  endfunction

  group_t rdata[Banks];

  for (genvar b = 0; b < Banks; b++) begin : g_bank
    assign rdata_o[b] = rdata[host_of(b)];

    if (host_of(b) != b || Slots[b] == 0) begin : g_no_ram
      logic unused_ports;
      assign rdata[b] = '0;
      assign unused_ports = ^{write_i[b], waddr_i[b], wdata_i[b], read_i[b], raddr_i[b]};
    end else begin : g_ram
      logic write, read;
      addr_t waddr, raddr;
      group_t wdata;

      always_comb begin
        {write, waddr, wdata} = {write_i[b], in_host(b, waddr_i[b]), wdata_i[b]};
        {read, raddr} = {read_i[b], in_host(b, raddr_i[b])};
        for (int guest = 0; guest < Banks; guest++) begin
          if (guest != b && host_of(guest) == b) begin
            if (write_i[guest])
              {write, waddr, wdata} = {1'b1, in_host(guest, waddr_i[guest]), wdata_i[guest]};
            if (read_i[guest]) {read, raddr} = {1'b1, in_host(guest, raddr_i[guest])};
          end
        end
      end

      signet_bank #(
          .Width    ($bits(group_t)),
          .Depth    (slots_in(b) * 2 ** GroupBits),
          .AddrBits ($bits(addr_t)),
          .BlockBits(block_bits(b))
      ) u_bank (
          .clk_i,
          .wipe_i (b == Key ? sparing_key(wipe_i) : wipe_i),
          .write_i(write),
          .waddr_i(waddr),
          .wdata_i(wdata),
          .read_i (read),
          .raddr_i(raddr),
          .rdata_o(rdata[b])
      );
    end
  end

`ifndef SYNTHESIS
  logic [Banks-1:0] writers, readers;

  always_comb begin
    for (int b = 0; b < Banks; b++)
      {writers[b], readers[b]} = host_of(b) == Scratch ? {write_i[b], read_i[b]} : '0;
  end

  wire clear_i = wipe_i.clear;
  signet_assert a_guests_take_turns (.*, .holds_i($onehot0(writers) && $onehot0(readers)));
`endif

endmodule
