// A FIFO for a source that cannot stall, such as a memory or a pipeline. The source claims room for
// an entry first, and delivers it any number of cycles later.
module signet_credit_fifo
  import signet_pkg::*;
#(
    parameter int Width = 8,
    parameter int AddrBits = 2
) (
    input  logic              clk_i,
    input  wipe_t             wipe_i,
    output logic              room_o,
    input  logic              claim_i,  // only with room_o
    input  logic              valid_i,
    input  logic  [Width-1:0] data_i,  // zero during a wipe
    output logic              valid_o,
    input  logic              ready_i,
    output logic  [Width-1:0] data_o,
    output logic              fault_o
);

  logic [AddrBits:0] claimed_q;
  logic fits, flipped;

  assign room_o  = !claimed_q[AddrBits];
  assign fault_o = flipped || (valid_i && !fits);

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) claimed_q <= '0;
    else if (claim_i != (valid_o && ready_i)) claimed_q <= claim_i ? claimed_q + 1'b1 : claimed_q - 1'b1;
  end

  signet_fifo #(
      .Width      (Width),
      .AddrBits   (AddrBits),
      .DataCleared(1)
  ) u_entries (
      .*,
      .ready_o(fits),
      .fault_o(flipped)
  );

`ifndef SYNTHESIS
  signet_assert a_claims_only_room (.*, .clear_i(wipe_i.clear), .holds_i(!claim_i || room_o));
`endif

endmodule
