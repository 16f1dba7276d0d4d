  // generated: register addresses (COMMAND CONTROL STATUS IN_BYTE OUT_BYTE IN_WORDS OUT_WORDS)
  localparam [11:0] Command = 'h008;
  localparam [11:0] Control = 'h00c;
  localparam [11:0] Status = 'h010;
  localparam [11:0] InByte = 'h030;
  localparam [11:0] OutByte = 'h034;
  localparam [11:0] InWords = 'h100;
  localparam [11:0] OutWords = 'h200;
  // end generated
  localparam Read = 1'b0, Write = 1'b1, EndInput = 1, Fault = 12;

  reg [31:0] read_data;

  task run;
    reg [31:0] shown;
    reg ended;
    integer room, level, size;
    begin
      access(Write, Command, {8'd0, context_len, 6'd0, mode, alg, op});
      {shown, ended} = {32'h10, 1'b0};
      while (shown[4] !== 0) begin  // BUSY
        access(Read, Status, 0);
        shown = read_data;
        for (room = shown[16:8]; room >= 4 && sent < in_length; room = room - size) begin
          size = in_length - sent >= 4 ? 4 : 1;
          access(Write, size == 4 ? InWords : InByte, input_from(sent));
          sent = sent + size;
        end
        if (sent == in_length && !ended) access(Write, Control, EndInput);
        ended = sent == in_length;
        for (level = shown[31:23]; level > 0; level = level - size) begin
          size = level >= 4 ? 4 : 1;
          access(Read, size == 4 ? OutWords : OutByte, 0);
          take_output(read_data, size);
        end
      end
      // No access may have been refused, and OK must agree with RESULT.
      status = shown[6:5] === {shown[3:0] == 1, 1'b0} ? shown[3:0] : Fault;
    end
  endtask
