// Confirms an Ok, so that one flipped bit in the peripheral or its adapter cannot report success.
// It follows the writes on the bus itself, and withholds ok_o if a write of COMMAND started
// nothing, if COMMAND changed or is not legal, or if the input window passed on more or fewer bytes
// than were written. Otherwise a flip could cut a forged message down to one that is signed.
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
    input  logic        beat_i,  // a beat leaves the input window
    input  logic [ 7:0] keep_i,  // holds its value after the last beat
    input  logic        last_i,
    input  logic        done_i,
    input  logic        ok_i,
    output logic        ok_o
);

  localparam logic [11:0] CommandAddr = 12'h008, ControlAddr = 12'h00c, InByteAddr = 12'h030;
  localparam logic [3:0] InWordsPage = 4'h1;
  localparam logic [31:0] CommandFields = 32'hffff_73ff;

  logic [8:0] pending_q;  // bytes that were written and have not left the window
  logic byte_q, word_q, beat_q, ended_q, last_q, miscounted_q, parity_q;
  logic [7:0] expected_keep;

  assign expected_keep = ~(8'hff << pending_q[2:0]);

  always_ff @(posedge clk_i) begin
    if (!busy_i) {byte_q, word_q, beat_q, last_q, pending_q, ended_q, miscounted_q} <= '0;
    else begin
      byte_q <= raw_write_i && raw_addr_i == InByteAddr;
      word_q <= raw_write_i && raw_addr_i[11:8] == InWordsPage;
      {beat_q, last_q} <= {beat_i && !last_i, beat_i && last_i};
      pending_q <= pending_q + {{6{beat_q}}, word_q, 1'b0, byte_q};  // -8, +4 and +1
      if (raw_write_i && raw_addr_i == ControlAddr && req_data_i[0]) ended_q <= 1'b1;
      if (last_q) miscounted_q <= !ended_q || pending_q[8:3] != '0 || keep_i != expected_keep;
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
