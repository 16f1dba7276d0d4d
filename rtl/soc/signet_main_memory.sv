// The CPU's RAM, which holds the firmware from the start. Its one port serves both of the CPU's
// buses, data first, in two cycles an access.
module signet_main_memory
  import signet_soc_pkg::*;
#(
    parameter Firmware = ""  // a file for $readmemh
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        fetch_i,
    input  logic [29:0] fetch_word_i,
    output logic        fetch_ack_o,

    input  logic    valid_i,
    input  access_t access_i,
    output logic    ack_o,

    output logic [31:0] rdata_o
);

  (* ram_style = "block" *) logic [31:0] words[RamWords];

  if (Firmware != "") begin : g_firmware
    initial $readmemh(Firmware, words);
  end

  logic data_turn, unused_words;
  logic [RamAddrBits-1:0] addr;

  assign data_turn = valid_i && !ack_o;
  assign addr = data_turn ? access_i.word[RamAddrBits-1:0] : fetch_word_i[RamAddrBits-1:0];
  assign unused_words = ^{access_i.word, fetch_word_i};

  always @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) begin
      if (data_turn && access_i.write && access_i.strobes[i]) begin
        words[addr][8*i+:8] <= access_i.data[8*i+:8];
      end
    end
    rdata_o <= words[addr];
  end

  always_ff @(posedge clk_i) begin
    ack_o <= rst_ni && data_turn;
    fetch_ack_o <= rst_ni && fetch_i && !fetch_ack_o && !data_turn;
  end

endmodule
