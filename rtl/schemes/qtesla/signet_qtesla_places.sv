// A bitmap of the challenge's positions that are taken. It clears in the 64 cycles after clear_i.
module signet_qtesla_places
  import signet_pkg::*;
(
    input  logic         clk_i,
    input  wipe_t        wipe_i,
    input  logic         clear_i,
    output logic         ready_o,
    input  logic         take_i,
    input  logic  [10:0] place_i,
    output logic         free_o  // before this cycle's take_i has its effect
);

  logic [6:0] cleared_q;
  logic [31:0] taken;

  assign ready_o = cleared_q[6];
  assign free_o  = !taken[place_i[4:0]];

  always_ff @(posedge clk_i) cleared_q <= clear_i ? '0 : cleared_q + 7'(!ready_o);

  signet_table #(
      .Width   (32),
      .AddrBits(6)
  ) u_taken (
      .clk_i,
      .wipe_i,
      .write_i(take_i || !ready_o),
      .waddr_i(ready_o ? place_i[10:5] : cleared_q[5:0]),
      .wdata_i(ready_o ? taken | 32'd1 << place_i[4:0] : '0),
      .raddr_i(place_i[10:5]),
      .rdata_o(taken)
  );

endmodule
