/* The peripheral's driver, on any bus: C99, no allocation, no C library. docs/driver.md is its
 * manual. Keys, signatures and messages are the standards' byte strings, at any alignment.
 *
 * Every result must be checked. When a function fails, its outputs are untouched or zero, and no
 * command is left running. A device serves one caller at a time. */
#ifndef SIGNET_H
#define SIGNET_H

#include <stddef.h>
#include <stdint.h>

#include "signet_regs.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define SIGNET_CHECKED __attribute__((warn_unused_result))
#else
#define SIGNET_CHECKED
#endif

/* From -2 to -15, a result is minus the engine's status code. */
typedef enum {
  SIGNET_OK = 0,
  /* generated: results */
  SIGNET_ERR_INVALID = -2, /* The signature is not valid. */
  SIGNET_ERR_UNSUPPORTED = -3, /* This build has no such operation, algorithm or mode. */
  SIGNET_ERR_BAD_KEY = -4, /* The private key is malformed, or a key check found that its parts disagree. */
  SIGNET_ERR_INPUT_SHORT = -5, /* The input ended early, or the message is shorter than its context. */
  SIGNET_ERR_INPUT_LONG = -6, /* The input went on past its end, or a beat had an illegal count of bytes. */
  SIGNET_ERR_ATTEMPT_LIMIT = -7, /* As many attempts as MaxAttempts allows were rejected. */
  SIGNET_ERR_ABORTED = -8, /* An abort ended the command. */
  SIGNET_ERR_ZEROIZED = -9, /* A zeroize ended the command. */
  SIGNET_ERR_NO_KEY = -10, /* No key of this kind and algorithm is loaded or stored. */
  SIGNET_ERR_BAD_OPERAND = -11, /* A kernel's coefficient or length is out of range. */
  SIGNET_ERR_FAULT = -12, /* A guarded register changed by itself, so there is no result. */
  SIGNET_ERR_NO_ENTROPY = -13, /* A masked build has had no fresh entropy since its last use of a private key. */
  SIGNET_ERR_STUCK_ENTROPY = -14, /* A masked build has no fresh entropy, because its source repeats itself. */
  /* end generated */
  SIGNET_ERR_ARGUMENT = -16,  /* a null pointer, or a context that is too long or has no place */
  SIGNET_ERR_ORDER = -17,     /* the call does not follow from the one before */
  SIGNET_ERR_TIMEOUT = -18,   /* the peripheral made no progress in the time allowed */
  SIGNET_ERR_NO_DEVICE = -19, /* the identity register is not a Signet's of this version */
  SIGNET_ERR_BUS = -20,       /* the peripheral refused an access: see the ERROR register */
  SIGNET_ERR_OUTPUT = -21,    /* the output is not as long as the caller expected */
  SIGNET_ERR_BUSY = -22,      /* a command that this signet_t did not start is running */
  SIGNET_ERR_RANDOM = -23,    /* `entropy` failed, or randombytes: see signet_nist.h */
  SIGNET_ERR_CHECK = -24,     /* a second command or a known answer contradicted the engine */
  /* These are signet_boot's. */
  SIGNET_ERR_IMAGE = -25,       /* the image is damaged, cut off, or not for this RAM */
  SIGNET_ERR_FLASH = -26,       /* the slot's function could not read */
  SIGNET_ERR_UNKNOWN_KEY = -27, /* its key is none of the roots */
  SIGNET_ERR_REVOKED = -28,     /* its key is a revoked root */
  SIGNET_ERR_ROLLBACK = -29     /* its security counter is too low */
} signet_result_t;

/* qTESLA's codes are for signet_start alone. Its designers withdrew these sets, so they are for
 * research and comparison only. */
typedef enum {
  /* generated: algorithm codes */
  SIGNET_ML_DSA_44 = 0,
  SIGNET_ML_DSA_65 = 1,
  SIGNET_ML_DSA_87 = 2,
  SIGNET_DILITHIUM2 = 4,
  SIGNET_DILITHIUM3 = 5,
  SIGNET_DILITHIUM5 = 6,
  SIGNET_FALCON_512 = 8,
  SIGNET_FALCON_1024 = 9,
  SIGNET_QTESLA_I = 12,
  SIGNET_QTESLA_II = 13,
  SIGNET_QTESLA_III = 14,
  SIGNET_QTESLA_V = 15
  /* end generated */
} signet_alg_t;

