// The output window: a queue of 256 bytes that the engine fills with 64-bit beats. Software reads
// one or four bytes at a time, at least two cycles apart, so that level_o is up to date for each.
module signet_out_window
  import signet_pkg::*;
(
    input  logic         clk_i,
    input  wipe_t        wipe_i,
    input  logic         valid_i,
    output logic         ready_o,
    input  word_t        data_i,  // zero during a wipe
    input  logic  [ 7:0] keep_i,
    output logic  [ 8:0] level_o,
    input  logic         byte_i,
    input  logic         word_i,
    output logic  [31:0] data_o
);

  localparam int RowBits = 5;

  logic [RowBits:0] tail_q;  // in beats
  logic [RowBits+3:0] head_q;  // in bytes
  logic [3:0] pushed_q;
  logic [2:0] popped_q;
  logic push;

  assign ready_o = tail_q != {!head_q[RowBits+3], head_q[3+:RowBits]};
  assign push = valid_i && ready_o;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {tail_q, head_q, pushed_q, popped_q, level_o} <= '0;
    else begin
      if (push) tail_q <= tail_q + 1'b1;
      pushed_q <= '0;
      for (int n = 0; n < 8; n++) if (push && keep_i[n]) pushed_q <= 4'(n + 1);
      popped_q <= {word_i, 1'b0, byte_i};
      head_q <= head_q + 9'(popped_q);
      level_o <= level_o + 9'(signed'(5'(pushed_q) - 5'(popped_q)));
    end
  end

  // A word that starts in a beat's upper half runs on into the lower half of the next.
  logic [RowBits-1:0] row[2];
  word_t ring;

  assign row[0] = head_q[3+:RowBits] + RowBits'(head_q[2]);
  assign row[1] = head_q[3+:RowBits];
  assign data_o = 32'({ring, ring} >> 8 * head_q[2:0]);

  for (genvar half = 0; half < 2; half++) begin : g_half
    signet_table #(
        .Width      (32),
        .AddrBits   (RowBits),
        .DataCleared(1)
    ) u_words (
        .clk_i,
        .wipe_i,
        .write_i(push),
        .waddr_i(tail_q[RowBits-1:0]),
        .wdata_i(data_i[32*half+:32]),
        .raddr_i(row[half]),
        .rdata_o(ring[32*half+:32])
    );
  end

endmodule
