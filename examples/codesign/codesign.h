// Hardware/software co-design: ML-DSA.Verify (FIPS 204, Algorithms 3 and 8), sequenced in C on the
// engine's kernel commands. The CPU decodes, samples the challenge and rounds; the engine hashes,
// expands the matrix and does the polynomial arithmetic.
#ifndef CODESIGN_H
#define CODESIGN_H

#include "signet.h"

// The key and the signature have the algorithm's lengths. Only SIGNET_OK means valid.
// It works in 19 KiB of static memory, so it serves one caller at a time.
SIGNET_CHECKED signet_result_t codesign_verify(signet_t *engine, signet_alg_t alg,
                                               const uint8_t *pk, const uint8_t *sig,
                                               const uint8_t *context, size_t context_len,
                                               const uint8_t *message, size_t message_len);

#endif
