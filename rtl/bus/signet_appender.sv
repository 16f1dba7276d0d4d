// Passes one packet from a stream to the input window, half a beat in each cycle. Any beat may be
// short, so a DMA controller can follow whatever software has written.
module signet_appender (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        start_i,
    output logic        busy_o,  // until the window has counted the last byte
    output logic        hole_o,  // a beat's TKEEP is not its lowest bytes

    input  logic        valid_i,
    output logic        ready_o,
    input  logic [63:0] data_i,
    input  logic [ 7:0] keep_i,
    input  logic        last_i,

    input  logic        room_i,  // for a beat, beside a write that the window has yet to count
    output logic [ 2:0] bytes_o,
    output logic [31:0] data_o
);

  logic open_q, settling_q, takes;
  logic [3:0] keep, upper_keep_q;
  logic [31:0] upper_q;

  assign busy_o = open_q || upper_keep_q[0] || settling_q;
  assign ready_o = open_q && room_i && !upper_keep_q[0];
  assign takes = valid_i && ready_o;
  assign hole_o = takes && (keep_i[7:1] & ~keep_i[6:0]) != '0;
  assign {keep, data_o} = takes ? {keep_i[3:0], data_i[31:0]} : {upper_keep_q, upper_q};
  assign bytes_o = 3'($countones(keep));

  always_ff @(posedge clk_i) begin
    {upper_keep_q, upper_q} <= takes && !clear_i ? {keep_i[7:4], data_i[63:32]} : '0;
    settling_q <= open_q || upper_keep_q[0];
    if (start_i) open_q <= 1'b1;
    if (takes && last_i) open_q <= 1'b0;
    if (clear_i) {open_q, settling_q} <= '0;
  end

endmodule
