// A FIFO of 2^AddrBits entries. An entry appears at the output one cycle after it was pushed. Both
// handshake outputs come from registers. The pointers and flags have parity; the entries do not.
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
    output logic  [Width-1:0] data_o,
    output logic              fault_o
);

  logic push, pop;

  assign push = valid_i && ready_o;
  assign pop  = valid_o && ready_i;

  if (AddrBits == 0) begin : g_register
    logic unused_wipe;
    assign unused_wipe = ^wipe_i;
    assign ready_o = !valid_o;

    signet_guarded #(
        .Width($bits(valid_o))
    ) u_valid (
        .clk_i,
        .clear_i(wipe_i.clear),
        .load_i (1'b1),
        .data_i (push || (valid_o && !pop)),
        .data_o (valid_o),
        .fault_o
    );

    always_ff @(posedge clk_i) begin
      if (wipe_i.clear) data_o <= '0;
      else if (push) data_o <= data_i;
    end
  end else begin : g_table
    logic [AddrBits-1:0] head_q, tail_q;
    logic [2:0] faults;

    assign fault_o = |faults;

    signet_guarded #(
        .Width($bits(tail_q))
    ) u_tail (
        .clk_i,
        .clear_i(wipe_i.clear),
        .load_i (push),
        .data_i (tail_q + 1'b1),
        .data_o (tail_q),
        .fault_o(faults[0])
    );

    signet_guarded #(
        .Width($bits(head_q))
    ) u_head (
        .clk_i,
        .clear_i(wipe_i.clear),
        .load_i (pop),
        .data_i (head_q + 1'b1),
        .data_o (head_q),
        .fault_o(faults[1])
    );

    signet_guarded #(
        .Width  ($bits({ready_o, valid_o})),
        .Cleared(2'b10)
    ) u_flags (
        .clk_i,
        .clear_i(wipe_i.clear),
        .load_i (push != pop),
        .data_i ({pop || tail_q + 1'b1 != head_q, push || head_q + 1'b1 != tail_q}),
        .data_o ({ready_o, valid_o}),
        .fault_o(faults[2])
    );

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

`ifndef SYNTHESIS
    wire clear_i = wipe_i.clear;
    signet_assert a_flags_match_pointers (.*, .holds_i((head_q == tail_q) == (valid_o != ready_o)));
`endif
  end

endmodule
