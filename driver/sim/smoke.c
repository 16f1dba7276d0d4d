/* The FuseSoC target `sim`: makes a key, signs and verifies, through the driver and the model. */
#include <stdio.h>

#include "signet.h"
#include "signet_model.h"

static int expect(const char *step, const signet_t *dev, signet_result_t got, signet_result_t want) {
  printf("%s: result %d, %lu cycles\n", step, (int)got, (unsigned long)signet_cycles(dev));
  return got == want;
}

int main(void) {
  static const uint8_t seed[SIGNET_SEED_BYTES] = {1, 2, 3}, msg[] = "smoke";
  static uint8_t pk[SIGNET_MAX_PUBLIC_KEY_BYTES], sig[SIGNET_MAX_SIGNATURE_BYTES];
  const signet_alg_t alg = SIGNET_ML_DSA_65;
  const size_t sig_len = signet_signature_bytes(alg);
  const signet_key_t private_key = {alg, SIGNET_KEY_BYTES, seed, sizeof seed};
  const signet_key_t public_key = {alg, SIGNET_KEY_BYTES, pk, signet_public_key_bytes(alg)};
  signet_t dev;
  int passed;

  signet_model_power_up(1, 20);
  passed = signet_init(&dev, 0) == SIGNET_OK &&
           expect("keygen", &dev, signet_keygen(&dev, alg, pk, NULL, seed), SIGNET_OK) &&
           expect("sign", &dev, signet_sign(&dev, &private_key, NULL, NULL, msg, 5, sig),
                  SIGNET_OK) &&
           expect("verify", &dev, signet_verify(&dev, &public_key, NULL, sig, sig_len, msg, 5),
                  SIGNET_OK) &&
           expect("verify another message", &dev,
                  signet_verify(&dev, &public_key, NULL, sig, sig_len, msg, 4), SIGNET_ERR_INVALID);
  puts(passed ? "PASSED" : "FAILED");
  return !passed;
}
