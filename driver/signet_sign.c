/* Key generation, signing and verification: the standards' byte strings, in the engine's order. */
#include "signet_internal.h"

typedef struct {
  uint16_t public_key, private_key, signature;
} sizes_t;

/* generated: key pairs */
static const signet_segment_t key_pair_0[] = {
    {32, 0, 0},
    {32, -1, 32},
    {768, -1, 128},
    {320, 32, -1},
    {416, -1, 896},
    {320, 352, -1},
    {416, -1, 1312},
    {320, 672, -1},
    {416, -1, 1728},
    {320, 992, -1},
    {416, -1, 2144},
    {64, -1, 64},
    {0, 0, 0},
};
static const signet_segment_t key_pair_1[] = {
    {32, 0, 0},
    {32, -1, 32},
    {1408, -1, 128},
    {320, 32, -1},
    {416, -1, 1536},
    {320, 352, -1},
    {416, -1, 1952},
    {320, 672, -1},
    {416, -1, 2368},
    {320, 992, -1},
    {416, -1, 2784},
    {320, 1312, -1},
    {416, -1, 3200},
    {320, 1632, -1},
    {416, -1, 3616},
    {64, -1, 64},
    {0, 0, 0},
};
static const signet_segment_t key_pair_2[] = {
    {32, 0, 0},
    {32, -1, 32},
    {1440, -1, 128},
    {320, 32, -1},
    {416, -1, 1568},
    {320, 352, -1},
    {416, -1, 1984},
    {320, 672, -1},
    {416, -1, 2400},
    {320, 992, -1},
    {416, -1, 2816},
    {320, 1312, -1},
    {416, -1, 3232},
    {320, 1632, -1},
    {416, -1, 3648},
    {320, 1952, -1},
    {416, -1, 4064},
    {320, 2272, -1},
    {416, -1, 4480},
    {64, -1, 64},
    {0, 0, 0},
};
static const signet_segment_t key_pair_4[] = {
    {32, 0, 0},
    {32, -1, 32},
    {768, -1, 96},
    {320, 32, -1},
    {416, -1, 864},
    {320, 352, -1},
    {416, -1, 1280},
    {320, 672, -1},
    {416, -1, 1696},
    {320, 992, -1},
    {416, -1, 2112},
    {32, -1, 64},
    {0, 0, 0},
};
static const signet_segment_t key_pair_5[] = {
    {32, 0, 0},
    {32, -1, 32},
    {1408, -1, 96},
    {320, 32, -1},
    {416, -1, 1504},
    {320, 352, -1},
    {416, -1, 1920},
    {320, 672, -1},
    {416, -1, 2336},
    {320, 992, -1},
    {416, -1, 2752},
    {320, 1312, -1},
    {416, -1, 3168},
    {320, 1632, -1},
    {416, -1, 3584},
    {32, -1, 64},
    {0, 0, 0},
};
static const signet_segment_t key_pair_6[] = {
    {32, 0, 0},
    {32, -1, 32},
    {1440, -1, 96},
    {320, 32, -1},
    {416, -1, 1536},
    {320, 352, -1},
    {416, -1, 1952},
    {320, 672, -1},
    {416, -1, 2368},
    {320, 992, -1},
    {416, -1, 2784},
    {320, 1312, -1},
    {416, -1, 3200},
    {320, 1632, -1},
    {416, -1, 3616},
    {320, 1952, -1},
    {416, -1, 4032},
    {320, 2272, -1},
    {416, -1, 4448},
    {32, -1, 64},
    {0, 0, 0},
};
static const signet_segment_t *const key_pairs[] = {
    key_pair_0,
    key_pair_1,
    key_pair_2,
    NULL,
    key_pair_4,
    key_pair_5,
    key_pair_6,
};
/* end generated */

const signet_segment_t *signet_key_pair_layout(signet_alg_t alg) { return key_pairs[alg]; }

