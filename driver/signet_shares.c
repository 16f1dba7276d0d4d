/* Key generation and signing with the private key in two shares, on a masked build. */
#include "signet_internal.h"

typedef struct {
  uint16_t code, second_share;
} shared_t;

static const shared_t *shared_of(signet_alg_t alg) {
  static const shared_t sets[] = {
      /* generated: shared keys */
      {7, 800},
      {10, 1440},
      {11, 1472},
      /* end generated */
  };
  return (unsigned)alg < sizeof sets / sizeof *sets ? &sets[alg] : NULL;
}

size_t signet_shared_key_bytes(signet_alg_t alg) {
  return shared_of(alg) ? signet_private_key_bytes(alg) + shared_of(alg)->second_share : 0;
}

static signet_result_t start(signet_t *dev, uint32_t command, signet_alg_t alg) {
  if (!shared_of(alg) || !(dev->capabilities & SIGNET_CAPABILITY_MASKED))
    return signet_fail(dev, SIGNET_ERR_UNSUPPORTED);
  return signet_start(dev, command | SIGNET_COMMAND_OF(0, shared_of(alg)->code, 0, 0));
}

/* The output is that of a plain key, with share 1 before its last part. */
static signet_result_t read_key_pair(signet_t *dev, signet_alg_t alg, uint8_t *pk, uint8_t *sk) {
  const signet_segment_t *part = signet_key_pair_layout(alg);
  for (; part[1].size; part++) SIGNET_TRY(signet_read_key_part(dev, part, pk, sk));
  SIGNET_TRY(signet_read(dev, sk ? sk + signet_private_key_bytes(alg) : NULL,
                         shared_of(alg)->second_share));
  SIGNET_TRY(signet_read_key_part(dev, part, pk, sk));
  return signet_finish(dev);
}

signet_result_t signet_keygen_in_shares(signet_t *dev, signet_alg_t alg, uint8_t *pk, uint8_t *sk,
                                        const uint8_t seed[SIGNET_SHARED_SEED_BYTES]) {
  signet_result_t result;
  if (!pk || (!seed && sk)) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(start(dev, SIGNET_OP_KEYGEN | (seed ? 0 : SIGNET_COMMAND_STORED_KEY), alg));
  if (seed) {
    SIGNET_TRY(signet_write(dev, seed, SIGNET_SHARED_SEED_BYTES));
    SIGNET_TRY(signet_end_input(dev));
    result = read_key_pair(dev, alg, pk, sk);
  } else {
    result = signet_read(dev, pk, signet_public_key_bytes(alg));
    if (result == SIGNET_OK) result = signet_finish(dev);
  }
  result = signet_clear_unless(result, pk, signet_public_key_bytes(alg));
  return signet_clear_unless(result, sk, signet_shared_key_bytes(alg));
}

signet_result_t signet_sign_in_shares(signet_t *dev, const signet_key_t *sk,
                                      const signet_options_t *options, const uint8_t *rnd,
                                      const uint8_t *msg, size_t msg_len, uint8_t *sig) {
  uint32_t command, op = SIGNET_OP_SIGN_FROM_SEED;
  signet_result_t result;
  if (dev->running) return signet_fail(dev, SIGNET_ERR_ORDER);
  if (!sk || !sig || !rnd || (sk->source == SIGNET_KEY_BYTES ? !sk->bytes : sk->source != SIGNET_KEY_STORED))
    return SIGNET_ERR_ARGUMENT;
  if (!shared_of(sk->alg)) return SIGNET_ERR_UNSUPPORTED;
  if (sk->source == SIGNET_KEY_STORED)
    op |= SIGNET_COMMAND_STORED_KEY;
  else if (sk->len == signet_shared_key_bytes(sk->alg))
    op = SIGNET_OP_SIGN;
  else if (sk->len != SIGNET_SHARED_SEED_BYTES)
    return SIGNET_ERR_BAD_KEY;
  SIGNET_TRY(signet_describe_message(sk->alg, options, &command));
  SIGNET_TRY(start(dev, (command & ~(uint32_t)SIGNET_COMMAND_ALG) | op, sk->alg));
  if (sk->source == SIGNET_KEY_BYTES) SIGNET_TRY(signet_write(dev, sk->bytes, sk->len));
  SIGNET_TRY(signet_write(dev, rnd, SIGNET_RND_BYTES));
  if (options) SIGNET_TRY(signet_write(dev, options->context, options->context_len));
  SIGNET_TRY(signet_write(dev, msg, msg_len));
  SIGNET_TRY(signet_end_input(dev));
  result = signet_read(dev, sig, signet_signature_bytes(sk->alg));
  if (result == SIGNET_OK) result = signet_finish(dev);
  return signet_clear_unless(result, sig, signet_signature_bytes(sk->alg));
}
