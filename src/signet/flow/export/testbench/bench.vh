// Runs a known answer for each operation of this build of Signet, and prints PASS or FAIL last.
// It is Verilog-2005, and reads no file.
module signet_tb;

  localparam MaxCycles = 5000000;  // of one command

${signals}

  ${top} dut (
${connections}
  );

  // The packets, with their first byte on the left.
  reg [255:0] rows[0:${rows}-1];

  // The running command.
  reg [3:0] op, alg, status;
  reg [1:0] mode;
  reg [7:0] context_len;
  integer in_start, in_length, out_start, out_length, sent, received, wrong_bytes;
  integer cycles = 0, failures = 0;

  function [7:0] byte_at(input integer place);
    byte_at = rows[place/32] >> 8 * (31 - place % 32);
  endfunction

  // The next eight bytes of the input, with zeros after its end.
  function [63:0] input_from(input integer place);
    integer i;
    for (i = 0; i < 8; i = i + 1)
      input_from[8*i+:8] = place + i < in_length ? byte_at(in_start + place + i) : 8'h00;
  endfunction

  task take_output(input [63:0] data, input integer bytes);
    integer i;
    for (i = 0; i < bytes; i = i + 1) begin
      if (received >= out_length || data[8*i+:8] !== byte_at(out_start + received))
        wrong_bytes = wrong_bytes + 1;
      received = received + 1;
    end
  endtask

  // Inputs change, and outputs are read, while the clock is low.
  task cycle;
    begin
      #4 ${clock} = 1;
      #5 ${clock} = 0;
      {entropy_valid_i, entropy_i} = {1'b1, $random};  // for a masked build
      #1 cycles = cycles + 1;
      if (cycles > MaxCycles) begin
        $display("The command does not end.");
        $display("FAIL");
        $finish;
      end
    end
  endtask

${transport}
  task check(input [8*64-1:0] name, input [3:0] op_i, input [3:0] alg_i, input [1:0] mode_i,
             input [7:0] context_len_i, input [3:0] status_i, input integer in_start_i,
             input integer in_length_i, input integer out_start_i, input integer out_length_i);
    begin
      {op, alg, mode, context_len} = {op_i, alg_i, mode_i, context_len_i};
      {in_start, in_length} = {in_start_i, in_length_i};
      {out_start, out_length} = {out_start_i, out_length_i};
      {sent, received, wrong_bytes, cycles} = 0;
      run;
      if (status === status_i && received == out_length && wrong_bytes == 0) begin
        $display("ok: %0s, %0d cycles", name, cycles);
      end else begin
        $display("wrong: %0s: status %0d, not %0d; %0d of %0d bytes came, and %0d are wrong", name,
                 status, status_i, received, out_length, wrong_bytes);
        failures = failures + 1;
      end
    end
  endtask

  initial begin
${data}

    repeat (4) cycle;
    ${reset} = 1;
${checks}
    if (failures == 0) $display("PASS");
    else $display("FAIL");
  end

endmodule
