// The types, latencies and instructions of the masked units. docs/masking.md explains them.
//
// A shared value is an array of two. Share 0 lives on side 0 of the design and share 1 on side 1,
// and a value changes sides only through signet_crossing.
package signet_masking_pkg;
  import signet_pkg::*;
  import signet_isa_pkg::*;
  import signet_mldsa_pkg::*;

  // The banks have two lanes.
  typedef coef_t [1:0] pair_t;
  typedef logic [SlotBits+6:0] slot_addr_t;
  typedef logic [3+6:0] row_addr_t;

  // To whom the output of a signet_crossing belongs. Side s has the number s.
  localparam int Opened = 2;  // it is public from here on
  localparam int Mask = 3;  // random bits that one gadget has claimed
  localparam int Generated = 4;  // random bits that no gadget has claimed yet

  localparam int DifferenceCycles = 2;
  localparam int BitCycles = 2 * DifferenceCycles + 1;
  localparam int ScaleCycles = 5;

  function automatic int adder_cycles(int bits);
    return bits + 1;
  endfunction

  function automatic int convert_cycles(int bits);
    return adder_cycles(bits) + BitCycles + DifferenceCycles;
  endfunction

  function automatic int round_cycles(int bits);
    return DifferenceCycles + adder_cycles(bits) + BitCycles + DifferenceCycles + 3;
  endfunction

  localparam int BoundedCycles = adder_cycles(4) + adder_cycles(3);

  // The masked Keccak computes chi on so many bits of each lane in a cycle.
  localparam int ChiSlices = 16;

  typedef struct packed {
    logic [25*ChiSlices-1:0] chi;
    word_t                   refresh;
  } words_random_t;

  typedef struct packed {
    logic [2*(3*4+3)-1:0]   bounded;
    logic [3*FieldBits-1:0] convert;
    coef_t [1:0]            candidates;
  } load_random_t;

  typedef struct packed {
    logic [4*CoefBits-1:0] wraps;
    logic [23:0]           fraction;
  } store_random_t;

  // Every bit has one user, and is new in every cycle.
  typedef struct packed {
    words_random_t words;
    load_random_t  load;
    store_random_t store;
  } random_t;

  // generated: masked instructions
  localparam int SeedBits = 128;
  localparam int ShareWords = 512;
  localparam int SampleWords = 68;
  localparam int SampleAddr = 376;
  localparam int OnesSlot = 32;
  localparam int StoreTag = 3;

  // Where shared words come from and go to. A hash ends with its padding, or a nonce and that.
  typedef enum logic [3:0] {
    CarryReceive,
    CarryReceiveSecond,
    CarryAbsorb,
    CarryAbsorbPublic,
    CarryEnd,
    CarryNonce,
    CarryRetryNonce,
    CarrySqueeze,
    CarrySend,
    CarrySendSecond,
    CarryOpen
  } carry_e;

  // What the masked load unit makes: y, s1 or s2 from a key, their negative, or a new one.
  typedef enum logic [1:0] {
    SecretMask,
    SecretKey,
    SecretMinusKey,
    SecretSample
  } secret_e;

  // What the masked store unit opens: w1, or whether the low part or z is within its bound.
  typedef enum logic [1:0] {
    RoundingHigh,
    RoundingCheckLow,
    RoundingCheckZ
  } rounding_e;

  // Move words from or to `addr` of the share memories. The value is their number, or a nonce.
  typedef struct packed {
    carry_e kind;
    logic [8:0] addr;
    logic [10:0] value;
  } masked_move_t;

  // Decode the words at `addr` into a slot of the plain banks, or sample `buffer` into both.
  typedef struct packed {
    secret_e format;
    logic [3:0] target;
    logic [8:0] addr;
    logic buffer;
  } masked_load_t;

  // Round or check a slot of the result banks, with `row` of w1. A new row goes to `addr`.
  typedef struct packed {
    rounding_e format;
    logic [3:0] source;
    logic [2:0] row;
    logic [9:0] addr;
  } masked_store_t;
  // end generated

endpackage
