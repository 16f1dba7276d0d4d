// The memory of everything that is encoded: seeds, hashes, keys and the signature.
//
// Each reader asks for a span and gets it as a stream; it may ask again once it has taken the last
// word. Where readers share one port, the lowest number goes first.
module signet_word_memory
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_crew_pkg::*;
#(
    parameter int Words = 1024,
    parameter int Readers = 3,
    parameter bit OwnPorts = 0  // a copy of the memory for each reader
) (
    input  logic                       clk_i,
    input  wipe_t                      wipe_i,
    input  word_write_t                write_i,
    input  reading_t     [Readers-1:0] reading_i,
    output word_stream_t [Readers-1:0] words_o
);

  localparam int AheadBits = 3;  // enough words in flight to cover the way from request to stream

  localparam int Copies = OwnPorts ? Readers : 1;

  logic [Readers-1:0] asks, granted;
  logic [1:0][Readers-1:0] granted_q;
  span_t [Readers-1:0] rest_q;
  span_t served[Copies];
  logic [WordBits:0] rdata[Copies];  // and whether it ends its span
  wipe_t wipe;

  assign wipe = int'(wipe_i.addr) % 2 ** $clog2(Words) < KeyWords ? sparing_key(wipe_i) : wipe_i;
  assign granted = OwnPorts ? asks : asks & -asks;

  always_ff @(posedge clk_i) granted_q <= wipe_i.clear ? '0 : {granted_q[0], granted};

  for (genvar c = 0; c < Copies; c++) begin : g_copy
    logic [1:0] last_q;

    always_comb begin
      served[c] = rest_q[c];
      if (!OwnPorts) for (int r = Readers - 1; r >= 0; r--) if (asks[r]) served[c] = rest_q[r];
    end

    always_ff @(posedge clk_i) last_q <= wipe_i.clear ? '0 : {last_q[0], served[c].words == 1};
    assign rdata[c][WordBits] = last_q[1];

    signet_bank #(
        .Width   (WordBits),
        .Depth   (Words),
        .AddrBits(WordAddrBits)
    ) u_words (
        .clk_i,
        .wipe_i (wipe),
        .write_i(write_i.valid),
        .waddr_i(write_i.addr),
        .wdata_i(write_i.data),
        .read_i (OwnPorts ? asks[c] : |asks),
        .raddr_i(served[c].addr),
        .rdata_o(rdata[c][WordBits-1:0])
    );
  end

  for (genvar r = 0; r < Readers; r++) begin : g_reader
    localparam int Copy = r % Copies;
    logic [AheadBits:0] ahead_q;
    logic reading_q, unused_room;

    assign asks[r] = reading_q && !ahead_q[AheadBits];

    always_ff @(posedge clk_i) begin
      if (wipe_i.clear) {reading_q, rest_q[r], ahead_q} <= '0;
      else begin
        if (reading_i[r].start) {reading_q, rest_q[r]} <= {1'b1, reading_i[r].span};
        else if (granted[r]) begin
          reading_q <= served[Copy].words != 1;
          rest_q[r] <= '{addr: served[Copy].addr + 1'b1, words: served[Copy].words - 1'b1};
        end
        if (granted[r] != (words_o[r].valid && reading_i[r].ready))
          ahead_q <= granted[r] ? ahead_q + 1'b1 : ahead_q - 1'b1;
      end
    end

    signet_fifo #(
        .Width      (1 + WordBits),
        .AddrBits   (AheadBits),
        .DataCleared(1)
    ) u_stream (
        .clk_i,
        .wipe_i,
        .valid_i(granted_q[1][r]),
        .ready_o(unused_room),
        .data_i (rdata[Copy]),
        .valid_o(words_o[r].valid),
        .ready_i(reading_i[r].ready),
        .data_o ({words_o[r].last, words_o[r].data})
    );
  end

endmodule
