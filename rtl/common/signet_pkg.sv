// The types and constants that every unit shares, and the codes on the engine's ports.
package signet_pkg;

  localparam int CoefBits = 23;
  localparam int WordBits = 64;
  localparam int Q = 8380417;  // 2^23 - 2^13 + 1
  localparam int FalconBits = 14;
  localparam int FalconQ = 12289;  // 3 * 2^12 + 1

  typedef logic [CoefBits-1:0] coef_t;  // in [0, Q)
  typedef logic [WordBits-1:0] word_t;  // eight bytes, the first in bits 7:0

  // The schemes of a build. They share the arithmetic, which is as wide as the widest needs.
  typedef struct packed {
    bit ml_dsa;
    bit falcon;
  } schemes_t;

  localparam schemes_t MlDsaOnly = '{ml_dsa: 1, falcon: 0};

  function automatic int residue_bits(schemes_t schemes);
    logic unused_falcon = schemes.falcon;
    return schemes.ml_dsa ? CoefBits : FalconBits;
  endfunction

  // A constant in a build with one scheme, so that the other's logic falls away.
  function automatic logic runs_falcon(schemes_t schemes, logic chosen);
    return schemes.falcon && (chosen || !schemes.ml_dsa);
  endfunction

  // The engine's parameters, as its datapath needs them.
  typedef struct packed {
    schemes_t schemes;
    bit       kernels;
    bit       qtesla;
    bit       private_keys;     // generates keys or signs
    bit       signs;
    bit       verifies;         // ML-DSA
    bit       mask_core;        // masks have a hash unit of their own
    bit       saves_block_ram;
    int       lanes;
    int       ntt_stages;
    int       mac_multipliers;
    int       matrix_cores;
    int       dsps;
  } build_t;

  // A sampler's own request to the hash unit, on the four words at `addr`: SHAKE with the nonce
  // after them, or with `custom`, cSHAKE with the nonce as its customization string.
  typedef struct packed {
    logic        valid;
    logic        custom;
    logic        shake128;
    logic [5:0]  addr;
    logic [15:0] nonce;
  } seed_t;

  // What a unit tells its queue.
  typedef struct packed {
    logic ready;
    logic done;
    logic busy;
  } report_t;

  // Q - 1 is ten ones and then thirteen zeros.
  function automatic logic is_below_q(coef_t candidate);
    return candidate[22:13] != '1 || candidate[12:0] == '0;
  endfunction

  typedef enum logic [3:0] {
    OpKeyGen,
    OpSign,
    OpSignFromSeed,
    OpVerify,
    OpCheckKey,
    OpLoadPrivateKey,
    OpSignLoaded,
    OpLoadPublicKey,
    OpVerifyLoaded,
    OpShake128,
    OpShake256,
    OpExpandA,
    OpAdd,
    OpNtt,
    OpInverseNtt,
    OpPointwise
  } op_e;

  function automatic logic is_kernel(logic [3:0] op);
    return op >= OpShake128;
  endfunction

  typedef enum logic [1:0] {
    ModePure,
    ModePreHash,
    ModeInternal,
    ModeExternalMu
  } mode_e;

  typedef enum logic [3:0] {
    StatusNone,
    StatusOk,
    StatusInvalid,
    StatusBadCommand,
    StatusBadKey,
    StatusInputShort,
    StatusInputLong,
    StatusAttemptLimit,
    StatusAborted,
    StatusZeroized,
    StatusNoKey,
    StatusBadOperand,
    StatusFault
  } status_e;

  typedef struct packed {
    logic       last;
    logic [3:0] bytes;
    word_t      data;
  } beat_t;

  // A wipe holds every unit in reset. Meanwhile it writes zeros to all memories at once, then
  // reads them, to replace what their output latches hold.
  localparam int WipeAddrBits = 10;
  typedef struct packed {
    logic                    clear;
    logic                    write;
    logic                    read;
    logic                    keep_key;  // spare the memories that hold a loaded key
    logic [WipeAddrBits-1:0] addr;
  } wipe_t;

  // The wipe of a memory that holds part of a loaded key.
  function automatic wipe_t sparing_key(wipe_t wipe);
    wipe_t result = wipe;
    result.write = wipe.write && !wipe.keep_key;
    return result;
  endfunction

  // The parameter sets of FIPS 204, Table 1.
  typedef enum logic [1:0] {
    Level44,
    Level65,
    Level87
  } level_e;

  localparam int Gamma2Narrow = (Q - 1) / 88;
  localparam int Gamma2Wide = (Q - 1) / 32;

  // A choice among constants. Do arithmetic in the arguments, where it costs no logic.
  function automatic int by_level(level_e level, int at44, int at65, int at87);
    return level == Level44 ? at44 : level == Level65 ? at65 : at87;
  endfunction

  function automatic int rows(level_e level);  // k
    return by_level(level, 4, 6, 8);
  endfunction

  function automatic int columns(level_e level);  // l
    return by_level(level, 4, 5, 7);
  endfunction

  function automatic int eta(level_e level);
    return by_level(level, 2, 4, 2);
  endfunction

  function automatic int tau(level_e level);
    return by_level(level, 39, 49, 60);
  endfunction

  function automatic int beta(level_e level);
    return by_level(level, 78, 196, 120);
  endfunction

  function automatic int gamma1(level_e level);
    return by_level(level, 2 ** 17, 2 ** 19, 2 ** 19);
  endfunction

  function automatic int gamma2(level_e level);
    return by_level(level, Gamma2Narrow, Gamma2Wide, Gamma2Wide);
  endfunction

  function automatic int omega(level_e level);
    return by_level(level, 80, 55, 75);
  endfunction

  function automatic int hint_bytes(level_e level);  // omega + k
    return by_level(level, 84, 61, 83);
  endfunction

  // The vector and accumulator banks are rings of 16 slots. They turn by one vector on every new
  // attempt, so that what one attempt prepares for the next, that one finds in its own slots.
  function automatic logic [3:0] in_ring(logic [3:0] slot, logic [1:0] quarter_turns);
    return {slot[3:2] + quarter_turns, slot[1:0]};
  endfunction

  function automatic int larger(int a, int b);
    return a > b ? a : b;
  endfunction

  function automatic int smaller(int a, int b);
    return a < b ? a : b;
  endfunction

  // Bits of the field that encodes a coefficient of s1 or s2, of y or z, and of w1.
  function automatic int secret_bits(level_e level);
    return by_level(level, 3, 4, 3);
  endfunction

  function automatic int mask_bits(level_e level);
    return by_level(level, 18, 20, 20);
  endfunction

  function automatic int high_bits(level_e level);
    return by_level(level, 6, 4, 4);
  endfunction

  localparam int T1Bits = 10;
  localparam int T0Bits = 13;
  localparam int FieldBits = 20;  // the widest of them all
  localparam int SmallBits = 6;  // holds a coefficient of w1, or the field of one of s1 or s2

  typedef logic [FieldBits-1:0] field_t;
  typedef logic [SmallBits-1:0] small_t;

endpackage