static const sizes_t *sizes_of(signet_alg_t alg) {
  static const sizes_t none = {0, 0, 0}, sizes[] = {
      /* generated: sizes */
      {1312, 2560, 2420},
      {1952, 4032, 3309},
      {2592, 4896, 4627},
      {0, 0, 0},
      {1312, 2528, 2420},
      {1952, 4000, 3293},
      {2592, 4864, 4595},
      {0, 0, 0},
      {897, 0, 0},
      {1793, 0, 0},
      /* end generated */
  };
  return (unsigned)alg < sizeof sizes / sizeof *sizes ? &sizes[alg] : &none;
}

size_t signet_public_key_bytes(signet_alg_t alg) { return sizes_of(alg)->public_key; }

size_t signet_private_key_bytes(signet_alg_t alg) { return sizes_of(alg)->private_key; }

size_t signet_signature_bytes(signet_alg_t alg) { return sizes_of(alg)->signature; }

static int is_falcon(signet_alg_t alg) {
  return alg == SIGNET_FALCON_512 || alg == SIGNET_FALCON_1024;
}

static int is_dilithium(signet_alg_t alg) {
  return alg >= SIGNET_DILITHIUM2 && alg <= SIGNET_DILITHIUM5;
}

static const signet_options_t *or_defaults(const signet_options_t *options) {
  static const signet_options_t defaults = {SIGNET_MODE_PURE, NULL, 0, SIGNET_FALCON_ANY};
  return options ? options : &defaults;
}

/* Whether a call may begin with this key. A refusal ends a command that was left open, so that its
 * end cannot be taken for this call's. */
static signet_result_t check_key(signet_t *dev, const signet_key_t *key) {
  if (dev->running) return signet_fail(dev, SIGNET_ERR_ORDER);
  if (!key || (unsigned)key->source > SIGNET_KEY_STORED) return SIGNET_ERR_ARGUMENT;
  if (key->source == SIGNET_KEY_BYTES && !key->bytes && key->len) return SIGNET_ERR_ARGUMENT;
  return sizes_of(key->alg)->public_key ? SIGNET_OK : SIGNET_ERR_UNSUPPORTED;
}

static signet_result_t check_private_key(signet_t *dev, const signet_key_t *sk) {
  SIGNET_TRY(check_key(dev, sk));
  if (is_falcon(sk->alg)) return SIGNET_ERR_UNSUPPORTED;
  if (sk->source != SIGNET_KEY_BYTES || sk->len == SIGNET_SEED_BYTES) return SIGNET_OK;
  return sk->len == sizes_of(sk->alg)->private_key ? SIGNET_OK : SIGNET_ERR_BAD_KEY;
}

signet_result_t signet_describe_message(signet_alg_t alg, const signet_options_t *given,
                                        uint32_t *command) {
  const signet_options_t *const options = or_defaults(given);
  signet_mode_t mode = options->mode;
  const int has_context = alg <= SIGNET_ML_DSA_87 && mode <= SIGNET_MODE_PREHASH;
  if ((unsigned)mode > SIGNET_MODE_MU || (!options->context && options->context_len) ||
      options->context_len > (has_context ? SIGNET_MAX_CONTEXT_BYTES : 0))
    return SIGNET_ERR_ARGUMENT;
  /* Dilithium puts nothing before the message, and neither does the internal mode. */
  if (is_dilithium(alg) && mode == SIGNET_MODE_PURE) mode = SIGNET_MODE_INTERNAL;
  *command = SIGNET_COMMAND_OF(0, alg, mode, options->context_len);
  return SIGNET_OK;
}

/* `command` is the operation, and any flags. */
static signet_result_t send_key(signet_t *dev, uint32_t command, const signet_key_t *key) {
  SIGNET_TRY(signet_start(dev, command | SIGNET_COMMAND_OF(0, key->alg, 0, 0)));
  SIGNET_TRY(signet_write(dev, key->bytes, key->len));
  return signet_end_input(dev);
}

