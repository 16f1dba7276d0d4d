// The memory of everything that is encoded: seeds, hashes, keys and the signature.
//
// Each reader asks for a span and gets it as a stream; it may ask again once it has taken the last
// word. Readers share one port, and the lowest number goes first.
module signet_word_memory
  import signet_pkg::*;
  import signet_isa_pkg::*;
#(
    parameter int Words = 1024,
    parameter int Readers = 3
) (
    input  logic                     clk_i,
    input  wipe_t                    wipe_i,
    input  logic                     write_i,
    input  logic  [WordAddrBits-1:0] waddr_i,
    input  word_t                    wdata_i,
    input  logic  [     Readers-1:0] start_i,
    input  span_t [     Readers-1:0] span_i,
    output logic  [     Readers-1:0] valid_o,
    input  logic  [     Readers-1:0] ready_i,
    output logic  [     Readers-1:0] last_o,
    output word_t [     Readers-1:0] word_o
);

  localparam int AheadBits = 3;  // enough words in flight to cover the way from request to stream

  logic [Readers-1:0] asks, granted;
  logic [1:0][Readers-1:0] granted_q;
  logic [1:0] last_q;
  span_t [Readers-1:0] rest_q;
  span_t served;
  word_t rdata;

  always_comb begin
    granted = '0;
    served  = rest_q[Readers-1];
    for (int r = Readers - 1; r >= 0; r--) begin
      if (asks[r]) begin
        granted = Readers'(1) << r;
        served  = rest_q[r];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {granted_q, last_q} <= '0;
    else begin
      granted_q <= {granted_q[0], granted};
      last_q <= {last_q[0], served.words == 1};
    end
  end

  wipe_t wipe;
  assign wipe = int'(wipe_i.addr) % 2 ** $clog2(Words) < KeyWords ? sparing_key(wipe_i) : wipe_i;

  signet_bank #(
      .Width   (WordBits),
      .Depth   (Words),
      .AddrBits(WordAddrBits)
  ) u_words (
      .clk_i,
      .wipe_i (wipe),
      .write_i,
      .waddr_i,
      .wdata_i,
      .read_i (asks != '0),
      .raddr_i(served.addr),
      .rdata_o(rdata)
  );

  for (genvar r = 0; r < Readers; r++) begin : g_reader
    logic [AheadBits:0] ahead_q;
    logic reading_q, unused_room;

    assign asks[r] = reading_q && !ahead_q[AheadBits];

    always_ff @(posedge clk_i) begin
      if (wipe_i.clear) {reading_q, rest_q[r], ahead_q} <= '0;
      else begin
        if (start_i[r]) {reading_q, rest_q[r]} <= {1'b1, span_i[r]};
        else if (granted[r]) begin
          reading_q <= served.words != 1;
          rest_q[r] <= '{addr: served.addr + 1'b1, words: served.words - 1'b1};
        end
        if (granted[r] != (valid_o[r] && ready_i[r]))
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
        .data_i ({last_q[1], rdata}),
        .valid_o(valid_o[r]),
        .ready_i(ready_i[r]),
        .data_o ({last_o[r], word_o[r]})
    );
  end

endmodule
