// Decodes a compressed signature at Bytes bytes a cycle, with a latency of six. Bit 0 comes first.
//
// A coefficient is a head of eight bits (its sign and low bits), a run of zeros, and a stop bit, so
// each byte holds at most one stop bit. The only state between bytes is the "skip": how many bits
// of the next byte belong to a head. It is the stop bit's position plus one, or 0 if there is none.
//
// Only minus zero is refused here. A run of over 15 zeros gives too small a size, and bits after
// the last coefficient give no size. signet_falcon_length_check finds both by adding up the sizes.
module signet_falcon_decompressor #(
    parameter int Bytes = 1  // 1, 2 or 4
) (
    input  logic                   clk_i,
    input  logic                   clear_i,  // also starts a new code
    input  logic                   valid_i,
    input  logic [Bytes-1:0][ 7:0] bytes_i,
    output logic [Bytes-1:0]       valid_o,  // six cycles later
    output logic [Bytes-1:0][11:0] values_o,  // in two's complement
    output logic [Bytes-1:0][ 4:0] sizes_o,  // encoded sizes in bits; 0 where not valid
    output logic                   refuse_o,
    output logic                   fault_o
);

  localparam int Stride = Bytes > 1 ? 2 : 1;

  typedef logic [3:0] skip_t;  // 0 to 8

  function automatic skip_t next_skip(logic [7:0] code, skip_t skip);
    skip_t by_skip[9];
    by_skip[8] = '0;
    for (int p = 7; p >= 0; p--) by_skip[p] = code[p] ? skip_t'(p + 1) : by_skip[p+1];
    return skip[3] ? '0 : by_skip[4'(skip[2:0])];
  endfunction

  logic [4:1] valid_q;
  logic [3:1][Bytes-1:0][7:0] bytes_q;

  always_ff @(posedge clk_i) begin
    valid_q <= clear_i ? '0 : {valid_q[3:1], valid_i};
    bytes_q <= clear_i ? '0 : {bytes_q[2:1], bytes_i};
  end

  // ---- The skips. A table for every Stride bytes is computed a cycle ahead, so that the feedback
  // loop holds only the look-ups.

  skip_t carried_q;
  skip_t entering[Bytes/Stride+1];
  skip_t [Bytes:0] skips_q;  // of each byte, and of the one after the last

  assign entering[0] = carried_q;

  for (genvar s = 0; s < Bytes / Stride; s++) begin : g_stride
    localparam int First = s * Stride;
    skip_t [8:0] through_q;
    skip_t entered_q;

    always_ff @(posedge clk_i) begin
      for (int skip = 0; skip <= 8; skip++) begin
        automatic skip_t second = next_skip(bytes_i[First], skip_t'(skip));
        through_q[skip] <= Stride == 1 ? second : next_skip(bytes_i[First+Stride-1], second);
      end
      entered_q <= entering[s];
      skips_q[First] <= entered_q;
      if (Stride == 2) skips_q[First+Stride-1] <= next_skip(bytes_q[2][First], entered_q);
    end

    assign entering[s+1] = entering[s][3] ? through_q[8] : through_q[4'(entering[s][2:0])];
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) carried_q <= 4'd8;
    else if (valid_q[1]) carried_q <= entering[Bytes/Stride];
    skips_q[Bytes] <= carried_q;
  end

  // ---- For each byte, the head that ends in it and its stop bit.

  typedef struct packed {
    logic       has_head;
    logic [7:0] head;
    logic [2:0] head_end;
    logic       stops;
    logic [2:0] stop;
  } marks_t;

  logic [7:0] byte_before_q;
  logic [8*Bytes+7:1] code;
  marks_t [Bytes-1:0] marks_q;
  marks_t [1:0] marks_before_q;
  marks_t [Bytes+1:0] marks;

  assign code  = {bytes_q[3], byte_before_q[7:1]};
  assign marks = {marks_q, marks_before_q};

  always_ff @(posedge clk_i) begin
    if (clear_i) {byte_before_q, marks_before_q} <= '0;
    else begin
      if (valid_q[3]) byte_before_q <= bytes_q[3][Bytes-1];
      if (valid_q[4]) marks_before_q <= marks[Bytes+1:Bytes];
    end
  end

  // ---- Values. A run has at most 15 zeros, so a head ends at most two bytes before its stop bit.

  logic [Bytes-1:0] stops_q, minus_zero, minus_zero_q;
  logic [Bytes-1:0][4:0] sizes;

  for (genvar b = 0; b < Bytes; b++) begin : g_byte
    logic [14:0] window;
    logic [2:0] head_end;
    logic age;  // in bytes, modulo 2
    marks_t own, start;

    assign window = code[8*b+1+:15];
    assign head_end = 3'(skips_q[b] - 1'b1);
    assign own = marks[b+2];
    assign age = !own.has_head && marks[b+1].has_head;
    assign start = own.has_head ? own : marks[b+1].has_head ? marks[b+1] : marks[b];

    logic negative_q;
    logic [3:0] run_q;
    logic [6:0] low_q;
    logic [11:0] magnitude;

    assign magnitude = {1'b0, run_q, low_q};
    assign sizes[b] = stops_q[b] ? 5'(run_q) + 5'd9 : '0;
    assign minus_zero[b] = stops_q[b] && negative_q && magnitude == '0;

    always_ff @(posedge clk_i) begin
      marks_q[b] <= '{
          has_head: skips_q[b] != '0,
          head: window[4'(head_end)+:8],
          head_end: head_end,
          stops: skips_q[b+1] != '0,
          stop: 3'(skips_q[b+1] - 1'b1)
      };

      stops_q[b] <= valid_q[4] && own.stops;
      run_q <= {age, own.stop} - 4'(start.head_end) - 1'b1;
      {negative_q, low_q} <= {<<{start.head}};

      values_o[b] <= negative_q ? -magnitude : magnitude;
    end

    logic unused_marks;
    assign unused_marks = ^{own, start};
  end

  signet_guarded #(
      .Width($bits({valid_o, sizes_o, minus_zero_q}))
  ) u_checks (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({stops_q, sizes, minus_zero}),
      .data_o ({valid_o, sizes_o, minus_zero_q}),
      .fault_o
  );

  assign refuse_o = minus_zero_q != '0;

  logic unused_bit;
  assign unused_bit = byte_before_q[0];

endmodule
