// What passes between the shared part of the datapath and a crew: the units that only one scheme,
// or only the kernels, need. The command decides which crew serves a queue.
package signet_crew_pkg;
  import signet_pkg::*;
  import signet_isa_pkg::*;

  // The word memory's readers. A build has the first few.
  localparam int HashReader = 0, LoadReader = 1, MoveReader = 2, MaskReader = 3, MaxReaders = 4;

  typedef struct packed {
    logic  start;
    span_t span;
    logic  ready;
  } reading_t;

  typedef struct packed {
    logic  valid;
    logic  last;
    word_t data;
  } word_stream_t;

  typedef struct packed {
    logic                    valid;
    logic [WordAddrBits-1:0] addr;
    word_t                   data;
  } word_write_t;

  // What a crew does to the command, the input and the hash unit. All low while it is idle.
  typedef struct packed {
    logic refuse;
    logic takes_beat;
    logic input_short;
    logic input_long;
    logic takes_squeeze;
    logic squeezed;  // no more of this hash is needed
    logic fault;
  } acts_t;

  localparam report_t NoUnit = '{ready: 1, done: 0, busy: 0};

  // Of the units that serve one queue, all but one are idle.
  function automatic report_t either(report_t a, report_t b);
    return '{ready: a.ready && b.ready, done: a.done || b.done, busy: a.busy || b.busy};
  endfunction

endpackage
