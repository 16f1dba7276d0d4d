// Falcon's norm on every difference of two coefficients: exactly the bound passes, and one more
// does not.
module norm_bench;
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_falcon_pkg::*;

  localparam int Lanes = 8;
  localparam int Bound = 70265242;  // of Falcon-1024

  logic clk = 0, clear = 1, valid = 0, ready, done, busy, refuse, read_result, fault;
  logic [SlotBits+4:0] plain_addr, result_addr;
  falcon_coef_t [31:0][Lanes-1:0] plain, result;
  falcon_coef_t [1:0][Lanes-1:0] plain_q, result_q;

  signet_falcon_norm #(
      .Lanes(Lanes)
  ) u_norm (
      .clk_i        (clk),
      .clear_i      (clear),
      .large_i      (1'b1),
      .valid_i      (valid),
      .ready_o      (ready),
      .instr_i      ('{first: 1, less_result: 1, default: '0}),
      .done_o       (done),
      .busy_o       (busy),
      .refuse_o     (refuse),
      .read_result_o(read_result),
      .plain_addr_o (plain_addr),
      .result_addr_o(result_addr),
      .plain_i      (plain_q[1]),
      .result_i     (result_q[1]),
      .fault_o      (fault)
  );

  always_ff @(posedge clk) begin
    plain_q  <= {plain_q[0], plain[plain_addr[4:0]]};
    result_q <= {result_q[0], result[result_addr[4:0]]};
  end

  logic unused_outputs;
  assign unused_outputs = ^{ready, done, busy, read_result, plain_addr, result_addr};

  task automatic tick();
    repeat (2) #1 clk = !clk;
  endtask

  task automatic put(int index, int difference);
    plain[index%256/Lanes][index%Lanes]  = falcon_coef_t'(larger(difference, 0));
    result[index%256/Lanes][index%Lanes] = falcon_coef_t'(larger(-difference, 0));
  endtask

  task automatic check(int difference, int excess);
    int size = difference < 0 ? -difference : difference;
    int left = Bound + excess - smaller(size, FalconQ - size) ** 2;
    logic refused = 0;
    {plain, result} = '0;
    put(size, difference);
    for (int index = size + 1; left > 0; index++) begin
      int root = smaller($rtoi($sqrt(left)), FalconQ / 2);
      put(index, root);
      left -= root ** 2;
    end
    valid = 1;
    repeat (80) begin
      tick();
      valid = 0;
      refused |= refuse;
      if (fault) $fatal(1, "a fault with no flip");
    end
    if (refused != (excess > 0)) $fatal(1, "%0d, with the bound + %0d", difference, excess);
  endtask

  initial begin
    repeat (16) tick();
    clear = 0;
    for (int difference = 1 - FalconQ; difference < FalconQ; difference++) begin
      check(difference, 0);
      check(difference, 1);
    end
    $display("all right");
    $finish;
  end

endmodule
