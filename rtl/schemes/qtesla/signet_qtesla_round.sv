// One lane of qTESLA's rounding and checks. It takes a coefficient a cycle, with a latency of two.
module signet_qtesla_round
  import signet_isa_pkg::*;
  import signet_qtesla_pkg::*;
(
    input  logic               clk_i,
    input  set_e               set_i,
    input  use_e               use_i,  // holds from a cycle before r_i
    input  qtesla_coef_t       r_i,
    output qtesla_coef_t       field_o,  // r or its centred residue, not yet masked
    output logic         [7:0] high_o,
    output logic               too_large_o
);

  // A magnitude of `least` or more is too large, which means a residue r from `least` to `most`.
  // The low part is too large if, after `offset` is added, it is at most `margin`.
  typedef struct packed {
    qtesla_coef_t q;
    qtesla_coef_t least;
    qtesla_coef_t most;
    qtesla_coef_t offset;
    qtesla_coef_t low_mask;
    logic [11:0]  margin;
  } limits_t;

  function automatic limits_t limits_of(set_e set, use_e purpose);
    int q = Sets[set].q, half = 2 ** (Sets[set].dropped_bits - 1), margin = Sets[set].e_margin;
    int least = purpose == UseCheckW ? q / 2 - margin : largest_z(set) + 1;
    return '{
        q: qtesla_coef_t'(q),
        least: qtesla_coef_t'(least),
        most: qtesla_coef_t'(q - least),
        offset: qtesla_coef_t'(
            purpose == UseCheckW ? half + margin : purpose == UseHigh ? half - 1 : 0
        ),
        low_mask: qtesla_coef_t'(2 * half - 1),
        margin: 12'(2 * margin)
    };
  endfunction

  limits_t by_use[32], limits_q;

  for (genvar i = 0; i < 32; i++) begin : g_limits
    localparam limits_t Limits = limits_of(set_e'(i / 8), use_e'(i % 8));
    assign by_use[i] = Limits;
  end

  qtesla_signed_t centred_q, rounded_q;
  logic [1:0] outside_q;
  logic wraps;

  assign wraps = r_i > limits_q.q >> 1 && use_i != UsePackT;

  always_ff @(posedge clk_i) begin
    limits_q <= by_use[{set_i, use_i}];
    centred_q <= wraps ? {1'b0, r_i} - {1'b0, limits_q.q} : {1'b0, r_i};
    rounded_q <= centred_q + {1'b0, limits_q.offset};
    outside_q <= {outside_q[0], r_i >= limits_q.least && r_i <= limits_q.most};
  end

  logic [7:0] highs[4];
  logic low_too_large;

  for (genvar set = 0; set < 4; set++) begin : g_high
    assign highs[set] = 8'(rounded_q >>> Sets[set].dropped_bits);
  end

  assign field_o = rounded_q[QteslaBits-1:0];
  assign high_o = highs[set_i];
  assign low_too_large = (field_o & limits_q.low_mask) <= qtesla_coef_t'(limits_q.margin);
  assign too_large_o = use_i == UseCheckZ ? outside_q[1] :
      use_i == UseCheckW && (outside_q[1] || low_too_large);

endmodule
