// The types on the ports between the core and a scheme's units. signet_schemes lists those ports.
package signet_scheme_pkg;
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

  // A word that the move unit hands to one of a scheme's units, which must take it at once.
  typedef struct packed {
    logic                    from_memory;  // `word` is valid
    logic                    from_input;   // the input's beat is valid, and belongs at `addr`
    logic [WordAddrBits-1:0] addr;
    word_t                   word;
  } moved_t;

  // What a unit does to the command, the input and the hash unit. All are low while it is idle.
  typedef struct packed {
    logic reject;  // this attempt gives no result, so the program must try again
    logic refuse;  // the input is not valid, so the command must end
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
