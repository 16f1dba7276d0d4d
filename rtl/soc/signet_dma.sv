// Moves packets between the RAM and the peripheral's streams, a word in each cycle, and one packet
// at a time. It scatters a packet that it receives over a list of pieces in the RAM: an address and
// a count of bytes for each, and a count of zero at the end.
module signet_dma
  import signet_soc_pkg::*;
#(
    parameter int AddrBits = 14
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic           valid_i,
    input  access_t        access_i,
    output logic           ack_o,
    output logic    [31:0] rdata_o,

    // The RAM's second port. Its word comes a cycle later, and stays while enable_o is low.
    output logic                enable_o,
    output logic [         3:0] write_o,
    output logic [AddrBits-1:0] word_o,
    output logic [        31:0] data_o,
    input  logic [        31:0] data_i,

    // What it sends is data_i.
    output logic send_valid_o,
    input  logic send_ready_i,
    output logic send_last_o,

    input  logic        receive_valid_i,
    output logic        receive_ready_o,
    input  logic [63:0] receive_data_i,
    input  logic [ 7:0] receive_keep_i,
    input  logic        receive_last_i
);

  typedef enum logic [2:0] {
    Idle,
    Sending,
    AsksAddress,
    AsksCount,
    TakesCount,
    Receiving
  } state_e;

  state_e state_q;
  logic [AddrBits-1:0] word_q, list_q, left_q;
  logic asks, receives, moves, upper_q, unused_bits;

  assign rdata_o = 32'(state_q != Idle || send_valid_o);
  assign asks = state_q inside {AsksAddress, AsksCount};
  assign receives = state_q == Receiving && receive_valid_i;
  assign moves = left_q != '0 && (receives || (state_q == Sending && enable_o));

  // While it rests it goes on reading, so that the port's register keeps no word of a key.
  assign enable_o = !send_valid_o || send_ready_i;
  assign word_o = asks ? list_q : word_q;
  assign write_o = receives && moves ? receive_keep_i[4*upper_q+:4] : '0;
  assign data_o = receive_data_i[32*upper_q+:32];
  assign send_last_o = state_q != Sending;
  assign receive_ready_o = state_q == Receiving && upper_q;
  assign unused_bits = ^{access_i, data_i};

  always_ff @(posedge clk_i) begin
    ack_o <= valid_i && !ack_o;
    if (enable_o) send_valid_o <= state_q == Sending;
    if (moves) {word_q, left_q} <= {word_q + 1'b1, left_q - 1'b1};
    if (asks) list_q <= list_q + 1'b1;
    if (receives) upper_q <= !upper_q;
    case (state_q)
      Sending: if (enable_o && left_q <= 1) state_q <= Idle;
      AsksAddress: state_q <= AsksCount;
      AsksCount: {state_q, word_q} <= {TakesCount, data_i[2+:AddrBits]};
      TakesCount: {state_q, left_q} <= {Receiving, data_i[2+:AddrBits] + AddrBits'(|data_i[1:0])};
      // After the list's end, the rest of the packet is dropped.
      Receiving:
      if (receives && upper_q && receive_last_i) state_q <= Idle;
      else if (receives && upper_q && left_q == 1) state_q <= AsksAddress;
      default: ;
    endcase

    if (valid_i && !ack_o && access_i.write) begin
      {state_q, send_valid_o, upper_q} <= {Idle, 2'b00};
      case (dma_register_e'(access_i.word[1:0]))
        DmaAddress: word_q <= access_i.data[2+:AddrBits];
        DmaSend: {state_q, left_q} <= {Sending, access_i.data[2+:AddrBits]};
        DmaReceive: {state_q, list_q} <= {AsksAddress, access_i.data[2+:AddrBits]};
        default: ;
      endcase
    end
    if (!rst_ni) {state_q, ack_o, send_valid_o} <= {Idle, 2'b00};
  end

endmodule
