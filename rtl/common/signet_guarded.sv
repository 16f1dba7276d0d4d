// A register that notices a flipped bit: fault_o is high from the cycle of the flip until the next
// load. Whatever could steer a verification past a check is kept in one.
//
// There is a parity bit for every six bits, so that data_i passes only one more LUT. It is odd,
// or synthesis would merge it with a bit whose five companions are constant.
module signet_guarded #(
    parameter int Width = 8,
    parameter logic [Width-1:0] Cleared = '0
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             load_i,
    input  logic [Width-1:0] data_i,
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

  logic [Groups-1:0] parity_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {data_o, parity_q} <= {Cleared, parity_of(Cleared)};
    else if (load_i) {data_o, parity_q} <= {data_i, parity_of(data_i)};
  end

  assign fault_o = ^{data_o, parity_q, 1'(Groups)};

endmodule
