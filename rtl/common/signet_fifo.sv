// A first-in, first-out queue of 2^AddrBits entries. An entry shows at the output one cycle after
// it went in. Both handshake outputs come from registers.
module signet_fifo
  import signet_pkg::*;
#(
    parameter int Width = 8,
    parameter int AddrBits = 2,
    parameter bit DataCleared = 0  // see signet_table
) (
    input  logic              clk_i,
    input  wipe_t             wipe_i,
    input  logic              valid_i,
    output logic              ready_o,
    input  logic  [Width-1:0] data_i,
    output logic              valid_o,
    input  logic              ready_i,
    output logic  [Width-1:0] data_o
);

  logic push, pop;

  assign push = valid_i && ready_o;
  assign pop  = valid_o && ready_i;

  if (AddrBits == 0) begin : g_register
    logic unused_wipe;
    assign unused_wipe = ^wipe_i;
    assign ready_o = !valid_o;

    always_ff @(posedge clk_i) begin
      if (wipe_i.clear) {valid_o, data_o} <= '0;
      else if (push) {valid_o, data_o} <= {1'b1, data_i};
      else if (pop) valid_o <= 1'b0;
    end
  end else begin : g_table
    logic [AddrBits-1:0] head_q, tail_q;

    always_ff @(posedge clk_i) begin
      if (wipe_i.clear) begin
        head_q  <= '0;
        tail_q  <= '0;
        ready_o <= 1'b1;
        valid_o <= 1'b0;
      end else begin
        if (push) tail_q <= tail_q + 1'b1;
        if (pop) head_q <= head_q + 1'b1;
        if (push != pop) begin
          ready_o <= pop || tail_q + 1'b1 != head_q;
          valid_o <= push || head_q + 1'b1 != tail_q;
        end
      end
    end

    signet_table #(
        .Width      (Width),
        .AddrBits   (AddrBits),
        .DataCleared(DataCleared)
    ) u_entries (
        .clk_i,
        .wipe_i,
        .write_i(push),
        .waddr_i(tail_q),
        .wdata_i(data_i),
        .raddr_i(head_q),
        .rdata_o(data_o)
    );
  end

endmodule
