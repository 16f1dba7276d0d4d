/* The FuseSoC target `sim`: runs what the build has, through the driver and the model. */
#include <stdio.h>
#include <stdlib.h>

#include "signet.h"
#include "signet_model.h"

static int expect(const char *step, const signet_t *dev, signet_result_t got, signet_result_t want) {
  printf("%s: result %d, %lu cycles\n", step, (int)got, (unsigned long)signet_cycles(dev));
  return got == want;
}

static const uint8_t seed[SIGNET_SEED_BYTES] = {1, 2, 3}, msg[] = "smoke";
static uint8_t pk[SIGNET_MAX_PUBLIC_KEY_BYTES], sig[SIGNET_MAX_SIGNATURE_BYTES];

static signet_result_t verify(signet_t *dev, signet_alg_t alg, size_t msg_len) {
  const signet_key_t key = {alg, SIGNET_KEY_BYTES, pk, signet_public_key_bytes(alg)};
  return signet_verify(dev, &key, NULL, sig, signet_signature_bytes(alg), msg, msg_len);
}

static signet_result_t if_built(const signet_t *dev, uint32_t capability, signet_result_t result) {
  return dev->capabilities & capability ? result : SIGNET_ERR_UNSUPPORTED;
}

/* For a masked build. This is good enough only for a simulation. */
static int weak_entropy(void *user, uint32_t words[SIGNET_ENTROPY_WORDS]) {
  (void)user;
  for (int i = 0; i < SIGNET_ENTROPY_WORDS; i++) words[i] = (uint32_t)rand();
  return 0;
}

int main(void) {
  const signet_alg_t alg = SIGNET_ML_DSA_65;
  const signet_key_t key = {alg, SIGNET_KEY_BYTES, seed, sizeof seed};
  const uint32_t makers = SIGNET_CAPABILITY_KEYGEN | SIGNET_CAPABILITY_SIGN;
  signet_result_t verdict;
  signet_t dev;
  int passed;

  signet_model_power_up(1, 20);
  if (signet_init(&dev, 0) != SIGNET_OK) return 1;
  dev.entropy = weak_entropy;
  /* A build that cannot make a key and a signature is left with zeros, which it must refuse. */
  verdict = (dev.capabilities & makers) == makers ? SIGNET_OK : SIGNET_ERR_INVALID;
  passed = expect("keygen", &dev, signet_keygen(&dev, alg, pk, NULL, seed),
                  if_built(&dev, SIGNET_CAPABILITY_KEYGEN, SIGNET_OK)) &&
           expect("sign", &dev, signet_sign(&dev, &key, NULL, NULL, msg, 5, sig),
                  if_built(&dev, SIGNET_CAPABILITY_SIGN, SIGNET_OK)) &&
           expect("verify", &dev, verify(&dev, alg, 5),
                  if_built(&dev, SIGNET_CAPABILITY_VERIFY, verdict)) &&
           expect("verify another message", &dev, verify(&dev, alg, 4),
                  if_built(&dev, SIGNET_CAPABILITY_VERIFY, SIGNET_ERR_INVALID)) &&
           expect("verify an empty Falcon signature", &dev, verify(&dev, SIGNET_FALCON_512, 5),
                  if_built(&dev, SIGNET_CAPABILITY_FALCON, SIGNET_ERR_INVALID));
  puts(passed ? "PASSED" : "FAILED");
  return !passed;
}
