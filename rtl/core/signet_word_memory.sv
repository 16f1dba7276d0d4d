// The memory of everything that is encoded: seeds, hashes, keys and the signature.
//
// Each reader asks for a span and gets it as a stream; it may ask again once it has taken the last
// word. Where readers share one port, the lowest number goes first.
module signet_word_memory
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_scheme_pkg::*;
#(
    parameter int Words = 1024,
    parameter int Readers = 3,
    parameter bit OwnPorts = 0  // a copy of the memory for each reader
) (
    input  logic                       clk_i,
    input  wipe_t                      wipe_i,
    input  word_write_t                write_i,
    input  reading_t     [Readers-1:0] reading_i,
    output word_stream_t [Readers-1:0] words_o,
    output logic                       fault_o
);

  localparam int AheadBits = 3;  // enough words in flight to cover the way from request to stream

  localparam int Copies = OwnPorts ? Readers : 1;

  function automatic logic [Readers-1:0] lowest_of(logic [Readers-1:0] bits);
    logic [Readers-1:0] lowest = '0;
    for (int r = Readers - 1; r >= 0; r--) if (bits[r]) lowest = Readers'(1) << r;
    return lowest;
  endfunction

  logic [Readers-1:0] asks, granted;
  logic [1:0][Readers-1:0] granted_q;
  span_t [Readers-1:0] rest_q;  // with the complement of `words`: counting up takes no LUTs
  logic [WordAddrBits-1:0] raddr[Copies];
  logic [WordBits:0] rdata[Copies];  // and whether it ends its span
  logic [Readers-1:0] span_faults, stream_faults;
  logic [1:0][Copies-1:0] last_q;
  logic [Copies-1:0] last;
  logic [Readers-1:0] ends;
  logic flight_fault;
  wipe_t wipe;

  assign wipe = int'(wipe_i.addr) % 2 ** $clog2(Words) < KeyWords ? sparing_key(wipe_i) : wipe_i;
  assign granted = OwnPorts ? asks : lowest_of(asks);
  assign fault_o = {span_faults, stream_faults, flight_fault} != '0;

  signet_guarded #(
      .Width($bits({granted_q, last_q}))
  ) u_in_flight (
      .clk_i,
      .clear_i(wipe_i.clear),
      .load_i (1'b1),
      .data_i ({granted_q[0], granted, last_q[0], last}),
      .data_o ({granted_q, last_q}),
      .fault_o(flight_fault)
  );

  for (genvar c = 0; c < Copies; c++) begin : g_copy
    always_comb begin
      {raddr[c], last[c]} = {rest_q[c].addr, ends[c]};
      for (int r = Readers - 1; r >= 0; r--)
        if (!OwnPorts && asks[r]) {raddr[c], last[c]} = {rest_q[r].addr, ends[r]};
    end

    assign rdata[c][WordBits] = last_q[1][c];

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
        .raddr_i(raddr[c]),
        .rdata_o(rdata[c][WordBits-1:0])
    );
  end

`ifndef SYNTHESIS
  wire clear_i = wipe_i.clear;
`endif

  for (genvar r = 0; r < Readers; r++) begin : g_reader
    localparam int Copy = r % Copies;
    logic reading_q, room;
    span_t whole, rest;

    assign asks[r] = reading_q && room;
    assign ends[r] = ~rest_q[r].words == WordAddrBits'(1);
    assign whole = '{addr: reading_i[r].span.addr, words: ~reading_i[r].span.words};
    assign rest = '{addr: rest_q[r].addr + 1'b1, words: rest_q[r].words + 1'b1};

    signet_guarded #(
        .Width($bits({reading_q, rest_q[r]}))
    ) u_span (
        .clk_i,
        .clear_i(wipe_i.clear),
        .load_i (!reading_q || granted[r]),
        .data_i (reading_q ? {!ends[r], rest} : {reading_i[r].start, whole}),
        .data_o ({reading_q, rest_q[r]}),
        .fault_o(span_faults[r])
    );

    signet_credit_fifo #(
        .Width   (1 + WordBits),
        .AddrBits(AheadBits)
    ) u_stream (
        .clk_i,
        .wipe_i,
        .room_o (room),
        .claim_i(granted[r]),
        .valid_i(granted_q[1][r]),
        .data_i (rdata[Copy]),
        .valid_o(words_o[r].valid),
        .ready_i(reading_i[r].ready),
        .data_o ({words_o[r].last, words_o[r].data}),
        .fault_o(stream_faults[r])
    );

`ifndef SYNTHESIS
    signet_assert a_one_span_at_a_time (.*, .holds_i(!(reading_i[r].start && reading_q)));
`endif
  end

endmodule
