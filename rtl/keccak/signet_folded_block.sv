// The next block of a folded sponge. It takes a word in eight cycles, pads the message, and then
// shows the same byte of all its words at once.
module signet_folded_block
  import signet_pkg::*;
  import signet_keccak_pkg::*;
#(
    parameter rate_t Rates = Shake256Rate,
    localparam int Words = words_of(Rates)
) (
    input  logic                   clk_i,
    input  wipe_t                  wipe_i,
    input  rate_t                  rate_i,
    input  logic  [      7:0]      suffix_i,
    input  logic                   in_valid_i,  // the word stays until it is taken
    output logic                   in_ready_o,
    input  word_t                  in_data_i,
    input  logic  [      3:0]      in_bytes_i,
    input  logic                   in_fills_i,
    output logic                   full_o,
    output logic                   last_o,  // of its message. The padding's last bit is not set.
    input  logic                   release_i,
    input  logic  [      2:0]      byte_i,
    output logic  [Words-1:0][7:0] bytes_o,  // a cycle after byte_i
    output logic                   fault_o
);

  logic [Words-1:0] open_q;  // the words that are yet to be written. They all take every byte.
  logic [2:0] count_q, addr_q;
  logic [7:0] byte_q;
  logic [1:0] faults;
  logic zeroing_q, closes_q, cuts, taken, ends, fills, zeroed;

  assign cuts = in_valid_i && !zeroing_q && !full_o;
  assign in_ready_o = count_q == '1 && !zeroing_q;
  assign taken = in_valid_i && in_ready_o;
  assign ends = !in_bytes_i[3];
  assign fills = ends || in_fills_i || (rate_t'({~open_q, 1'b1}) & rate_i & Rates) != '0;
  assign zeroed = count_q == '1 && zeroing_q;
  assign fault_o = |faults;

  signet_guarded #(
      .Width($bits({count_q, closes_q, zeroing_q, full_o, last_o}))
  ) u_progress (
      .clk_i,
      .clear_i(wipe_i.clear || release_i),
      .load_i (1'b1),
      .data_i ({
        count_q + 3'(cuts || zeroing_q),
        taken,
        (taken && fills) || (zeroing_q && !zeroed),
        full_o || zeroed,
        last_o || (taken && ends)
      }),
      .data_o ({count_q, closes_q, zeroing_q, full_o, last_o}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width  (Words),
      .Cleared('1)
  ) u_open (
      .clk_i,
      .clear_i(wipe_i.clear || release_i),
      .load_i (closes_q || full_o),
      .data_i (full_o ? '0 : open_q << 1),
      .data_o (open_q),
      .fault_o(faults[1])
  );

  always_ff @(posedge clk_i) begin
    addr_q <= wipe_i.clear ? wipe_i.addr[2:0] : full_o ? byte_i : count_q;
    byte_q <= cuts ? padded_byte(in_data_i, in_bytes_i, suffix_i, count_q) : '0;
  end

  // With one address for both ports, a RAM takes half the LUTs.
  for (genvar i = 0; i < Words; i++) begin : g_word
    signet_ram #(
        .Width     (8),
        .Depth     (8),
        .Registered(0)
    ) u_ram (
        .clk_i,
        .write_i(open_q[i]),
        .waddr_i(addr_q),
        .wdata_i(byte_q),
        .read_i (1'b1),
        .raddr_i(addr_q),
        .rdata_o(bytes_o[i])
    );
  end

  logic unused_wipe;
  assign unused_wipe = ^wipe_i;

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
  signet_assert a_word_stays (.*, .holds_i(count_q == '0 || zeroing_q || in_valid_i));
`endif

endmodule