static signet_result_t read_to_end(signet_t *dev, uint8_t *output, size_t len) {
  SIGNET_TRY(signet_read(dev, output, len));
  return signet_finish(dev);
}

/* The command's flag for output by DMA, if there is one that can reach this buffer. */
static uint32_t by_dma(const signet_t *dev, const uint8_t *output) {
  const int reaches = SIGNET_DMA_CAN(dev, receive) && output && (uintptr_t)output % 4 == 0;
  return reaches ? SIGNET_COMMAND_STREAM_OUT : 0;
}

static signet_result_t receive(signet_t *dev, const signet_piece_t *pieces) {
  signet_result_t result;
  dev->dma->receive(dev->user, pieces);
  result = signet_finish(dev);
  dev->dma->end(dev->user, result);
  return result;
}

static signet_result_t receive_key_pair(signet_t *dev, const signet_segment_t *part, uint8_t *pk,
                                        uint8_t *sk) {
  signet_piece_t pieces[sizeof key_pair_2 / sizeof *key_pair_2], *piece = pieces;
  int i;
  for (; part->size; part++, piece++) {
    piece->bytes = part->pk >= 0 ? pk + part->pk : sk + part->sk;
    piece->len = (size_t)part->size;
  }
  piece->bytes = NULL;
  piece->len = 0;
  SIGNET_TRY(receive(dev, pieces));
  for (i = 0; i < SIGNET_RHO_BYTES; i++) sk[i] = pk[i];
  return SIGNET_OK;
}

signet_result_t signet_read_key_part(signet_t *dev, const signet_segment_t *part, uint8_t *pk,
                                     uint8_t *sk) {
  uint8_t *const in_sk = sk && part->sk >= 0 ? sk + part->sk : NULL;
  int i;
  SIGNET_TRY(signet_read(dev, part->pk >= 0 ? pk + part->pk : in_sk, (size_t)part->size));
  for (i = 0; part->pk >= 0 && in_sk && i < part->size; i++) in_sk[i] = pk[part->pk + i];
  return SIGNET_OK;
}

static signet_result_t read_key_pair(signet_t *dev, const signet_segment_t *part, uint8_t *pk,
                                     uint8_t *sk) {
  for (; part->size; part++) SIGNET_TRY(signet_read_key_part(dev, part, pk, sk));
  return signet_finish(dev);
}

signet_result_t signet_keygen(signet_t *dev, signet_alg_t alg, uint8_t *pk, uint8_t *sk,
                              const uint8_t seed[SIGNET_SEED_BYTES]) {
  const sizes_t *sizes = sizes_of(alg);
  signet_key_t key = {SIGNET_ML_DSA_44, SIGNET_KEY_BYTES, NULL, SIGNET_SEED_BYTES};
  const uint32_t streamed = by_dma(dev, pk) & by_dma(dev, sk);
  signet_result_t result;
  key.alg = alg;
  key.bytes = seed;
  SIGNET_TRY(check_private_key(dev, &key));
  if (!pk) return SIGNET_ERR_ARGUMENT;
  SIGNET_TRY(send_key(dev, SIGNET_OP_KEYGEN | streamed, &key));
  result = (streamed ? receive_key_pair : read_key_pair)(dev, key_pairs[alg], pk, sk);
  result = signet_clear_unless(result, pk, sizes->public_key);
  return signet_clear_unless(result, sk, sizes->private_key);
}

signet_result_t signet_public_key(signet_t *dev, const signet_key_t *sk, uint8_t *pk) {
  size_t len;
  SIGNET_TRY(check_private_key(dev, sk));
  if (!pk || sk->source == SIGNET_KEY_LOADED) return SIGNET_ERR_ARGUMENT;
  if (sk->source == SIGNET_KEY_STORED)
    SIGNET_TRY(signet_start(
        dev, SIGNET_COMMAND_OF(SIGNET_OP_KEYGEN, sk->alg, 0, 0) | SIGNET_COMMAND_STORED_KEY));
  else if (sk->len == SIGNET_SEED_BYTES)
    return signet_keygen(dev, sk->alg, pk, NULL, sk->bytes);
  else
    SIGNET_TRY(send_key(dev, SIGNET_OP_CHECK_KEY, sk));
  len = sizes_of(sk->alg)->public_key;
  return signet_clear_unless(read_to_end(dev, pk, len), pk, len);
}

