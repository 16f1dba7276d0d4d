// One butterfly for any modulus, in multiplier_cycles(Width) + 2 cycles. See pass_e for what it
// computes. The twiddle is in Montgomery form, and the modulus holds while it works.
module signet_flex_butterfly
  import signet_flex_ntt_pkg::*;
#(
    parameter int Width = 23,
    localparam type residue_t = logic [Width-1:0]
) (
    input  logic                            clk_i,
    input  logic                            clear_i,  // stops slow shift-register LUTs being used
    input  residue_t                        q_i,
    input  logic signed [Width-DigitBits:0] minus_k_i,  // see signet_flex_multiplier
    input  pass_e                           pass_i,
    input  residue_t                        a_i,
    input  residue_t                        b_i,
    input  residue_t                        twiddle_i,
    output residue_t                        a_o,
    output residue_t                        b_o
);

  typedef logic signed [Width:0] signed_t;  // in [-q, q)
  typedef logic [Width+1:0] doubled_t;

  // ---- The inverse halves in every layer, so it needs no pass for scaling. Adding q makes a value
  // even.

  logic halves, odd;
  doubled_t difference, sum;
  signed_t product;

  assign halves = pass_i == PassGentlemanSande;
  assign odd = a_i[0] != b_i[0];
  assign difference = doubled_t'(a_i) - doubled_t'(b_i) + (doubled_t'(q_i) << !odd);
  assign sum = doubled_t'(a_i) + doubled_t'(b_i) + (odd ? doubled_t'(q_i) : '0);

  signet_flex_multiplier #(
      .Width(Width)
  ) u_multiplier (
      .*,
      .x_i     (halves ? difference[Width+1:1] : {1'b0, b_i}),
      .w_i     (twiddle_i),
      .result_o(product)
  );

  // ---- The operands of the final addition and subtraction are delayed to meet the product.

  logic [Width:0] first_q;
  residue_t second_q;
  signed_t less;
  logic [1:0] uses_product_q, uses_product;
  residue_t [1:0] bases;

  assign less = first_q - {1'b0, q_i};

  always_ff @(posedge clk_i) begin
    first_q <= halves ? sum[Width+1:1] : {1'b0, a_i};
    second_q <= pass_i == PassCooleyTukey ? a_i : pass_i == PassReorder ? b_i : '0;
    uses_product_q <= {pass_i != PassReorder, pass_i == PassCooleyTukey};
  end

  signet_delay #(
      .Width (2 + 2 * Width),
      .Cycles(multiplier_cycles(Width) - 2)
  ) u_wait (
      .*,
      .data_i ({uses_product_q, second_q, less[Width] ? first_q[Width-1:0] : less[Width-1:0]}),
      .data_o ({uses_product, bases})
  );

  // ---- The product's sign tells whether to start from base or base - q, to end in [-q, q).

  residue_t results[2];

  for (genvar side = 0; side < 2; side++) begin : g_side
    signed_t base_q, lowered_q, term, start, total_q;
    logic uses_q;

    assign term  = uses_q ? product : '0;
    assign start = uses_q && product[Width] == (side == 1) ? lowered_q : base_q;

    always_ff @(posedge clk_i) begin
      {uses_q, base_q} <= {uses_product[side], 1'b0, bases[side]};
      lowered_q <= {1'b0, bases[side]} - {1'b0, q_i};
      total_q <= side == 0 ? start + term : start - term;
      results[side] <= total_q[Width-1:0] + (total_q[Width] ? q_i : '0);
    end
  end

  assign {a_o, b_o} = {results[0], results[1]};

  logic unused_even;
  assign unused_even = ^{difference[0], sum[0]};

endmodule
