// What the proofs share. A proof is a module whose inputs are free in every cycle. Every register
// and memory word starts with any value, so a proof assumes a reset in its first cycle.
`ifndef FORMAL_SVH
`define FORMAL_SVH

// Declares `started`, which is false in the first cycle only, and assumes `reset` there.
`define START(reset) \
  logic started = 1'b0; \
  always_ff @(posedge clk_i) started <= 1'b1; \
  always_comb assume (started || (reset));

// For a pipeline, which needs no reset: `started` is false in the first `cycles`.
`define FILL(cycles) \
  logic [cycles-1:0] filled_q = '0; \
  logic started; \
  always_ff @(posedge clk_i) filled_q <= {filled_q, 1'b1}; \
  assign started = filled_q[cycles-1];

// Declares `name`, in which name[n] is `value` as it was n cycles ago.
`define HISTORY(name, value, cycles) \
  logic [cycles:1][$bits(value)-1:0] name; \
  always_ff @(posedge clk_i) name <= {name, value};

// A variable that keeps whatever it starts with, so that the solver picks it.
`define CONSTANT(name) always_ff @(posedge clk_i) name <= name;

`define ASSUME(claim) always_comb assume (claim);
`define ASSERT(name, claim) always_comb name : assert (!started || (claim));
`define COVER(name, claim) always_comb name : cover (started && (claim));

// A claim about the inside of the design. It is proved like any other, and is there to make the
// others inductive.
`define LEMMA(name, claim) `ASSERT(name, claim)

// A signet_fifo with a table has `count` entries.
`define FIFO_HOLDS(fifo, bits, count) \
  `LEMMA(pointers, count <= 2 ** bits && !fifo.fault_o && \
      fifo.valid_o == (count != 0) && fifo.ready_o == (count != 2 ** bits) && \
      fifo.g_table.tail_q == bits'(fifo.g_table.head_q + count))

`endif
