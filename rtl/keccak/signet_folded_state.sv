// The Keccak state in RAM, and an eighth of a round: the same byte of all 25 lanes in each cycle.
//
// The RAM holds the state as theta leaves it, so a *pass* runs from one round's rho to the next
// round's theta. Rho is only a matter of addresses. A pass takes ten cycles, in which byte_i is
// 7, 0, 1 ... 7, 0: theta needs the top byte's parities first, and a byte is written a cycle after
// it was read. Passes read one page of the RAM and write the other.
module signet_folded_state
  import signet_pkg::*;
  import signet_keccak_pkg::*;
(
    input  logic             clk_i,
    input  wipe_t            wipe_i,
    input  logic             page_i,  // the one to read
    input  logic [ 2:0]      byte_i,
    input  logic [ 4:0]      round_i,  // the one that ends in this pass
    input  logic             fresh_i,  // the state counts as zero instead
    input  logic [24:0][7:0] added_i,  // to the state, between the two rounds
    output logic [24:0][7:0] state_o  // between the two rounds, a cycle after byte_i
);

  // Rho moves a bit of a lane by a number of whole bytes. Bits with the same number share a RAM.
  function automatic int moved_bit(int n);
    return (n % 8 + int'(RhoOffsets[n/8])) % WordBits;
  endfunction

  function automatic int bits_moved_by(int bytes, int below);
    int count = 0;
    for (int n = 0; n < below; n++) if (moved_bit(n) / 8 == bytes) count++;
    return count;
  endfunction

  logic [24:0][7:0] after_theta, after_rho_pi;

  for (genvar bytes = 0; bytes < 8; bytes++) begin : g_distance
    localparam int Width = bits_moved_by(bytes, 25 * 8);

    logic [Width-1:0] written, read;

    for (genvar n = 0; n < 25 * 8; n++) begin : g_bit
      if (moved_bit(n) / 8 == bytes) begin : g_here
        localparam int Column = bits_moved_by(bytes, n);
        localparam int Lane = after_pi(n / 8), Bit = moved_bit(n) % 8;

        assign written[Column] = after_theta[n/8][n%8];
        assign after_rho_pi[Lane][Bit] = read[Column];
      end
    end

    // What it writes before a pass's third cycle is written again later.
    signet_table #(
        .Width      (Width),
        .AddrBits   (4),
        .DataCleared(1)
    ) u_bits (
        .clk_i,
        .wipe_i,
        .write_i(1'b1),
        .waddr_i({!page_i, byte_i + 3'(bytes - 1)}),
        .wdata_i(written),
        .raddr_i({page_i, byte_i}),
        .rdata_o(read)
    );
  end

  word_t constant;
  assign constant = as_lane(RoundConstants[round_i]);

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    localparam int Next = along_row(lane, 1), Third = along_row(lane, 2);

    logic [7:0] chi, iota;

    assign chi  = after_rho_pi[lane] ^ (~after_rho_pi[Next] & after_rho_pi[Third]);
    assign iota = lane == 0 ? constant[8*byte_i+:8] : '0;
    always_ff @(posedge clk_i) state_o[lane] <= (fresh_i ? '0 : chi ^ iota) ^ added_i[lane];
  end

  // Left to itself, synthesis regroups these sums into more LUTs.
  (* keep *) logic [4:0][7:0] parity;
  logic [4:0] carried_q;  // the top parity of the byte before

  for (genvar x = 0; x < 5; x++) begin : g_x
    localparam int Left = (x + 4) % 5, Right = (x + 1) % 5;

    assign parity[x] = state_o[x] ^ state_o[x+5] ^ state_o[x+10] ^ state_o[x+15] ^ state_o[x+20];
    always_ff @(posedge clk_i) carried_q[x] <= parity[x][7];

    for (genvar y = 0; y < 5; y++) begin : g_y
      assign after_theta[x+5*y] =
          state_o[x+5*y] ^ parity[Left] ^ {parity[Right][6:0], carried_q[Right]};
    end
  end

endmodule
