// Follows key generation's output (docs/ports.md), and says which beats are the public key: rho,
// and each row of t1.
module signet_public_filter
  import signet_mldsa_pkg::*;
(
    input  logic   clk_i,
    input  logic   restart_i,
    input  level_e level_i,
    input  logic   beat_i,  // a beat is taken
    output logic   public_o,
    output logic   last_o
);

  // generated: key pair layout
  localparam int RhoBeats = 4, T1RowBeats = 40, T0RowBeats = 52;

  // K, s1 and s2.
  function automatic int secret_beats(level_e level);
    return by_level(level, 100, 180, 184);
  endfunction
  // end generated

  logic [7:0] beats_q, gap_q;  // beats left in this segment, and the next secret one's length
  logic [3:0] rows_q;  // of t1 that have yet to start

  assign last_o = beats_q == 8'd1 && rows_q == '0;

  always_ff @(posedge clk_i) begin
    if (restart_i) begin
      public_o <= 1'b1;
      beats_q <= 8'(RhoBeats);
      gap_q <= 8'(secret_beats(level_i));
      rows_q <= 4'(rows(level_i));
    end else if (beat_i) begin
      if (beats_q != 8'd1) beats_q <= beats_q - 1'b1;
      else if (public_o) begin
        public_o <= 1'b0;
        beats_q <= gap_q;
        gap_q <= 8'(T0RowBeats);
      end else if (rows_q != '0) begin
        public_o <= 1'b1;
        beats_q <= 8'(T1RowBeats);
        rows_q <= rows_q - 1'b1;
      end
    end
  end

endmodule