/* generated: lengths */
#define SIGNET_SEED_BYTES 32
#define SIGNET_SHARED_SEED_BYTES 96
#define SIGNET_RND_BYTES 32
#define SIGNET_RHO_BYTES 32
#define SIGNET_MU_BYTES 64
#define SIGNET_MAX_CONTEXT_BYTES 255
#define SIGNET_MAX_PUBLIC_KEY_BYTES 2592
#define SIGNET_MAX_PRIVATE_KEY_BYTES 4896
#define SIGNET_MAX_SIGNATURE_BYTES 4627
/* end generated */

/* Each is 0 for qTESLA or an unknown algorithm. Falcon has only the first: its signatures vary in
 * length. */
size_t signet_public_key_bytes(signet_alg_t alg);
size_t signet_private_key_bytes(signet_alg_t alg);
size_t signet_signature_bytes(signet_alg_t alg);

/* ---- The device ---- */

/* Sleeps until signet_irq has been called since the last return, then returns 0. Anything else is a
 * time-out. */
typedef int (*signet_wait_t)(void *user);

/* Fills the words with fresh random bits, and returns 0. Anything else is a failure. */
#define SIGNET_ENTROPY_WORDS 4
typedef int (*signet_entropy_t)(void *user, uint32_t words[SIGNET_ENTROPY_WORDS]);

/* A part of a buffer. A len of 0 ends a list. */
typedef struct {
  uint8_t *bytes;
  size_t len;
} signet_piece_t;

/* A DMA controller on the streams. It then moves all but the shortest inputs, and the outputs of
 * signet_keygen and signet_sign. send or receive may be null. Caches are for these to maintain.
 * Define SIGNET_NO_DMA to leave this code out of the driver. */
typedef struct {
  /* Starts to send one packet on s_axis. Its address and its length are multiples of eight. */
  void (*send)(void *user, const uint8_t *bytes, size_t len);
  /* Starts to receive one packet from m_axis into the pieces, in order. Their addresses are
   * multiples of four, and their lengths, but for the last one's, are multiples of eight. */
  void (*receive)(void *user, const signet_piece_t *pieces);
  /* With SIGNET_OK, waits until the received packet is in memory. With an error, which may also
   * follow a send, stops the controller and drops what is left of its packet. */
  void (*end)(void *user, signet_result_t result);
} signet_dma_t;

typedef struct {
  uintptr_t base;
  uint32_t capabilities; /* the CAPABILITY register */
  /* The caller may set these three after signet_init. */
  uint32_t max_polls; /* reads of STATUS in one wait before a time-out */
  signet_wait_t wait; /* null to poll */
  void *user;
  /* The driver's own. */
  uint32_t command, running, written, room, available;
  /* The caller may set these too. Their functions get `user`. */
  const signet_dma_t *dma;
  signet_entropy_t entropy; /* for a masked build whose entropy port has no source */
} signet_t;

/* Checks the identity, and aborts any command that an earlier program left running. */
SIGNET_CHECKED signet_result_t signet_init(signet_t *dev, uintptr_t base);
/* Call it from the interrupt handler. It lowers the interrupt line, and touches nothing else. */
void signet_irq(const signet_t *dev);
/* Ends the running command, if any. */
void signet_abort(signet_t *dev);
/* Also wipes the engine, a loaded key and the key port's seed. */
void signet_zeroize(signet_t *dev);
/* Checks each operation that the build has against a known answer. A wrong one is SIGNET_ERR_CHECK.
 * With SIGNET_NO_FALCON_TEST defined, it leaves out Falcon and 1.5 KB of constants. */
SIGNET_CHECKED signet_result_t signet_self_test(signet_t *dev);
/* Of the last command. */
uint64_t signet_cycles(const signet_t *dev);
uint32_t signet_attempts(const signet_t *dev);

/* ---- Keys and signatures ---- */

typedef enum {
  SIGNET_KEY_BYTES,  /* a public key, an expanded private key, or a seed of 32 bytes */
  SIGNET_KEY_LOADED, /* the one that signet_load_private_key or signet_load_public_key left */
  SIGNET_KEY_STORED  /* the seed in the key port */
} signet_key_source_t;

typedef struct {
  signet_alg_t alg;
  signet_key_source_t source;
  const uint8_t *bytes; /* SIGNET_KEY_BYTES only */
  size_t len;
} signet_key_t;

/* What the message is. Dilithium has no PREHASH and no context. */
typedef enum {
  SIGNET_MODE_PURE,
  SIGNET_MODE_PREHASH,  /* the hash function's OID in DER, then the digest */
  SIGNET_MODE_INTERNAL, /* M' of FIPS 204 */
  SIGNET_MODE_MU        /* mu, 64 bytes */
} signet_mode_t;

typedef enum {
  SIGNET_FALCON_ANY,
  SIGNET_FALCON_COMPRESSED,
  SIGNET_FALCON_PADDED,
  SIGNET_FALCON_CONSTANT_TIME
} signet_falcon_format_t;

