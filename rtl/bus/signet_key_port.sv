// Keeps a seed that a key store writes as eight words, and shows it a beat at a time.
//
// The words must come in order from 0, and the seed counts only when it is whole: overwriting a
// part of it would let an attacker search for the rest a word at a time. It serves one algorithm,
// because Dilithium's levels derive the same masks from one seed, and two signatures would give
// the key away.
module signet_key_port
  import signet_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         zeroize_i,  // erases the seed and leaves the lock
    input  logic         write_i,
    input  logic  [ 2:0] index_i,
    input  logic  [31:0] data_i,
    input  logic  [ 3:0] alg_i,
    input  logic         lock_i,
    output logic         locked_o,
    output logic         stored_o,
    output logic  [ 3:0] alg_o,
    input  logic  [ 1:0] beat_i,
    output word_t        seed_o
);

  logic [255:0] seed_q;
  logic [3:0] words_q;

  assign stored_o = words_q[3];
  assign seed_o = seed_q[WordBits*beat_i+:WordBits];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) locked_o <= 1'b0;
    else if (lock_i) locked_o <= 1'b1;

    if (!rst_ni || zeroize_i) {seed_q, words_q, alg_o} <= '0;
    else if (write_i && !locked_o) begin
      seed_q <= {data_i, seed_q[255:32]};
      alg_o  <= alg_i;
      if (index_i == '0) words_q <= 4'd1;
      else words_q <= 4'(index_i) == words_q ? words_q + 1'b1 : '0;
    end
  end

`ifndef SYNTHESIS
  a_count_in_range : assert property (@(posedge clk_i) disable iff (!rst_ni) words_q <= 4'd8);
`endif

endmodule
