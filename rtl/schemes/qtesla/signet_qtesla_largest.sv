// The key check, which tests whether the sum of the weight_i largest magnitudes exceeds limit_i.
//
// It builds a histogram, one magnitude a cycle, so it need not sort. The sum equals the sum over
// all t >= 1 of min(weight_i, the number of magnitudes that are at least t). A scan of 256 cycles
// computes that, and also clears the histogram.
module signet_qtesla_largest
  import signet_pkg::*;
(
    input  logic         clk_i,
    input  wipe_t        wipe_i,
    input  logic  [ 5:0] weight_i,
    input  logic  [10:0] limit_i,
    input  logic         valid_i,
    input  logic  [ 7:0] size_i,
    input  logic         scan_i,  // holds until done_o
    output logic         done_o,
    output logic         too_large_o  // goes with done_o
);

  logic [8:0] scanned_q;
  logic [7:0] size_q;
  logic [5:0] count, count_q, reaching_q;
  logic [6:0] reaching;
  logic [13:0] sum_q;
  logic counts_q, scans_q;

  signet_table #(
      .Width   (6),
      .AddrBits(8)
  ) u_counts (
      .clk_i,
      .wipe_i,
      .write_i(counts_q || scans_q),
      .waddr_i(size_q),
      .wdata_i(scans_q ? '0 : count + 6'(count != '1)),
      .raddr_i(size_q),
      .rdata_o(count)
  );

  // The count for magnitude t is read in cycle 256 - t, and is in the sum three cycles later.
  assign reaching = reaching_q + count_q;
  assign done_o = scanned_q == 9'd258;
  assign too_large_o = done_o && sum_q > 14'(limit_i);

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) {size_q, counts_q, scans_q} <= '0;
    else begin
      size_q <= scan_i ? ~scanned_q[7:0] : size_i;
      {counts_q, scans_q} <= {valid_i, scan_i && !scanned_q[8]};
    end

    if (wipe_i.clear || !scan_i) {scanned_q, count_q, reaching_q, sum_q} <= '0;
    else begin
      scanned_q <= scanned_q + 1'b1;
      count_q <= scans_q ? count : '0;
      reaching_q <= reaching > 7'(weight_i) ? weight_i : reaching[5:0];
      sum_q <= sum_q + 14'(reaching_q);
    end
  end

endmodule
