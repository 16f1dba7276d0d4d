// The key checks: is the sum of the `weight` largest sizes over the limit?
//
// It counts how often each size comes. The sum is then that, over every t from 1 up, of how many
// sizes reach t, or of `weight` if more do: a scan of 256 cycles, which also clears the counts.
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

  // Size t is read in cycle 256 - t, and is in the sum three cycles later.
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
