// The kernels' store unit. It copies a slot of the sum or the result bank to the word memory as
// 32-bit coefficients, two a cycle, with a latency of two.
module signet_kernel_store
  import signet_pkg::*;
  import signet_isa_pkg::*;
#(
    parameter int Lanes = 2,
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int AddrBits = SlotBits + GroupBits
) (
    input  logic                             clk_i,
    input  logic                             clear_i,
    input  logic                             valid_i,
    output logic                             ready_o,
    input  kernel_store_t                    instr_i,
    output logic                             done_o,
    output logic                             busy_o,
    output logic                             read_sum_o,
    output logic                             read_result_o,
    output logic          [    AddrBits-1:0] raddr_o,
    input  coef_t         [       Lanes-1:0] sum_i,
    input  coef_t         [       Lanes-1:0] result_i,
    output logic                             write_word_o,
    output logic          [WordAddrBits-1:0] word_addr_o,
    output word_t                            word_o
);

  kernel_store_t instr_q;
  logic [7:0] read_q;  // words
  logic [6:0] written_q;
  logic [1:0] valid_q;
  logic reads;

  assign ready_o = !busy_o;
  assign reads = busy_o && !read_q[7];
  assign read_sum_o = reads && instr_q.from_sum;
  assign read_result_o = reads && !instr_q.from_sum;
  assign raddr_o = {SlotBits'(instr_q.source), read_q[6-:GroupBits]};
  assign write_word_o = valid_q[1];
  assign word_addr_o = {instr_q.page, written_q};
  assign done_o = write_word_o && written_q == '1;

  always_ff @(posedge clk_i) begin
    if (clear_i) {busy_o, instr_q, read_q, written_q, valid_q} <= '0;
    else begin
      if (ready_o) {busy_o, instr_q, read_q} <= {valid_i, instr_i, 8'd0};
      if (done_o) busy_o <= 1'b0;
      if (reads) read_q <= read_q + 1'b1;
      if (write_word_o) written_q <= written_q + 1'b1;
      valid_q <= {valid_q[0], reads};
    end
  end

  coef_t [Lanes/2-1:0][1:0] pairs;
  coef_t [1:0] pair;

  assign pairs  = instr_q.from_sum ? sum_i : result_i;
  assign pair   = pairs[int'(written_q)%(Lanes/2)];
  assign word_o = {32'(pair[1]), 32'(pair[0])};

endmodule