signet_result_t signet_load_private_key(signet_t *dev, const signet_key_t *sk) {
  SIGNET_TRY(check_private_key(dev, sk));
  if (sk->source != SIGNET_KEY_BYTES) return SIGNET_ERR_ARGUMENT;
  if (sk->len == SIGNET_SEED_BYTES) return SIGNET_ERR_BAD_KEY;
  SIGNET_TRY(send_key(dev, SIGNET_OP_LOAD_PRIVATE_KEY, sk));
  return signet_finish(dev);
}

signet_result_t signet_load_public_key(signet_t *dev, const signet_key_t *pk) {
  SIGNET_TRY(check_key(dev, pk));
  if (pk->source != SIGNET_KEY_BYTES) return SIGNET_ERR_ARGUMENT;
  if (pk->len != sizes_of(pk->alg)->public_key) return SIGNET_ERR_BAD_KEY;
  SIGNET_TRY(send_key(dev, SIGNET_OP_LOAD_PUBLIC_KEY, pk));
  return signet_finish(dev);
}

static signet_result_t sign_begin(signet_t *dev, uint32_t flags, const signet_key_t *sk,
                                  const signet_options_t *options, const uint8_t *rnd) {
  static const uint32_t deterministic[SIGNET_RND_BYTES / 4] = {0};
  uint32_t command;
  options = or_defaults(options);
  SIGNET_TRY(check_private_key(dev, sk));
  SIGNET_TRY(signet_describe_message(sk->alg, options, &command));
  if (sk->source == SIGNET_KEY_LOADED)
    command |= SIGNET_OP_SIGN_LOADED;
  else if (sk->source == SIGNET_KEY_STORED)
    command |= SIGNET_OP_SIGN_FROM_SEED | SIGNET_COMMAND_STORED_KEY;
  else
    command |= sk->len == SIGNET_SEED_BYTES ? SIGNET_OP_SIGN_FROM_SEED : SIGNET_OP_SIGN;
  SIGNET_TRY(signet_start(dev, command | flags));
  if (sk->source == SIGNET_KEY_BYTES) SIGNET_TRY(signet_write(dev, sk->bytes, sk->len));
  SIGNET_TRY(signet_write(dev, rnd ? rnd : (const uint8_t *)deterministic, SIGNET_RND_BYTES));
  return signet_write(dev, options->context, options->context_len);
}

signet_result_t signet_sign_begin(signet_t *dev, const signet_key_t *sk,
                                  const signet_options_t *options, const uint8_t *rnd) {
  return sign_begin(dev, 0, sk, options, rnd);
}

signet_result_t signet_sign_end(signet_t *dev, uint8_t *sig) {
  const uint32_t op = SIGNET_FIELD(dev->command, SIGNET_COMMAND_OP);
  const size_t len =
      sizes_of((signet_alg_t)SIGNET_FIELD(dev->command, SIGNET_COMMAND_ALG))->signature;
  if (op != SIGNET_OP_SIGN && op != SIGNET_OP_SIGN_FROM_SEED && op != SIGNET_OP_SIGN_LOADED)
    return signet_fail(dev, SIGNET_ERR_ORDER);
  if (!sig) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(signet_end_input(dev));
  if (dev->command & by_dma(dev, sig)) {
    signet_piece_t pieces[2] = {{NULL, 0}, {NULL, 0}};
    pieces[0].bytes = sig;
    pieces[0].len = len;
    return signet_clear_unless(receive(dev, pieces), sig, len);
  }
  return signet_clear_unless(read_to_end(dev, sig, len), sig, len);
}

