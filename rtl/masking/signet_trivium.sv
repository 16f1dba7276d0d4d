// The stream cipher Trivium (ISO/IEC 29192-3), at 64 bits a cycle with the earliest on top.
//
// A state of zeros stays so. Loading is therefore a clear, and then one cycle in which key_i, iv_i
// and load_i are not all zero, which spares a multiplexer on each bit. The stream begins 18 cycles
// after that.
module signet_trivium (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        load_i,
    input  logic [79:0] key_i,
    input  logic [79:0] iv_i,
    output logic [63:0] stream_o
);

  // Numbered as in the standard.
  logic [288:1] state_q;
  logic [63:0] t1, t2, t3;

  function automatic logic [63:0] s(int n);
    return state_q[n-:64];
  endfunction

  assign t1 = s(66) ^ s(93);
  assign t2 = s(162) ^ s(177);
  assign t3 = s(243) ^ s(288);
  assign stream_o = t1 ^ t2 ^ t3;

  always_ff @(posedge clk_i) begin
    if (clear_i) state_q <= '0;
    else begin
      state_q[93:1] <= {state_q[29:1], t3 ^ (s(286) & s(287)) ^ s(69)} ^ 93'(key_i);
      state_q[177:94] <= {state_q[113:94], t1 ^ (s(91) & s(92)) ^ s(171)} ^ 84'(iv_i);
      state_q[288:178] <= {state_q[224:178], t2 ^ (s(175) & s(176)) ^ s(264)} ^ {{3{load_i}}, 108'b0};
    end
  end

endmodule
