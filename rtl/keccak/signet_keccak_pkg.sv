// The constants of Keccak-f[1600] (FIPS 202, section 3.2), and the padding of a sponge's input.
// Lane (x, y) is word x + 5y.
package signet_keccak_pkg;
  import signet_pkg::*;

  localparam int Rounds = 24;
  // The same few bits of all the lanes lie together on a chip, and share their enables.
  localparam int SliceBits = 8, Slices = WordBits / SliceBits;

  // Algorithm 5: seven steps of a shift register give the bits of each round's constant. Bit j here
  // stands for bit 2^j - 1 of the lane.
  function automatic logic [31:0][6:0] round_constants();
    logic [31:0][6:0] constants = '0;
    logic [7:0] lfsr = 8'h01;
    for (int t = 0; t < 7 * Rounds; t++) begin
      constants[t/7][t%7] = lfsr[0];
      lfsr = lfsr << 1 ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
    return constants;
  endfunction

  localparam logic [31:0][6:0] RoundConstants = round_constants();

  function automatic word_t as_lane(logic [6:0] constant);
    word_t lane = '0;
    for (int j = 0; j < 7; j++) lane[2**j-1] = constant[j];
    return lane;
  endfunction

  // Where pi takes a lane: (x, y) -> (y, 2x + 3y).
  function automatic int after_pi(int lane);
    return lane / 5 + 5 * ((2 * (lane % 5) + 3 * (lane / 5)) % 5);
  endfunction

  // Algorithm 2: that walk, from (1, 0), meets the triangular numbers.
  function automatic logic [24:0][5:0] rho_offsets();
    logic [24:0][5:0] offsets = '0;
    int at = 1;
    for (int t = 0; t < 24; t++) begin
      offsets[at] = 6'((t + 1) * (t + 2) / 2);
      at = after_pi(at);
    end
    return offsets;
  endfunction

  localparam logic [24:0][5:0] RhoOffsets = rho_offsets();

  // The lane n places further along the same row.
  function automatic int along_row(int lane, int n);
    return lane / 5 * 5 + (lane + n) % 5;
  endfunction

  // The words in a block at the largest of these rates.
  function automatic int words_of(rate_t rates);
    return $clog2(int'(rates) + 1);
  endfunction

  // The number of a block's last word, for a rate that is one of `rates`.
  function automatic logic [4:0] last_word_of(rate_t rate, rate_t rates);
    logic [4:0] last = '0;
    for (int i = 0; i < $bits(rate_t); i++) if (rates[i] && rate[i]) last |= 5'(i);
    return last;
  endfunction

  // Byte b of a word that has `bytes` bytes of the message, and then the padding.
  function automatic logic [7:0] padded_byte(word_t data, logic [3:0] bytes, logic [7:0] suffix,
                                             logic [2:0] b);
    return 4'(b) < bytes ? data[8*b+:8] : 4'(b) == bytes ? suffix : 8'h00;
  endfunction

  function automatic word_t rotate(word_t lane, int offset);
    return lane << offset | lane >> (64 - offset);
  endfunction

endpackage
