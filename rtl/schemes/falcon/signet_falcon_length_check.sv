// Checks that a compressed signature ends where its coefficients do. It finds the last one bit of
// the input, and adds up the coefficients' sizes to find their last stop bit. The two positions
// differ if a run of zeros is too long for a coefficient, or if bits follow the last coefficient.
//
// They also differ if a fault made the decompressor skip bytes, so its inner registers need no
// parity. The registers here and the decompressor's outputs do need it. So do the valid bits after
// the decompressor, in signet_falcon_load, and the framer's byte counts.
module signet_falcon_length_check
  import signet_pkg::*;
  import signet_falcon_pkg::*;
#(
    parameter int Width = 1
) (
    input  logic                   clk_i,
    input  logic                   clear_i,  // also starts a new signature
    input  logic                   step_i,  // beat_i holds a new beat in the next cycle
    input  word_t                  beat_i,  // with zeros past the signature's end
    input  logic  [Width-1:0][4:0] sizes_i,  // the encoded size of each new coefficient
    output logic                   agrees_o,  // three cycles later
    output logic                   fault_o
);

  localparam int BitsBeforeCode = 8 + NonceWords * WordBits;

  typedef struct packed {
    logic [8:0] beat;
    logic [2:0] octet;
    logic [2:0] digit;  // counted from the highest, as Falcon reads them
  } place_t;

  logic [4:0] faults;
  assign fault_o = |faults;

  // ---- The last one bit: first its position within each byte, then the last byte that has one.

  logic [7:0] has_one, has_one_q;
  logic [7:0][2:0] digits, digits_q;
  logic [8:0] beat_q;
  logic stepped_q;
  place_t last_one, last_one_q;

  always_comb begin
    {has_one, digits} = '0;
    last_one = '{beat: beat_q, default: '0};
    for (int b = 0; b < 8; b++) begin
      for (int d = 0; d < 8; d++) if (beat_i[8*b+7-d]) {has_one[b], digits[b]} = {1'b1, 3'(d)};
      if (has_one_q[b]) {last_one.octet, last_one.digit} = {3'(b), digits_q[b]};
    end
  end

  signet_guarded #(
      .Width($bits({stepped_q, has_one_q, digits_q}))
  ) u_bytes (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({step_i, has_one, digits}),
      .data_o ({stepped_q, has_one_q, digits_q}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width  ($bits(beat_q)),
      .Cleared('1)
  ) u_beat (
      .clk_i,
      .clear_i,
      .load_i (stepped_q),
      .data_i (beat_q + 1'b1),
      .data_o (beat_q),
      .fault_o(faults[1])
  );

  signet_guarded #(
      .Width($bits(place_t))
  ) u_last_one (
      .clk_i,
      .clear_i,
      .load_i (has_one_q != '0),
      .data_i (last_one),
      .data_o (last_one_q),
      .fault_o(faults[2])
  );

  // ---- The last stop bit.

  logic [$clog2(24*Width+1)-1:0] size, size_q;
  place_t last_stop_q;

  always_comb begin
    size = '0;
    for (int w = 0; w < Width; w++) size += $bits(size)'(sizes_i[w]);
  end

  signet_guarded #(
      .Width  ($bits(place_t)),
      .Cleared($bits(place_t)'(BitsBeforeCode - 1))
  ) u_last_stop (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i (last_stop_q + $bits(place_t)'(size_q)),
      .data_o (last_stop_q),
      .fault_o(faults[3])
  );

  signet_guarded #(
      .Width($bits({size_q, agrees_o}))
  ) u_checks (
      .clk_i,
      .clear_i,
      .load_i (1'b1),
      .data_i ({size, last_stop_q == last_one_q}),
      .data_o ({size_q, agrees_o}),
      .fault_o(faults[4])
  );

endmodule
