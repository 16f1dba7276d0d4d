// The Gaussian sampler. A sample's magnitude is the number of entries of a cumulative distribution
// table that are at most a random 62-bit value.
//
// A binary search finds it in eight steps of three cycles, whatever its value. Three searches are
// interleaved, for up to one sample every eight cycles. A sample's remaining random words are
// dropped, since they would change it with a probability below 2^-54.
module signet_qtesla_gauss
  import signet_pkg::*;
  import signet_qtesla_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  set_e        set_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  word_t       word_i,
    output logic        taken_o,  // the last random word of a sample
    output logic        busy_o,
    output logic        valid_o,
    output logic        negative_o,
    output logic  [7:0] size_o
);

  typedef struct packed {
    logic        negative;
    logic [61:0] random;
    logic [7:0]  found;
    logic [7:0]  trying;  // the bit of `found` that this step settles; none if there is no search
  } search_t;

  logic [31:0] half;
  logic [2:0] count_q;
  logic upper_q, waiting_q, reads, enters, reached, ends;
  logic [62:0] next_q, threshold, threshold_q;
  search_t asking_q, fetching_q, comparing_q, compared;

  assign half = upper_q ? word_i[63:32] : word_i[31:0];
  assign reads = word_valid_i && !waiting_q;
  assign word_ready_o = upper_q && !waiting_q;
  assign taken_o = reads && count_q == 3'(Sets[set_i].sample_words) - 1'b1;

  signet_qtesla_thresholds u_thresholds (
      .clk_i,
      .addr_i({set_i, asking_q.found | asking_q.trying}),
      .data_o(threshold)
  );

  assign reached = {1'b0, comparing_q.random} >= threshold_q;
  assign ends = comparing_q.trying[0];
  assign enters = comparing_q.trying[7:1] == '0;

  always_comb begin
    compared = comparing_q;
    compared.found |= reached ? comparing_q.trying : '0;
    compared.trying >>= 1;
  end

  assign busy_o = waiting_q || valid_o ||
      (asking_q.trying | fetching_q.trying | comparing_q.trying) != '0;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {count_q, upper_q, waiting_q, next_q, threshold_q, valid_o, negative_o, size_o} <= '0;
      {asking_q, fetching_q, comparing_q} <= '0;
    end else begin
      if (reads) {upper_q, count_q} <= {!upper_q, taken_o ? 3'd0 : count_q + 1'b1};
      if (reads && count_q == 0) next_q[62:31] <= half;
      if (reads && count_q == 1) next_q[30:0] <= half[30:0];
      waiting_q <= taken_o || (waiting_q && !enters);

      asking_q <= enters ? {next_q, 8'd0, waiting_q, 7'd0} : compared;
      {fetching_q, comparing_q, threshold_q} <= {asking_q, fetching_q, threshold};
      {valid_o, negative_o, size_o} <= {ends, compared.negative, compared.found};
    end
  end

endmodule
