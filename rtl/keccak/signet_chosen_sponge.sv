// The sponge that the engine's parameters ask for. All three keep the rules in signet_sponge.
module signet_chosen_sponge
  import signet_pkg::*;
#(
    parameter bit InPlace = 0,
    parameter bit Folded = 0,
    parameter rate_t Rates = Shake256Rate,
    parameter rate_t ShortRates = '0
) (
    input  logic        clk_i,
    input  wipe_t       wipe_i,
    input  rate_t       rate_i,
    input  logic  [7:0] suffix_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  word_t       in_data_i,
    input  logic  [3:0] in_bytes_i,
    input  logic        in_fills_i,
    output logic        absorbed_o,
    input  logic        hold_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output word_t       out_data_o,
    output logic        fault_o
);

  if (Folded) begin : g_folded
    signet_folded_sponge #(.Rates(Rates), .ShortRates(ShortRates)) u_sponge (.*);
  end else if (InPlace) begin : g_in_place
    signet_in_place_sponge #(.Rates(Rates | ShortRates)) u_sponge (.*);
  end else begin : g_buffered
    signet_sponge #(.Rates(Rates), .ShortRates(ShortRates)) u_sponge (.*);
  end

endmodule
