// A register with parity. fault_o is high from the cycle in which a bit flips until the next load.
// Any state whose corruption could let a verification skip a check is kept in such a register.
//
// There is a parity bit for every six bits, so that data_i passes through only one more LUT. The
// parity is odd, or synthesis would merge it with a data bit when the other five are constant.
// The attributes keep vendors' tools from merging or recoding either register.
module signet_guarded #(
    parameter int Width = 8,
    parameter logic [Width-1:0] Cleared = '0
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             load_i,
    input  logic [Width-1:0] data_i,
    (* dont_touch = "true", syn_preserve = 1, fsm_encoding = "none" *)
    output logic [Width-1:0] data_o,
    output logic             fault_o
);

  localparam int Groups = (Width + 5) / 6;

  function automatic logic [Groups-1:0] parity_of(logic [Width-1:0] data);
    logic [6*Groups-1:0] padded = $bits(padded)'(data);
    logic [Groups-1:0] parity = '1;
    for (int i = 0; i < 6; i++) parity ^= padded[i*Groups+:Groups];
    return parity;
  endfunction

  (* dont_touch = "true", syn_preserve = 1, fsm_encoding = "none" *)
  logic [Groups-1:0] parity_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {data_o, parity_q} <= {Cleared, parity_of(Cleared)};
    else if (load_i) {data_o, parity_q} <= {data_i, parity_of(data_i)};
  end

  assign fault_o = ^{data_o, parity_q, 1'(Groups)};

endmodule
