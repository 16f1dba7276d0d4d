// The kernels' load unit. It writes a polynomial to the plain, key or vector bank, two coefficients
// a cycle with a latency of three. They are 32-bit values from the word memory, or a constant. The
// MAC unit divides every product by 256, so a `scaled` polynomial is multiplied by 256 here.
module signet_kernel_load
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;
#(
    parameter int Lanes = 2,
    localparam int GroupBits = $clog2(256 / Lanes),
    localparam int AddrBits = SlotBits + GroupBits
) (
    input  logic                        clk_i,
    input  logic                        clear_i,
    input  logic                        valid_i,
    output logic                        ready_o,
    input  kernel_load_t                instr_i,
    output logic                        done_o,
    output logic                        busy_o,
    output logic                        refuse_o,  // a coefficient is out of range
    output logic                        read_o,
    output span_t                       span_o,
    input  logic                        word_valid_i,
    output logic                        word_ready_o,
    input  word_t                       word_i,
    output logic                        write_o,
    output operand_e                    bank_o,
    output logic         [AddrBits-1:0] addr_o,
    output coef_t        [   Lanes-1:0] coefs_o
);

  localparam int Words = 128;

  kernel_load_t instr_q;
  logic [7:0] taken_q;
  logic [6:0] written_q;
  logic [2:0] valid_q;
  logic [1:0] out_of_range;
  logic takes;

  assign ready_o = !busy_o;
  assign read_o = valid_i && ready_o && !instr_i.constant;
  assign span_o = '{addr: instr_i.addr, words: WordAddrBits'(Words)};
  assign word_ready_o = busy_o;
  assign takes = busy_o && !taken_q[7] && (instr_q.constant || word_valid_i);
  assign done_o = valid_q[2] && written_q == '1;

  always_ff @(posedge clk_i) begin
    if (clear_i) {busy_o, instr_q, taken_q, written_q, valid_q, refuse_o} <= '0;
    else begin
      if (ready_o) {busy_o, instr_q, taken_q} <= {valid_i, instr_i, 8'd0};
      if (done_o) busy_o <= 1'b0;
      if (takes) taken_q <= taken_q + 1'b1;
      if (valid_q[2]) written_q <= written_q + 1'b1;
      valid_q  <= {valid_q[1:0], takes};
      refuse_o <= takes && !instr_q.constant && out_of_range != '0;
    end
  end

  coef_t [1:0] pair;

  for (genvar half = 0; half < 2; half++) begin : g_half
    logic [31:0] field;
    logic [CoefBits:0] folded_q;
    coef_t given_q, kept;
    logic [7:0] shifted_out;

    assign field = word_i[32*half+:32];
    assign out_of_range[half] = field[31:CoefBits] != '0 || !is_below_q(field[CoefBits-1:0]);

    // The bits that are shifted out are folded back in, using 2^23 = 2^13 - 1 mod Q.
    assign {shifted_out, kept} = instr_q.scaled ? {given_q, 8'b0} : {8'b0, given_q};
    assign pair[half] = reduce_once(folded_q);

    always_ff @(posedge clk_i) begin
      given_q  <= instr_q.constant ? coef_t'(instr_q.addr[0]) : field[CoefBits-1:0];
      folded_q <= 24'(kept) + 24'({shifted_out, 13'b0}) - 24'(shifted_out);
    end
  end

  // A group is written once for each pair of coefficients. Only the last write is complete.
  always_ff @(posedge clk_i) begin
    if (clear_i) coefs_o <= '0;
    else if (valid_q[1]) coefs_o <= $bits(coefs_o)'({pair, coefs_o} >> $bits(pair));
  end

  assign write_o = valid_q[2];
  assign bank_o  = instr_q.bank;
  assign addr_o  = {SlotBits'(instr_q.target), written_q[6-:GroupBits]};

  logic unused_addr;
  assign unused_addr = ^instr_q.addr;

`ifndef SYNTHESIS
  signet_assert a_no_word_is_dropped (.*, .holds_i(!(word_valid_i && word_ready_o) || takes));
`endif

endmodule