/* Null stands for all zeros: the pure mode, no context, any format. */
typedef struct {
  signet_mode_t mode;
  const uint8_t *context;
  size_t context_len;
  signet_falcon_format_t falcon_format;
} signet_options_t;

/* sk may be null, to keep only the seed as the private key. */
SIGNET_CHECKED signet_result_t signet_keygen(signet_t *dev, signet_alg_t alg, uint8_t *pk,
                                             uint8_t *sk, const uint8_t seed[SIGNET_SEED_BYTES]);
/* The public key of a seed, of the stored seed, or of an expanded key, which is checked too. */
SIGNET_CHECKED signet_result_t signet_public_key(signet_t *dev, const signet_key_t *sk,
                                                 uint8_t *pk);
SIGNET_CHECKED signet_result_t signet_load_private_key(signet_t *dev, const signet_key_t *sk);
SIGNET_CHECKED signet_result_t signet_load_public_key(signet_t *dev, const signet_key_t *pk);

/* rnd is 32 bytes from an approved generator, or null to sign deterministically. */
SIGNET_CHECKED signet_result_t signet_sign(signet_t *dev, const signet_key_t *sk,
                                           const signet_options_t *options, const uint8_t *rnd,
                                           const uint8_t *msg, size_t msg_len, uint8_t *sig);
/* Only SIGNET_OK means valid. A key or signature of the wrong length is SIGNET_ERR_INVALID. */
SIGNET_CHECKED signet_result_t signet_verify(signet_t *dev, const signet_key_t *pk,
                                             const signet_options_t *options, const uint8_t *sig,
                                             size_t sig_len, const uint8_t *msg, size_t msg_len);

/* The same with the message in pieces: begin, signet_write for each piece, end. */
SIGNET_CHECKED signet_result_t signet_sign_begin(signet_t *dev, const signet_key_t *sk,
                                                 const signet_options_t *options,
                                                 const uint8_t *rnd);
SIGNET_CHECKED signet_result_t signet_sign_end(signet_t *dev, uint8_t *sig);
SIGNET_CHECKED signet_result_t signet_verify_begin(signet_t *dev, const signet_key_t *pk,
                                                   const signet_options_t *options,
                                                   const uint8_t *sig, size_t sig_len);
SIGNET_CHECKED signet_result_t signet_verify_end(signet_t *dev);

/* ---- The same, checked by a second command ---- */

/* Signs, then verifies under pk. Neither key may be a loaded one. */
SIGNET_CHECKED signet_result_t signet_sign_verified(signet_t *dev, const signet_key_t *sk,
                                                    const signet_key_t *pk,
                                                    const signet_options_t *options,
                                                    const uint8_t *rnd, const uint8_t *msg,
                                                    size_t msg_len, uint8_t *sig);
/* FIPS 140-3's test of a new pair. scratch has room for a signature, and is left without one. */
SIGNET_CHECKED signet_result_t signet_pairwise_test(signet_t *dev, const signet_key_t *sk,
                                                    const signet_key_t *pk, uint8_t *scratch);
/* signet_keygen, then signet_pairwise_test. */
SIGNET_CHECKED signet_result_t signet_keygen_tested(signet_t *dev, signet_alg_t alg, uint8_t *pk,
                                                    uint8_t *sk,
                                                    const uint8_t seed[SIGNET_SEED_BYTES],
                                                    uint8_t *scratch);
/* After a valid verdict, wipes the engine and verifies again. The key port keeps its seed. */
SIGNET_CHECKED signet_result_t signet_verify_twice(signet_t *dev, const signet_key_t *pk,
                                                   const signet_options_t *options,
                                                   const uint8_t *sig, size_t sig_len,
                                                   const uint8_t *msg, size_t msg_len);

/* ---- With the private key in two shares, on a masked build: see docs/masking.md ---- */

/* 0 for any algorithm but ML-DSA. */
size_t signet_shared_key_bytes(signet_alg_t alg);
/* sk may be null. If the seed is null too, it is the key port's. */
SIGNET_CHECKED signet_result_t signet_keygen_in_shares(signet_t *dev, signet_alg_t alg, uint8_t *pk,
                                                       uint8_t *sk,
                                                       const uint8_t seed[SIGNET_SHARED_SEED_BYTES]);
/* sk is a seed in shares, a key in shares, or stored. rnd may not be null: masks need hedging. */
SIGNET_CHECKED signet_result_t signet_sign_in_shares(signet_t *dev, const signet_key_t *sk,
                                                     const signet_options_t *options,
                                                     const uint8_t *rnd, const uint8_t *msg,
                                                     size_t msg_len, uint8_t *sig);

