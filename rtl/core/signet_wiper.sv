// Runs the wipe: 1,024 cycles of writing zeros, or 256 if it is brief, then 64 in which the
// memories are read and the pipelines run empty. A request during a wipe starts it again. One that
// is held, as a tamper signal may be for ever, lets each wipe run to its end.
module signet_wiper
  import signet_pkg::*;
  import signet_isa_pkg::*;
(
    input  logic  clk_i,
    input  logic  start_i,
    input  logic  hold_i,  // start_i is high, and may stay so
    input  logic  brief_i,  // goes with start_i
    input  logic  keep_key_i,
    output wipe_t wipe_o
);

  localparam int FlushCycles = 64;

  logic [WipeAddrBits:0] count_q;
  logic active_q, held_q, brief_q, flushing, ends;

  assign ends = count_q == (WipeAddrBits + 1)'(2 ** WipeAddrBits + FlushCycles - 1);

  always_ff @(posedge clk_i) begin
    held_q <= hold_i;
    if (start_i && !(hold_i && held_q && !ends))
      {active_q, brief_q, count_q} <= {1'b1, brief_i, (WipeAddrBits + 1)'(0)};
    else if (brief_q && int'(count_q) == BriefWipeWords - 1)
      {brief_q, count_q} <= {1'b0, (WipeAddrBits + 1)'(2 ** WipeAddrBits)};
    else if (active_q) begin
      count_q  <= count_q + 1'b1;
      active_q <= !ends;
    end
  end

  // Reading starts once the last write has landed.
  assign flushing = count_q[WipeAddrBits];
  assign wipe_o = '{
          clear: active_q,
          erase: active_q,
          write: !flushing,
          read: active_q && flushing && count_q[$clog2(FlushCycles)-1],
          keep_key: keep_key_i,
          addr: count_q[WipeAddrBits-1:0]
      };

endmodule
