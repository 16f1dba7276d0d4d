// The key port of a masked build. It keeps a seed in two shares, each in a signet_key_port of its
// own, and registers gate every word on its way in and out so that no glitch shows both.
//
// Share 0 comes first, and a new one drops share 1. Under an algorithm's plain code, it is the seed.
module signet_shared_key_port
  import signet_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         zeroize_i,
    input  logic         write_i,
    input  logic         share_i,
    input  logic  [ 2:0] index_i,
    input  logic  [31:0] data_i,
    input  logic  [ 3:0] alg_i,
    input  logic         lock_i,
    output logic         locked_o,
    output logic         stored_o,
    output logic  [ 3:0] alg_o,
    input  logic         feeds_i,
    input  logic  [ 3:0] next_beat_i,  // of share 0, the filler and share 1
    output word_t        seed_o
);

  logic [1:0] writes, writes_q, locked, stored;
  logic [1:0][3:0] algs;
  logic [2:0] index_q;
  logic [3:0] alg_q;
  logic lock_q;
  word_t [1:0] beats, shown;

  assign writes = write_i && rst_ni && !zeroize_i ? 2'b01 << share_i : '0;
  assign {locked_o, alg_o} = {&locked, algs[0]};
  assign stored_o = stored[0] && writes_q == '0 &&
      (!is_in_shares(algs[0]) || (stored[1] && algs[1] == algs[0]));
  assign seed_o = shown[0] | shown[1];

  always_ff @(posedge clk_i)
    {writes_q, index_q, alg_q, lock_q} <= {writes, index_i, alg_i, lock_i && rst_ni};

  for (genvar s = 0; s < 2; s++) begin : g_side
    logic [31:0] word;

    signet_crossing #(32, s) u_gate (.clk_i, .block_i(!writes[s]), .data_i, .data_o(word));

    signet_key_port u_share (
        .clk_i,
        .rst_ni,
        .zeroize_i(zeroize_i || (s == 1 && writes_q[0] && !locked_o)),
        .write_i  (writes_q[s]),
        .index_i  (index_q),
        .data_i   (word),
        .alg_i    (alg_q),
        .lock_i   (lock_q),
        .locked_o (locked[s]),
        .stored_o (stored[s]),
        .alg_o    (algs[s]),
        .beat_i   (next_beat_i[1:0]),
        .seed_o   (beats[s])
    );
  end

  signet_opening #(WordBits) u_beat (
      .clk_i,
      .opens_i (feeds_i ? {next_beat_i[3:2] == 2'd2 && is_in_shares(algs[0]), next_beat_i[3:2] == 2'd0} : '0),
      .shares_i(beats),
      .shares_o(shown)
  );

endmodule
