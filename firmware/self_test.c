#include "self_test.h"

#include "generated/known_answers.h"
#include "memory.h"

#define ALG SIGNET_ML_DSA_44

// The private key is its seed.
static const uint8_t seed[SIGNET_SEED_BYTES] = {0};
static uint8_t output[sizeof ml_dsa_signature];

static bool generates(signet_t *engine) {
    return signet_keygen(engine, ALG, output, NULL, seed) == SIGNET_OK &&
           memcmp(output, ml_dsa_public_key, sizeof ml_dsa_public_key) == 0;
}

static bool signs(signet_t *engine) {
    const signet_key_t key = {ALG, SIGNET_KEY_BYTES, seed, sizeof seed};
    return signet_sign(engine, &key, NULL, NULL, message, sizeof message, output) == SIGNET_OK &&
           memcmp(output, ml_dsa_signature, sizeof ml_dsa_signature) == 0;
}

static bool verifies(signet_t *engine, signet_alg_t alg, const uint8_t *pk,
                     const uint8_t *signature, size_t length) {
    const signet_key_t key = {alg, SIGNET_KEY_BYTES, pk, signet_public_key_bytes(alg)};
    const size_t whole = sizeof message, cut = whole - 1;
    return signet_verify(engine, &key, NULL, signature, length, message, whole) == SIGNET_OK &&
           signet_verify(engine, &key, NULL, signature, length, message, cut) == SIGNET_ERR_INVALID;
}

static bool hashes(signet_t *engine) {
    return signet_shake(engine, SIGNET_SHAKE128, output, sizeof shake128_digest, message,
                        sizeof message) == SIGNET_OK &&
           memcmp(output, shake128_digest, sizeof shake128_digest) == 0;
}

bool self_test(signet_t *engine) {
    const uint32_t lacks = ~engine->capabilities;
    return (lacks & SIGNET_CAPABILITY_KEYGEN || generates(engine)) &&
           (lacks & SIGNET_CAPABILITY_SIGN || signs(engine)) &&
           (lacks & SIGNET_CAPABILITY_VERIFY ||
            verifies(engine, ALG, ml_dsa_public_key, ml_dsa_signature, sizeof ml_dsa_signature)) &&
           (lacks & SIGNET_CAPABILITY_FALCON ||
            verifies(engine, SIGNET_FALCON_512, falcon_public_key, falcon_signature,
                     sizeof falcon_signature)) &&
           (lacks & SIGNET_CAPABILITY_KERNELS || hashes(engine));
}
