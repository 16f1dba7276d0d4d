#include "signet_nist.h"

#include "signet_internal.h"

#define FALCON_LENGTH_BYTES 2
#define FALCON_NONCE_BYTES 40

static signet_t *device;
static signet_alg_t algorithm;

void signet_nist_use(signet_t *dev, signet_alg_t alg) {
  device = dev;
  algorithm = alg;
}

static void move(uint8_t *to, const uint8_t *from, size_t len) {
  size_t i;
  if ((uintptr_t)to < (uintptr_t)from)
    for (i = 0; i < len; i++) to[i] = from[i];
  else
    for (i = len; i > 0; i--) to[i - 1] = from[i - 1];
}

static void forget(uint8_t *secret, size_t len) {
  volatile uint8_t *bytes = secret;
  while (len--) *bytes++ = 0;
}

static signet_key_t key_of(const uint8_t *bytes, size_t len) {
  signet_key_t key;
  key.alg = algorithm;
  key.source = SIGNET_KEY_BYTES;
  key.bytes = bytes;
  key.len = len;
  return key;
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
  uint8_t seed[SIGNET_SEED_BYTES];
  signet_result_t result = SIGNET_ERR_RANDOM;
  if (!device) return SIGNET_ERR_NO_DEVICE;
  if (!sk) return SIGNET_ERR_ARGUMENT;
  if (randombytes(seed, sizeof seed) == 0) result = signet_keygen(device, algorithm, pk, sk, seed);
  forget(seed, sizeof seed);
  return result;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                unsigned long long mlen, const unsigned char *sk) {
  const signet_key_t key = key_of(sk, signet_private_key_bytes(algorithm));
  const size_t sig_len = signet_signature_bytes(algorithm);
  /* Dilithium draws nothing here, and its known answers count on that. */
  const int hedged = algorithm <= SIGNET_ML_DSA_87;
  uint8_t rnd[SIGNET_RND_BYTES];
  signet_result_t result = SIGNET_ERR_RANDOM;
  if (!smlen) return SIGNET_ERR_ARGUMENT;
  *smlen = 0;
  if (!device) return SIGNET_ERR_NO_DEVICE;
  if (!sm || mlen > SIZE_MAX - sig_len) return SIGNET_ERR_ARGUMENT;
  if (!hedged || randombytes(rnd, sizeof rnd) == 0)
    result = signet_sign_begin(device, &key, NULL, hedged ? rnd : NULL);
  forget(rnd, sizeof rnd);
  SIGNET_TRY(result);
  SIGNET_TRY(signet_write(device, m, (size_t)mlen));
  move(sm + sig_len, m, (size_t)mlen);
  SIGNET_TRY(signet_clear_unless(signet_sign_end(device, sm), sm, sig_len + (size_t)mlen));
  *smlen = sig_len + mlen;
  return SIGNET_OK;
}

/* Falcon's sm: the length of the tail in two bytes, the nonce, the message, and the tail, which is
 * 0x20 + log n and the code. The compressed signature is 0x30 + log n, the nonce and the code. */
static signet_result_t open_falcon(const signet_key_t *pk, const uint8_t *sm, size_t len,
                                   size_t *start, size_t *msg_len) {
  const uint8_t log_n = algorithm == SIGNET_FALCON_512 ? 9 : 10, header = (uint8_t)(0x30 + log_n);
  size_t tail;
  *start = FALCON_LENGTH_BYTES + FALCON_NONCE_BYTES;
  if (len < *start) return SIGNET_ERR_INVALID;
  tail = (size_t)sm[0] << 8 | sm[1];
  if (tail < 1 || tail > len - *start || sm[len - tail] != 0x20 + log_n) return SIGNET_ERR_INVALID;
  *msg_len = len - *start - tail;
  SIGNET_TRY(signet_falcon_begin(device, pk, SIGNET_FALCON_COMPRESSED, FALCON_NONCE_BYTES + tail));
  SIGNET_TRY(signet_write(device, &header, 1));
  SIGNET_TRY(signet_write(device, sm + FALCON_LENGTH_BYTES, FALCON_NONCE_BYTES));
  SIGNET_TRY(signet_write(device, sm + len - tail + 1, tail - 1));
  SIGNET_TRY(signet_pad(device));
  SIGNET_TRY(signet_write(device, sm + *start, *msg_len));
  return signet_verify_end(device);
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
  const signet_key_t key = key_of(pk, signet_public_key_bytes(algorithm));
  const size_t len = (size_t)smlen;
  size_t start = signet_signature_bytes(algorithm), msg_len = len - start;
  if (!mlen) return SIGNET_ERR_ARGUMENT;
  *mlen = 0;
  if (!device) return SIGNET_ERR_NO_DEVICE;
  if (!sm || len != smlen) return SIGNET_ERR_ARGUMENT;
  if (algorithm == SIGNET_FALCON_512 || algorithm == SIGNET_FALCON_1024)
    SIGNET_TRY(open_falcon(&key, sm, len, &start, &msg_len));
  else if (len < start)
    return SIGNET_ERR_INVALID;
  else
    SIGNET_TRY(signet_verify(device, &key, NULL, sm, start, sm + start, msg_len));
  if (!m && msg_len) return SIGNET_ERR_ARGUMENT;
  move(m, sm + start, msg_len);
  *mlen = msg_len;
  return SIGNET_OK;
}
