// The input window: a queue of 256 bytes that is written up to four at a time, and that the engine
// reads as 64-bit beats. The last beat has 0 to 7 bytes. room_o counts a write two cycles later.
module signet_in_window
  import signet_pkg::*;
(
    input  logic         clk_i,
    input  wipe_t        wipe_i,
    input  logic  [ 2:0] bytes_i,  // of data_i, to be written
    input  logic  [31:0] data_i,
    input  logic         ended_i,
    output logic  [ 8:0] room_o,
    output logic         valid_o,
    input  logic         ready_i,
    output word_t        data_o,
    output logic  [ 7:0] keep_o,
    output logic         last_o
);

  localparam int RowBits = 5;

  logic [RowBits+3:0] tail_q;  // in bytes
  logic [RowBits:0] head_q;  // in beats
  logic [31:0] data_q;
  logic [7:0] lanes_q;
  logic [2:0] pushed_q, lane_of_next;
  logic popped_q;

  assign lane_of_next = tail_q[2:0] + pushed_q;
  assign last_o = tail_q[RowBits+3:3] == head_q;
  assign valid_o = !last_o || ended_i;
  assign keep_o = last_o ? ~(8'hff << tail_q[2:0]) : '1;

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear || bytes_i == '0) {data_q, lanes_q, pushed_q} <= '0;
    else begin
      data_q <= 32'({2{data_i}} << 8 * lane_of_next[1:0] >> 32);
      lanes_q <= 8'({2{~(8'hff << bytes_i)}} << lane_of_next >> 8);
      pushed_q <= bytes_i;
    end

    if (wipe_i.clear) begin
      {tail_q, head_q, popped_q} <= '0;
      room_o <= 9'd256;
    end else begin
      tail_q <= tail_q + 9'(pushed_q);
      popped_q <= ready_i && !last_o;
      if (ready_i && !last_o) head_q <= head_q + 1'b1;
      room_o <= room_o + 9'(signed'({1'b0, popped_q, 3'b0} - 5'(pushed_q)));
    end
  end

  // A word that starts in a beat's upper half runs on into the lower half of the next.
  logic [RowBits-1:0] row[2];
  assign row[0] = tail_q[3+:RowBits] + RowBits'(tail_q[2]);
  assign row[1] = tail_q[3+:RowBits];

  for (genvar lane = 0; lane < 8; lane++) begin : g_lane
    signet_table #(
        .Width      (8),
        .AddrBits   (RowBits),
        .DataCleared(1)
    ) u_bytes (
        .clk_i,
        .wipe_i,
        .write_i(lanes_q[lane]),
        .waddr_i(row[lane/4]),
        .wdata_i(data_q[8*(lane%4)+:8]),
        .raddr_i(head_q[RowBits-1:0]),
        .rdata_o(data_o[8*lane+:8])
    );
  end

endmodule
