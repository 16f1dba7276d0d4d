// The types and constants that every unit shares, and the codes on the engine's ports.
package signet_pkg;

  localparam int CoefBits = 23;
  localparam int WordBits = 64;
  localparam int Q = 8380417;  // 2^23 - 2^13 + 1
  localparam int FalconBits = 14;
  localparam int FalconQ = 12289;  // 3 * 2^12 + 1

  typedef logic [CoefBits-1:0] coef_t;  // in [0, Q)
  typedef logic [WordBits-1:0] word_t;  // eight bytes, the first in bits 7:0

  // The schemes in a build. They share the arithmetic, whose width is that of the largest modulus.
  typedef struct packed {
    bit ml_dsa;
    bit falcon;
  } schemes_t;

  localparam schemes_t MlDsaOnly = '{ml_dsa: 1, falcon: 0};

  function automatic int residue_bits(schemes_t schemes);
    logic unused_falcon = schemes.falcon;
    return schemes.ml_dsa ? CoefBits : FalconBits;
  endfunction

  // In a build with one scheme this is a constant, so synthesis removes the other scheme's logic.
  function automatic logic runs_falcon(schemes_t schemes, logic chosen);
    return schemes.falcon && (chosen || !schemes.ml_dsa);
  endfunction

  // A sampler's request that the hash unit hash the four words at `addr`. It uses SHAKE with the
  // nonce appended or, if `custom` is set, cSHAKE with the nonce as the customization string.
  typedef struct packed {
    logic        valid;
    logic        custom;
    logic        shake128;
    logic [5:0]  addr;
    logic [15:0] nonce;
  } seed_t;

  // The status that a unit reports to its instruction queue.
  typedef struct packed {
    logic ready;
    logic done;
    logic busy;
  } report_t;

  // In binary, Q - 1 is ten ones and then thirteen zeros.
  function automatic logic is_below_q(coef_t candidate);
    return candidate[22:13] != '1 || candidate[12:0] == '0;
  endfunction

  // generated: interface types
  // The engine's parameters, and what follows from them.
  typedef struct packed {
    int lanes;
    int ntt_stages;
    int mac_multipliers;
    int matrix_cores;
    int max_dsps;
    int overlap;
    bit key_gen;
    bit sign;
    bit verify;
    bit round3;
    bit falcon;
    bit kernels;
    bit key_cache;
    int max_attempts;
    bit q_tesla;
    bit in_place;
    bit folded;
    bit serial;
    int lut_slots;
    bit hashes;
    bit masked;
    bit private_keys;
    bit ml_dsa;
    bit mask_core;
    bit custom_hashes;
    bit saves_block_ram;
    bit erases;
    bit wipes_briefly;
    int slots_in_luts;
    int schedule;
    int residue_bits;
  } build_t;

  // The rate of a sponge, one-hot: bit n stands for n + 1 words.
  typedef logic [20:0] rate_t;
  localparam rate_t Shake128Rate = 1 << 20;
  localparam rate_t Shake256Rate = 1 << 16;
  localparam logic [7:0] ShakeSuffix = 8'h1f;

  // Some codes on cmd_alg_i stand for an algorithm whose private key is in two shares.
  function automatic logic is_in_shares(logic [3:0] alg);
    return alg == 7 || alg == 10 || alg == 11;
  endfunction

  function automatic logic [1:0] level_of(logic [3:0] alg);
    return alg == 7 ? 0 : alg == 10 ? 1 : alg == 11 ? 2 : alg[1:0];
  endfunction

  // The operation on cmd_op_i.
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

  // What cmd_mode_i says of the message.
  typedef enum logic [1:0] {
    ModePure,
    ModePreHash,
    ModeInternal,
    ModeExternalMu
  } mode_e;

  // How a command ended.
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
    StatusFault,
    StatusNoEntropy,
    StatusStuckEntropy
  } status_e;

  // What a command may do. With every bit low it is wiped after, and gets no key.
  typedef struct packed {
    logic public_data;  // it holds no secret, so no wipe follows its verdict
    logic loads_key;
    logic uses_loaded_key;
    logic key_is_private;  // the one that it loads or uses
    logic takes_stored_seed;  // the key port may put its seed before the input
    logic public_output;  // or else, from a stored seed, only a public key may leave
    status_e refusal;  // how it ends if a check refuses its input
  } rights_t;

  // How the shared units work during a command.
  typedef struct packed {
    logic [20:0] rate;  // of its hash, in words: see rate_t
    logic [7:0] suffix;  // the first byte of its hash's padding
    logic prefixed;  // the mode decides what is hashed before the message
    logic small_modulus;  // the arithmetic is modulo 12,289, not 8,380,417
    logic [3:0] flags;  // the program's own conditions
    logic alternate;  // the variant of the program
    logic [2:0] nonce_step;  // what a retry adds to the nonce
    logic [1:0] ring_step;  // the quarter turns of the rings at a retry
    logic [2:0] tail_bytes;  // of a last output word that is not full
    logic [7:0] operand_bits;  // if any, cmd_context_len_i is an operand in these bits alone
  } settings_t;
  // end generated

  // The values of the command ports, which the engine keeps until the next command.
  typedef struct packed {
    logic [3:0] op;
    logic [3:0] alg;
    mode_e      mode;
    logic [7:0] context_len;
  } command_t;

  typedef struct packed {
    logic       last;
    logic [3:0] bytes;
    word_t      data;
  } beat_t;

  // What a masked build's pool of entropy is told.
  typedef struct packed {
    logic        valid;
    logic [31:0] word;
    logic        draw;
    logic        forget;
  } seeding_t;

  // A wipe erases the engine. It holds every unit in reset while it writes zeros to all memories at
  // once. It then reads the memories, to overwrite the data in their output latches.
  localparam int WipeAddrBits = 10;
  typedef struct packed {
    logic                    clear;
    logic                    erase;  // the banks take `addr`; a program may ask for this alone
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

  // The vector and accumulator banks are circular buffers of 16 slots. They rotate by one vector at
  // each new signing attempt, so an attempt finds in its own slots what the last one precomputed.
  function automatic logic [3:0] in_ring(logic [3:0] slot, logic [1:0] quarter_turns);
    return {slot[3:2] + quarter_turns, slot[1:0]};
  endfunction

  function automatic int larger(int a, int b);
    return a > b ? a : b;
  endfunction

  function automatic int smaller(int a, int b);
    return a < b ? a : b;
  endfunction

endpackage
