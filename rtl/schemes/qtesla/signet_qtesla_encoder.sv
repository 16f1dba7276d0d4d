// Rounds, checks and packs one row a cycle, into a fixed buffer in the word memory. For t, z or a
// secret it packs one lane a cycle, so each row must be held for Lanes cycles.
module signet_qtesla_encoder
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_scheme_pkg::*;
  import signet_qtesla_pkg::*;
#(
    parameter int Lanes = 4,
    localparam type row_t = qtesla_coef_t [Lanes-1:0]
) (
    input  logic        clk_i,
    input  logic        clear_i,  // also starts a new polynomial
    input  set_e        set_i,
    input  use_e        use_i,
    input  logic        valid_i,
    input  row_t        row_i,
    output logic        reject_o,  // these follow a row by at most five cycles
    output word_write_t write_o
);

  row_t fields;
  logic [Lanes-1:0][7:0] highs;
  logic [Lanes-1:0] too_large;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    signet_qtesla_round u_round (
        .clk_i,
        .set_i,
        .use_i,
        .r_i        (row_i[lane]),
        .field_o    (fields[lane]),
        .high_o     (highs[lane]),
        .too_large_o(too_large[lane])
    );
  end

  logic [6:0] width, width_q, filled;
  logic [5:0] position_q;
  logic [8*Lanes-1:0] piece_q;
  qtesla_coef_t mask_q;
  logic [2:0] valid_q;
  logic [$clog2(Lanes)-1:0] lane_q;
  logic [1:0] taken_q;

  always_comb begin
    case (use_i)
      UsePackT: width = 7'(Sets[set_i].q_bits);
      UsePackZ: width = 7'(Sets[set_i].z_bits);
      UsePackSecret: width = 7'(Sets[set_i].secret_bits);
      UseHigh: width = 7'($bits(highs));
      default: width = '0;
    endcase
  end

  assign filled = 7'(position_q) + (valid_q[2] ? width_q : '0);
  assign write_o.valid = taken_q[1];

  always_ff @(posedge clk_i) begin
    width_q <= width;
    mask_q  <= ~(qtesla_coef_t'('1) << width_q);
    if (clear_i || !valid_q[1]) piece_q <= '0;
    else piece_q <= use_i == UseHigh ? highs : $bits(highs)'(fields[lane_q] & mask_q);

    if (clear_i) begin
      {valid_q, lane_q, position_q, taken_q, reject_o} <= '0;
      write_o.addr <= WordAddrBits'(PackedAddr);
    end else begin
      valid_q <= {valid_q[1:0], valid_i};
      if (valid_q[1]) lane_q <= lane_q + 1'b1;
      {taken_q, position_q} <= {taken_q[0], filled};
      if (write_o.valid) write_o.addr <= write_o.addr + 1'b1;
      reject_o <= valid_q[1] && too_large != '0;
    end
  end

  signet_packer #(
      .MaxBits($bits(piece_q)),
      .Grain  (1)
  ) u_packer (
      .clk_i,
      .clear_i,
      .bits_i    (piece_q),
      .position_i(position_q),
      .take_i    (filled[6]),
      .word_o    (write_o.data)
  );

endmodule
