// Counts the input window's bytes a second time, from the bus itself. Without it, one flipped bit
// could drop a part of a message, and leave the engine a message that is signed.
module signet_in_tally (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        write_i,
    input  logic [11:0] addr_i,
    input  logic        data_i,  // bit 0
    input  logic        beat_i,  // one leaves the window
    input  logic [ 7:0] keep_i,  // holds after the last
    input  logic        last_i,
    output logic        miscounted_o  // the packet has ended, and not where it was written to
);

  localparam logic [11:0] ControlAddr = 12'h00c, InByteAddr = 12'h030;
  localparam logic [3:0] InWordsPage = 4'h1;

  logic [8:0] owed_q;
  logic byte_q, word_q, beat_q, ended_q, last_q;
  logic [7:0] kept;

  assign kept = ~(8'hff << owed_q[2:0]);

  always_ff @(posedge clk_i) begin
    if (clear_i) {byte_q, word_q, beat_q, last_q, owed_q, ended_q, miscounted_o} <= '0;
    else begin
      byte_q <= write_i && addr_i == InByteAddr;
      word_q <= write_i && addr_i[11:8] == InWordsPage;
      {beat_q, last_q} <= {beat_i && !last_i, beat_i && last_i};
      owed_q <= owed_q + {{6{beat_q}}, word_q, 1'b0, byte_q};
      if (write_i && addr_i == ControlAddr && data_i) ended_q <= 1'b1;
      if (last_q) miscounted_o <= !ended_q || owed_q[8:3] != '0 || keep_i != kept;
    end
  end

endmodule
