// Expands a seed into Width new random bits in every cycle. The Triviums share a key, and each has
// its number in its IV (after Cassiers et al., ePrint 2023/1134).
module signet_random
  import signet_pkg::*;
  import signet_masking_pkg::*;
#(
    parameter int Width = 64
) (
    input  logic                clk_i,
    input  wipe_t               wipe_i,
    input  logic                start_i,
    input  logic [SeedBits-1:0] seed_i,  // in the cycle after start_i, and otherwise zero
    output logic                ready_o,  // until the next wipe
    output logic [   Width-1:0] random_o,
    output logic                fault_o
);

  localparam int Ciphers = (Width + 63) / 64;
  // The cipher's own, and those that its bits take to reach the last gadget.
  localparam int WarmUpCycles = 1 + 4 * 288 / 64 + 4;

  logic load_q, stop_q;
  logic [4:0] count_q;
  logic [Ciphers-1:0][63:0] streams;

  // When a wipe begins, the gadgets still hold shares. So the masks go on until those have left.
  always_ff @(posedge clk_i) {load_q, stop_q} <= {start_i, wipe_i.clear && wipe_i.addr[7]};

  signet_guarded #(
      .Width($bits({ready_o, count_q}))
  ) u_warm_up (
      .clk_i,
      .clear_i(wipe_i.clear || start_i),
      .load_i (!ready_o && (load_q || count_q != '0)),
      .data_i ({int'(count_q) == WarmUpCycles - 1, count_q + 1'b1}),
      .data_o ({ready_o, count_q}),
      .fault_o
  );

  for (genvar n = 0; n < Ciphers; n++) begin : g_cipher
    signet_trivium u_trivium (
        .clk_i,
        .clear_i (start_i || stop_q),
        .load_i  (load_q),
        .key_i   (seed_i[79:0]),
        .iv_i    ({load_q ? 32'(n) : 32'd0, seed_i[SeedBits-1:80]}),
        .stream_o(streams[n])
    );
  end

  signet_crossing #(Width, Generated) u_generated (
      .clk_i, .block_i(1'b0), .data_i(Width'(streams)), .data_o(random_o));

  logic unused_bits;
  assign unused_bits = ^{wipe_i, streams};

endmodule
