// Confirms an Ok, so that one flipped bit in the peripheral or its adapter cannot report success.
// It follows the writes on the bus itself, and withholds ok_o if a write of COMMAND started
// nothing, if COMMAND changed or is not legal, or if the input window passed on more or fewer bytes
// than were written and appended. Otherwise a flip could cut a forged message down to one that is
// signed.
module signet_result_guard (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        raw_write_i,
    input  logic [11:0] raw_addr_i,
    input  logic [ 3:0] raw_strobes_i,
    input  logic [31:0] req_data_i,
    input  logic        busy_i,
    input  logic        parity_i,  // of COMMAND, as the register holds it
    input  logic        legal_i,
    input  logic        appends_i,  // the stream's beat is taken for the input window
    input  logic [ 7:0] in_keep_i,
    input  logic        in_last_i,
    input  logic        beat_i,  // a beat leaves the input window
    input  logic [ 7:0] keep_i,
    input  logic        last_i,
    input  logic        done_i,
    input  logic        ok_i,
    output logic        ok_o
);

  localparam logic [11:0] CommandAddr = 12'h008, ControlAddr = 12'h00c, InByteAddr = 12'h030;
  localparam logic [3:0] InWordsPage = 4'h1;
  localparam int EndInputBit = 0, AppendBit = 3;
  localparam logic [31:0] CommandFields = 32'hffff_f3ff;

  logic [8:0] pending_q;  // bytes that were written and have not left the window
  logic [3:0] added_q;
  logic beat_q, ended_q, appending_q, last_q, miscounted_q, parity_q, controls;
  logic [7:0] keep_q, expected_keep;

  assign expected_keep = ~(8'hff << pending_q[2:0]);
  assign controls = raw_write_i && raw_addr_i == ControlAddr;

  always_ff @(posedge clk_i) begin
    keep_q <= beat_i ? keep_i : '0;
    if (!busy_i) {added_q, beat_q, last_q, pending_q, ended_q, appending_q, miscounted_q} <= '0;
    else begin
      added_q <= appends_i ? 4'($countones(in_keep_i)) : !raw_write_i ? '0 :
          {1'b0, raw_addr_i[11:8] == InWordsPage, 1'b0, raw_addr_i == InByteAddr};
      {beat_q, last_q} <= {beat_i && !last_i, beat_i && last_i};
      pending_q <= pending_q + 9'(signed'(5'(added_q) - {1'b0, beat_q, 3'b0}));
      if (controls && req_data_i[EndInputBit]) ended_q <= 1'b1;
      if (appends_i && in_last_i) appending_q <= 1'b0;
      if (controls && req_data_i[AppendBit]) appending_q <= 1'b1;
      if (last_q)
        miscounted_q <= !ended_q || appending_q || pending_q[8:3] != '0 || keep_q != expected_keep;
    end

    if (!rst_ni) {ok_o, parity_q} <= '0;
    else if (raw_write_i && raw_addr_i == CommandAddr && raw_strobes_i == '1 && !busy_i)
      {ok_o, parity_q} <= {1'b0, ^(req_data_i & CommandFields)};
    else if (parity_i != parity_q || !legal_i) ok_o <= 1'b0;
    else if (done_i) ok_o <= ok_i && !miscounted_q;
  end

`ifndef SYNTHESIS
  a_command_is_unchanged : assert property (@(posedge clk_i) disable iff (!rst_ni)
      parity_i == parity_q);
`endif

endmodule
