/* What the driver's files share. Programs include signet.h alone. */
#ifndef SIGNET_INTERNAL_H
#define SIGNET_INTERNAL_H

#include "signet.h"

#define SIGNET_TRY(call)                     \
  do {                                       \
    signet_result_t tried_ = (call);         \
    if (tried_ != SIGNET_OK) return tried_;  \
  } while (0)

#ifdef SIGNET_NO_DMA
#define SIGNET_DMA_CAN(dev, function) ((void)(dev), 0)
#else
#define SIGNET_DMA_CAN(dev, function) ((dev)->dma && (dev)->dma->function)
#endif

#define SIGNET_FIELD(value, name) (((value) & name) >> name##_SHIFT)

/* Four bytes to a word, the first in bits 7:0, whatever the CPU's byte order. */
SIGNET_CHECKED signet_result_t signet_write_words(signet_t *dev, const uint32_t *words, size_t count);
SIGNET_CHECKED signet_result_t signet_read_words(signet_t *dev, uint32_t *words, size_t count);

/* A part of key generation's output, and its offset in each key, or -1. A size of 0 ends a list. */
typedef struct {
  int16_t size, pk, sk;
} signet_segment_t;

const signet_segment_t *signet_key_pair_layout(signet_alg_t alg);

/* Sorts a part into the two keys. What only sk would hold is skipped if sk is null. */
SIGNET_CHECKED signet_result_t signet_read_key_part(signet_t *dev, const signet_segment_t *part,
                                                    uint8_t *pk, uint8_t *sk);

/* COMMAND's algorithm, mode and context length. */
SIGNET_CHECKED signet_result_t signet_describe_message(signet_alg_t alg,
                                                       const signet_options_t *options,
                                                       uint32_t *command);

/* Ends the running command, and returns why. */
signet_result_t signet_fail(signet_t *dev, signet_result_t why);

void signet_clear(void *output, size_t len);

/* Zeroes an output unless the result is SIGNET_OK, and returns the result. */
signet_result_t signet_clear_unless(signet_result_t result, void *output, size_t len);

/* Starts a Falcon verification, up to and with the public key. */
SIGNET_CHECKED signet_result_t signet_falcon_begin(signet_t *dev, const signet_key_t *pk,
                                                   signet_falcon_format_t format, size_t sig_len);

/* A length, as the engine takes it: eight bytes, the least significant first. */
SIGNET_CHECKED signet_result_t signet_write_length(signet_t *dev, uint64_t len);

#endif
