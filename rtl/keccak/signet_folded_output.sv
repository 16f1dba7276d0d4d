// A block of a folded sponge's output. It takes the same byte of all its words at once, and gives a
// word in nine cycles, while the next permutation runs.
module signet_folded_output
  import signet_pkg::*;
#(
    parameter int Words = 17
) (
    input  logic                   clk_i,
    input  wipe_t                  wipe_i,
    input  logic                   restart_i,
    input  logic  [      4:0]      last_word_i,
    output logic                   full_o,  // or else it takes whatever is offered
    input  logic  [      2:0]      byte_i,
    input  logic  [Words-1:0][7:0] bytes_i,  // a cycle after byte_i; zero during a wipe
    input  logic                   captured_i,  // with the last of them, and byte_i at 0
    output logic                   valid_o,
    input  logic                   ready_i,
    output word_t                  word_o,
    output logic                   fault_o
);

  logic [Words-1:0][7:0] bytes;
  logic [7:0] chosen;
  logic [4:0] index_q;
  logic [2:0] addr_q;
  logic [1:0] faults;
  logic shifts, completes, empties;

  assign shifts = full_o && !valid_o;
  assign completes = shifts && addr_q == '1;
  assign empties = completes && index_q == last_word_i;
  assign fault_o = |faults;

  signet_guarded #(
      .Width($bits({index_q, full_o, valid_o}))
  ) u_progress (
      .clk_i,
      .clear_i(wipe_i.clear || restart_i),
      .load_i (1'b1),
      .data_i ({
        full_o ? index_q + 5'(completes) : 5'd0,
        captured_i || (full_o && !empties),
        completes || (valid_o && !ready_i)
      }),
      .data_o ({index_q, full_o, valid_o}),
      .fault_o(faults[0])
  );

  signet_guarded #(
      .Width($bits(addr_q))
  ) u_addr (
      .clk_i,
      .clear_i(1'b0),
      .load_i (1'b1),
      .data_i (wipe_i.clear ? wipe_i.addr[2:0] : full_o ? addr_q + 3'(shifts) : byte_i),
      .data_o (addr_q),
      .fault_o(faults[1])
  );

  // With one address for both ports, a RAM takes half the LUTs.
  signet_ram #(
      .Width     ($bits(bytes)),
      .Depth     (8),
      .Registered(0)
  ) u_ram (
      .clk_i,
      .write_i(!full_o),
      .waddr_i(addr_q),
      .wdata_i(bytes_i),
      .read_i (1'b1),
      .raddr_i(addr_q),
      .rdata_o(bytes)
  );

  signet_select #(
      .Width(8),
      .Words(Words)
  ) u_next (
      .words_i(bytes),
      .index_i(index_q[$clog2(Words)-1:0]),
      .word_o (chosen)
  );

  always_ff @(posedge clk_i) begin
    if (wipe_i.clear) word_o <= '0;
    else if (shifts) word_o <= {chosen, word_o[WordBits-1:8]};
  end

  logic unused_wipe;
  assign unused_wipe = ^wipe_i;

endmodule
