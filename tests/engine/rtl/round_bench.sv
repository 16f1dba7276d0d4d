// One lane of the store unit against the algorithms of FIPS 204 in plain integers: on the residues
// near each bound and a sample of the others, or with +every, on all.
module round_bench;
  import signet_pkg::*;
  import signet_mldsa_pkg::*;
  import signet_isa_pkg::*;
  import signet_arith_pkg::*;

  logic clk = 0, hint, too_large, made_hint;
  level_e level;
  encode_e format;
  coef_t r;
  small_t companion;
  field_t field;

  signet_round u_round (
      .clk_i      (clk),
      .clear_i    (1'b0),
      .level_i    (level),
      .format_i   ({RoundCycles{format}}),
      .r_i        (r),
      .small_i    (companion),
      .hint_i     (hint),
      .field_o    (field),
      .too_large_o(too_large),
      .hint_o     (made_hint)
  );

  function automatic int centred(int value, int modulus);
    return value % modulus > modulus / 2 ? value % modulus - modulus : value % modulus;
  endfunction

  function automatic int size(int value);
    return value < 0 ? -value : value;
  endfunction

  // Cycles through the fields of s2, and through a few high parts.
  function automatic int companion_of(int value);
    return (value + value / Q) % (2 * eta(level) + 1);
  endfunction

  function automatic bit is_right(int value, int given);
    int steps = (Q - 1) / (2 * gamma2(level));
    int low = centred(value, 2 * gamma2(level));
    int high = (value - low) / (2 * gamma2(level));
    int t = (value + Q + eta(level) - given) % Q;
    int z = centred(value, Q);
    int bits = int'(field);
    if (high == steps) {high, low} = {32'd0, low - 32'd1};
    case (format)
      EncodeUseHint: return bits % 64 == (high + steps + (low > 0 ? 1 : -1)) % steps && !too_large;
      EncodeCheckLow:
      return bits % 64 == high && made_hint == (high != given) &&
          too_large == (size(low) >= gamma2(level) - beta(level));
      EncodeCheckCt0: return too_large == (size(z) >= Gamma2Narrow);
      EncodeT1: return bits % 1024 == (t - centred(t, 8192)) / 8192 && !too_large;
      EncodeT0: return bits % 8192 == 4096 - centred(t, 8192) && !too_large;
      default:
      return size(z) >= gamma1(level) - beta(level) ? too_large :
          !too_large && bits % (2 * gamma1(level)) == gamma1(level) - z;
    endcase
  endfunction

  function automatic bit is_near(int value, int step);
    return (value + 300) % step < 600;
  endfunction

  // Nine more values than there are residues meet the wrap-around with other values of s2.
  task automatic sweep(level_e at, encode_e as);
    bit every = $test$plusargs("every") != 0;
    int in_flight[$];
    level  = at;
    format = as;
    hint   = as == EncodeUseHint;
    for (int n = 0; n < Q + 9 + RoundCycles; n++) begin
      if (!every && n % 61 != 0 && !is_near(n, gamma2(at)) && !is_near(n, 2 ** 17) &&
          !is_near(Q - n, 2 ** 17))
        continue;
      in_flight.push_back(n);
      r = coef_t'(n % Q);
      companion = small_t'(companion_of(n));
      #1 clk = 1;
      #1 clk = 0;
      if (in_flight.size() == RoundCycles) begin
        int earlier = in_flight.pop_front();
        if (!is_right(earlier % Q, companion_of(earlier)))
          $fatal(1, "%s of %0d at %s", format.name(), earlier % Q, level.name());
      end
    end
  endtask

  initial begin
    for (int l = 0; l < 3; l++) begin
      sweep(level_e'(l), EncodeCheckLow);
      sweep(level_e'(l), EncodeZ);
    end
    sweep(Level44, EncodeUseHint);
    sweep(Level65, EncodeUseHint);
    sweep(Level44, EncodeCheckCt0);
    sweep(Level65, EncodeT1);
    sweep(Level87, EncodeT0);
    $display("all right");
    $finish;
  end

endmodule