signet_result_t signet_sign(signet_t *dev, const signet_key_t *sk, const signet_options_t *options,
                            const uint8_t *rnd, const uint8_t *msg, size_t msg_len, uint8_t *sig) {
  SIGNET_TRY(sign_begin(dev, by_dma(dev, sig), sk, options, rnd));
  SIGNET_TRY(signet_write(dev, msg, msg_len));
  return signet_sign_end(dev, sig);
}

signet_result_t signet_falcon_begin(signet_t *dev, const signet_key_t *pk,
                                    signet_falcon_format_t format, size_t sig_len) {
  if ((unsigned)format > SIGNET_FALCON_CONSTANT_TIME) return SIGNET_ERR_ARGUMENT;
  if (pk->source != SIGNET_KEY_BYTES) return SIGNET_ERR_UNSUPPORTED;
  if (pk->len != sizes_of(pk->alg)->public_key) return SIGNET_ERR_INVALID;
  SIGNET_TRY(signet_start(dev, SIGNET_COMMAND_OF(SIGNET_OP_VERIFY, pk->alg, format, 0)));
  SIGNET_TRY(signet_write_length(dev, sig_len));
  SIGNET_TRY(signet_write(dev, pk->bytes, pk->len));
  return signet_pad(dev);
}

signet_result_t signet_verify_begin(signet_t *dev, const signet_key_t *pk,
                                    const signet_options_t *options, const uint8_t *sig,
                                    size_t sig_len) {
  const sizes_t *sizes;
  uint32_t command;
  int whole;
  options = or_defaults(options);
  SIGNET_TRY(check_key(dev, pk));
  SIGNET_TRY(signet_describe_message(pk->alg, options, &command));
  if (pk->source == SIGNET_KEY_STORED || (!sig && sig_len)) return SIGNET_ERR_ARGUMENT;
  if (is_falcon(pk->alg)) {
    if (options->mode != SIGNET_MODE_PURE) return SIGNET_ERR_UNSUPPORTED;
    SIGNET_TRY(signet_falcon_begin(dev, pk, options->falcon_format, sig_len));
    SIGNET_TRY(signet_write(dev, sig, sig_len));
    return signet_pad(dev);
  }

  /* The stream does not delimit a key or a signature, so their lengths are checked here. */
  sizes = sizes_of(pk->alg);
  whole = pk->source == SIGNET_KEY_BYTES;
  if (sig_len != sizes->signature || (whole && pk->len != sizes->public_key))
    return SIGNET_ERR_INVALID;
  SIGNET_TRY(signet_start(dev, command | (whole ? SIGNET_OP_VERIFY : SIGNET_OP_VERIFY_LOADED)));
  if (whole) SIGNET_TRY(signet_write(dev, pk->bytes, SIGNET_RHO_BYTES));
  SIGNET_TRY(signet_write(dev, sig, sig_len));
  SIGNET_TRY(signet_pad(dev));
  if (whole)
    SIGNET_TRY(signet_write(dev, pk->bytes + SIGNET_RHO_BYTES, pk->len - SIGNET_RHO_BYTES));
  return signet_write(dev, options->context, options->context_len);
}

signet_result_t signet_verify_end(signet_t *dev) {
  const uint32_t op = SIGNET_FIELD(dev->command, SIGNET_COMMAND_OP);
  if (op != SIGNET_OP_VERIFY && op != SIGNET_OP_VERIFY_LOADED)
    return signet_fail(dev, SIGNET_ERR_ORDER);
  SIGNET_TRY(signet_end_input(dev));
  return signet_finish(dev);
}

signet_result_t signet_verify(signet_t *dev, const signet_key_t *pk,
                              const signet_options_t *options, const uint8_t *sig, size_t sig_len,
                              const uint8_t *msg, size_t msg_len) {
  SIGNET_TRY(signet_verify_begin(dev, pk, options, sig, sig_len));
  SIGNET_TRY(signet_write(dev, msg, msg_len));
  return signet_verify_end(dev);
}
