/* The signature functions of NIST's post-quantum competition, on one device and algorithm.
 * They return 0, or a signet_result_t below 0. ML-DSA signs hedged, with an empty context. */
#ifndef SIGNET_NIST_H
#define SIGNET_NIST_H

#include "signet.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Call this first. The device must outlive the calls. */
void signet_nist_use(signet_t *dev, signet_alg_t alg);

/* The program supplies it, as in NIST's harness. Anything but 0 is a failure. */
int randombytes(unsigned char *x, unsigned long long xlen);

SIGNET_CHECKED int crypto_sign_keypair(unsigned char *pk, unsigned char *sk);
/* sm takes mlen + signet_signature_bytes bytes, and may overlap m. */
SIGNET_CHECKED int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                               unsigned long long mlen, const unsigned char *sk);
/* m may overlap sm, and is written only if the signature is valid. This is all that Falcon has. */
SIGNET_CHECKED int crypto_sign_open(unsigned char *m, unsigned long long *mlen,
                                    const unsigned char *sm, unsigned long long smlen,
                                    const unsigned char *pk);

#ifdef __cplusplus
}
#endif

#endif
