/* Operations that the engine checks with a second command, as a defence against faults. */
#include "signet_internal.h"

/* The second command needs the whole public key, and would unload a loaded private one. */
static signet_result_t check_pair(signet_t *dev, const signet_key_t *sk, const signet_key_t *pk) {
  if (dev->running) return signet_fail(dev, SIGNET_ERR_ORDER);
  if (!(dev->capabilities & SIGNET_CAPABILITY_VERIFY)) return SIGNET_ERR_UNSUPPORTED;
  if (!sk || !pk || sk->source == SIGNET_KEY_LOADED || pk->source != SIGNET_KEY_BYTES ||
      !pk->bytes || pk->alg != sk->alg)
    return SIGNET_ERR_ARGUMENT;
  if (!signet_signature_bytes(sk->alg)) return SIGNET_ERR_UNSUPPORTED;
  return pk->len == signet_public_key_bytes(pk->alg) ? SIGNET_OK : SIGNET_ERR_BAD_KEY;
}

static signet_result_t must_be_valid(signet_result_t verdict) {
  return verdict == SIGNET_ERR_INVALID ? SIGNET_ERR_CHECK : verdict;
}

signet_result_t signet_sign_verified(signet_t *dev, const signet_key_t *sk, const signet_key_t *pk,
                                     const signet_options_t *options, const uint8_t *rnd,
                                     const uint8_t *msg, size_t msg_len, uint8_t *sig) {
  size_t len;
  SIGNET_TRY(check_pair(dev, sk, pk));
  SIGNET_TRY(signet_sign(dev, sk, options, rnd, msg, msg_len, sig));
  len = signet_signature_bytes(sk->alg);
  return signet_clear_unless(must_be_valid(signet_verify(dev, pk, options, sig, len, msg, msg_len)),
                             sig, len);
}

signet_result_t signet_pairwise_test(signet_t *dev, const signet_key_t *sk, const signet_key_t *pk,
                                     uint8_t *scratch) {
  static const uint8_t msg[] = "Signet pairwise test";
  SIGNET_TRY(signet_sign_verified(dev, sk, pk, NULL, NULL, msg, sizeof msg - 1, scratch));
  signet_clear(scratch, signet_signature_bytes(sk->alg));
  return SIGNET_OK;
}

signet_result_t signet_keygen_tested(signet_t *dev, signet_alg_t alg, uint8_t *pk, uint8_t *sk,
                                     const uint8_t seed[SIGNET_SEED_BYTES], uint8_t *scratch) {
  const uint32_t needed = SIGNET_CAPABILITY_SIGN | SIGNET_CAPABILITY_VERIFY;
  signet_key_t public_key, private_key;
  signet_result_t result;
  if ((dev->capabilities & needed) != needed) return signet_fail(dev, SIGNET_ERR_UNSUPPORTED);
  if (!scratch) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(signet_keygen(dev, alg, pk, sk, seed));

  public_key.alg = private_key.alg = alg;
  public_key.source = private_key.source = SIGNET_KEY_BYTES;
  public_key.bytes = pk;
  public_key.len = signet_public_key_bytes(alg);
  private_key.bytes = sk ? sk : seed;
  private_key.len = sk ? signet_private_key_bytes(alg) : SIGNET_SEED_BYTES;
  result = signet_pairwise_test(dev, &private_key, &public_key, scratch);
  if (result == SIGNET_ERR_BAD_KEY) result = SIGNET_ERR_CHECK;
  return signet_clear_unless(signet_clear_unless(result, pk, public_key.len), sk, private_key.len);
}

signet_result_t signet_verify_twice(signet_t *dev, const signet_key_t *pk,
                                    const signet_options_t *options, const uint8_t *sig,
                                    size_t sig_len, const uint8_t *msg, size_t msg_len) {
  if (pk && pk->source == SIGNET_KEY_LOADED) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(signet_verify(dev, pk, options, sig, sig_len, msg, msg_len));
  /* A command that is cut short is followed by the wipe. Zeroize would erase the stored seed too. */
  SIGNET_TRY(signet_verify_begin(dev, pk, options, sig, sig_len));
  signet_abort(dev);
  return must_be_valid(signet_verify(dev, pk, options, sig, sig_len, msg, msg_len));
}
