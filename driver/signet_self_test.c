/* Known answers for each operation that the build has. It needs no buffer for their outputs. */
#include "signet_internal.h"
#include "signet_known_answers.h"

#define ALG SIGNET_ML_DSA_44

/* The private key is its seed. */
static const uint8_t seed[SIGNET_SEED_BYTES] = {0};

static signet_result_t expect(signet_t *dev, const uint8_t *known, size_t len) {
  while (len) {
    uint32_t words[8];
    const size_t piece = len < sizeof words ? len : sizeof words;
    size_t i;
    SIGNET_TRY(signet_read(dev, (uint8_t *)words, piece));
    for (i = 0; i < piece; i++)
      if (((const uint8_t *)words)[i] != *known++) return signet_fail(dev, SIGNET_ERR_CHECK);
    len -= piece;
  }
  return SIGNET_OK;
}

static signet_result_t gives(signet_t *dev, const uint8_t *known, size_t len) {
  SIGNET_TRY(signet_end_input(dev));
  SIGNET_TRY(expect(dev, known, len));
  return signet_finish(dev);
}

static signet_result_t generates(signet_t *dev) {
  const signet_segment_t *part;
  SIGNET_TRY(signet_start(dev, SIGNET_COMMAND_OF(SIGNET_OP_KEYGEN, ALG, 0, 0)));
  SIGNET_TRY(signet_write(dev, seed, sizeof seed));
  SIGNET_TRY(signet_end_input(dev));
  for (part = signet_key_pair_layout(ALG); part->size; part++) {
    const size_t size = (size_t)part->size;
    SIGNET_TRY(part->pk < 0 ? signet_read(dev, NULL, size)
                            : expect(dev, ml_dsa_public_key + part->pk, size));
  }
  return signet_finish(dev);
}

static signet_result_t signs(signet_t *dev) {
  static const signet_key_t key = {ALG, SIGNET_KEY_BYTES, seed, sizeof seed};
  SIGNET_TRY(signet_sign_begin(dev, &key, NULL, NULL));
  SIGNET_TRY(signet_write(dev, message, sizeof message));
  return gives(dev, ml_dsa_signature, sizeof ml_dsa_signature);
}

static signet_result_t verifies(signet_t *dev, const signet_key_t *key, const uint8_t *sig,
                                size_t len) {
  const signet_result_t whole = signet_verify(dev, key, NULL, sig, len, message, sizeof message);
  const signet_result_t cut = signet_verify(dev, key, NULL, sig, len, message, sizeof message - 1);
  return whole == SIGNET_OK && cut == SIGNET_ERR_INVALID ? SIGNET_OK : SIGNET_ERR_CHECK;
}

static signet_result_t hashes(signet_t *dev) {
  SIGNET_TRY(signet_shake_begin(dev, SIGNET_SHAKE128, sizeof shake128_digest));
  SIGNET_TRY(signet_write(dev, message, sizeof message));
  return gives(dev, shake128_digest, sizeof shake128_digest);
}

signet_result_t signet_self_test(signet_t *dev) {
  static const signet_key_t ml_dsa = {ALG, SIGNET_KEY_BYTES, ml_dsa_public_key,
                                      sizeof ml_dsa_public_key};
  const uint32_t has = dev->capabilities;
  if (dev->running) return signet_fail(dev, SIGNET_ERR_ORDER);
  if (has & SIGNET_CAPABILITY_KEYGEN) SIGNET_TRY(generates(dev));
  if (has & SIGNET_CAPABILITY_SIGN) SIGNET_TRY(signs(dev));
  if (has & SIGNET_CAPABILITY_VERIFY)
    SIGNET_TRY(verifies(dev, &ml_dsa, ml_dsa_signature, sizeof ml_dsa_signature));
#ifdef SIGNET_NO_FALCON_TEST
  (void)falcon_public_key, (void)falcon_signature;
#else
  if (has & SIGNET_CAPABILITY_FALCON) {
    static const signet_key_t falcon = {SIGNET_FALCON_512, SIGNET_KEY_BYTES, falcon_public_key,
                                        sizeof falcon_public_key};
    SIGNET_TRY(verifies(dev, &falcon, falcon_signature, sizeof falcon_signature));
  }
#endif
  return has & (SIGNET_CAPABILITY_KERNELS | SIGNET_CAPABILITY_HASHES) ? hashes(dev) : SIGNET_OK;
}