/* ---- Kernels ---- */

#define SIGNET_Q 8380417u
#define SIGNET_N 256

/* Coefficients are in [0, q). A result may be the same object as an operand. */
typedef struct {
  uint32_t coeffs[SIGNET_N];
} signet_poly_t;

typedef enum {
  SIGNET_SHAKE128 = SIGNET_OP_SHAKE128,
  SIGNET_SHAKE256 = SIGNET_OP_SHAKE256
} signet_xof_t;

SIGNET_CHECKED signet_result_t signet_shake(signet_t *dev, signet_xof_t xof, uint8_t *out,
                                            size_t out_len, const uint8_t *in, size_t in_len);
/* Then signet_write, signet_end_input, signet_read of out_len bytes in all, and signet_finish. */
SIGNET_CHECKED signet_result_t signet_shake_begin(signet_t *dev, signet_xof_t xof, size_t out_len);

typedef enum { SIGNET_SHA3_256, SIGNET_SHA3_384, SIGNET_SHA3_512 } signet_hash_t;

#define SIGNET_HASH_BYTES(hash) (32 + 16 * (size_t)(hash))

SIGNET_CHECKED signet_result_t signet_hash(signet_t *dev, signet_hash_t hash, uint8_t *digest,
                                           const uint8_t *in, size_t in_len);
/* The same with the message in pieces: begin, signet_write for each piece, end. */
SIGNET_CHECKED signet_result_t signet_hash_begin(signet_t *dev, signet_hash_t hash);
SIGNET_CHECKED signet_result_t signet_hash_end(signet_t *dev, uint8_t *digest);

SIGNET_CHECKED signet_result_t signet_expand_a(signet_t *dev, signet_poly_t *entry,
                                               const uint8_t rho[SIGNET_RHO_BYTES], unsigned row,
                                               unsigned column);
/* Vectors of k polynomials: 4, 6 or 8 for ML-DSA-44, -65 or -87. */
SIGNET_CHECKED signet_result_t signet_add(signet_t *dev, signet_alg_t alg, signet_poly_t *sum,
                                          const signet_poly_t *a, const signet_poly_t *b);
SIGNET_CHECKED signet_result_t signet_ntt(signet_t *dev, signet_poly_t *out,
                                          const signet_poly_t *in);
SIGNET_CHECKED signet_result_t signet_inverse_ntt(signet_t *dev, signet_poly_t *out,
                                                  const signet_poly_t *in);
SIGNET_CHECKED signet_result_t signet_pointwise(signet_t *dev, signet_poly_t *product,
                                                const signet_poly_t *a, const signet_poly_t *b);

/* ---- Packets, as docs/ports.md lays them out ---- */

/* A value of the COMMAND register. For whole packets by DMA, add SIGNET_COMMAND_STREAM_IN, or
 * _STREAM_OUT and _ALWAYS_PACKET. */
#define SIGNET_COMMAND_OF(op, alg, mode, context_len)                                      \
  ((uint32_t)(op) << SIGNET_COMMAND_OP_SHIFT | (uint32_t)(alg) << SIGNET_COMMAND_ALG_SHIFT | \
   (uint32_t)(mode) << SIGNET_COMMAND_MODE_SHIFT |                                         \
   (uint32_t)(context_len) << SIGNET_COMMAND_CONTEXT_LEN_SHIFT)

SIGNET_CHECKED signet_result_t signet_start(signet_t *dev, uint32_t command);
SIGNET_CHECKED signet_result_t signet_write(signet_t *dev, const uint8_t *bytes, size_t len);
/* Adds the next packet on s_axis to the input, in the place of signet_write: start your DMA before
 * or after this call. Whatever is called next waits for that packet's end. */
SIGNET_CHECKED signet_result_t signet_append_stream(signet_t *dev);
/* Writes filler up to a whole beat. */
SIGNET_CHECKED signet_result_t signet_pad(signet_t *dev);
SIGNET_CHECKED signet_result_t signet_end_input(signet_t *dev);
/* Reads exactly len bytes, or skips them if bytes is null. A command that failed gives its error. */
SIGNET_CHECKED signet_result_t signet_read(signet_t *dev, uint8_t *bytes, size_t len);
/* Waits for output, and sets *len to the bytes that can be read at once: 0 when no more will come. */
SIGNET_CHECKED signet_result_t signet_available(signet_t *dev, size_t *len);
/* Waits for the command's end, and returns its result. All output must have been read. */
SIGNET_CHECKED signet_result_t signet_finish(signet_t *dev);

#ifdef __cplusplus
}
#endif

#endif
