// The CPU's RAM, which holds the firmware from the start. One port serves both of the CPU's buses,
// data first. An access takes two cycles, but a cache's line of instructions comes at a word
// in each. The other port is the DMA's.
module signet_main_memory
  import signet_soc_pkg::*;
#(
    parameter Firmware = "",  // a file for $readmemh
    parameter int RamAddrBits = 14
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        fetch_i,
    input  logic [29:0] fetch_word_i,
    output logic        fetch_ack_o,

    input  logic    valid_i,
    input  access_t access_i,
    output logic    ack_o,

    output logic [31:0] rdata_o,

    input  logic                   dma_enable_i,
    input  logic [            3:0] dma_write_i,
    input  logic [RamAddrBits-1:0] dma_word_i,
    input  logic [           31:0] dma_data_i,
    output logic [           31:0] dma_data_o
);

  (* no_rw_check, ram_style = "block" *) logic [31:0] words[2**RamAddrBits];

  if (Firmware != "") begin : g_firmware
    initial $readmemh(Firmware, words);
  end

  logic data_turn, unused_words;
  logic [RamAddrBits-1:0] addr, next_fetch;

  assign data_turn = valid_i && !ack_o;
  assign next_fetch = {fetch_word_i[RamAddrBits-1:3], fetch_word_i[2:0] + 3'(fetch_ack_o)};
  assign addr = data_turn ? access_i.word[RamAddrBits-1:0] : next_fetch;
  assign unused_words = ^{access_i.word, fetch_word_i};

  always @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) begin
      if (data_turn && access_i.write && access_i.strobes[i]) begin
        words[addr][8*i+:8] <= access_i.data[8*i+:8];
      end
    end
    rdata_o <= words[addr];
  end

  always @(posedge clk_i) begin
    if (dma_enable_i) begin
      for (int i = 0; i < 4; i++)
        if (dma_write_i[i]) words[dma_word_i][8*i+:8] <= dma_data_i[8*i+:8];
      dma_data_o <= words[dma_word_i];
    end
  end

  always_ff @(posedge clk_i) begin
    ack_o <= rst_ni && data_turn;
    fetch_ack_o <= rst_ni && fetch_i && !data_turn && !(fetch_ack_o && fetch_word_i[2:0] == '1);
  end

endmodule
