// signet_guarded is a register, raises no fault while it holds what it was given, and raises one in
// every state that is one bit from such a state, until the next load. `upset` is never loaded, so
// it stands for any state.
`include "formal.svh"

module guarded_proof #(
    parameter int Width = 8,
    localparam logic [Width-1:0] Cleared = Width'(32'h5a5a5a59)
) (
    input logic clk_i, clear_i, load_i,
    input logic [Width-1:0] data_i
);

  logic fault_o, noticed, noticed_q;
  logic [Width-1:0] data_o, data_q, upset_data;
  logic [2*Width-1:0] flips;
  logic one_flip;

  signet_guarded #(.Width(Width), .Cleared(Cleared)) dut (.*);
  signet_guarded #(.Width(Width), .Cleared(Cleared)) upset (
      .*, .clear_i(1'b0), .load_i(1'b0), .data_o(upset_data), .fault_o(noticed)
  );

  assign flips = {data_o, dut.parity_q} ^ {upset_data, upset.parity_q};
  assign one_flip = flips != '0 && (flips & (flips - 1'b1)) == '0;

  always_ff @(posedge clk_i) {data_q, noticed_q} <=
      {clear_i ? Cleared : load_i ? data_i : data_q, noticed};

  `START(clear_i || load_i)
  `ASSERT(holds_its_data, data_o == data_q)
  `ASSERT(no_false_alarm, !fault_o)
  `ASSERT(every_flip_is_noticed, !one_flip || noticed)
  `ASSERT(fault_stays, noticed == noticed_q)
  `COVER(data_is_flipped, one_flip && data_o != upset_data)
  `COVER(parity_is_flipped, one_flip && data_o == upset_data)

endmodule
