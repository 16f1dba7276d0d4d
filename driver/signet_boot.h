/* Secure boot from an image that `signet image sign` made. docs/secure-boot.md is its guide.
 * It needs no heap, and an engine with Verify, and with Hashes or Kernels. */
#ifndef SIGNET_BOOT_H
#define SIGNET_BOOT_H

#include "signet.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SIGNET_BOOT_ROOTS 4
#define SIGNET_KEY_HASH_BYTES 32
/* What a SubjectPublicKeyInfo has before the key. */
#define SIGNET_KEY_PREFIX_BYTES 22

/* All that the device must keep where nobody can change it. */
typedef struct {
  uint8_t key_hashes[SIGNET_BOOT_ROOTS][SIGNET_KEY_HASH_BYTES]; /* by `signet image key-hash` */
  uint32_t count;                                               /* of those that are filled in */
  uint32_t revoked;                                             /* a bit for each */
  uint32_t min_counter;
} signet_roots_t;

/* Where an image lies, and where it is to run. */
typedef struct {
  /* Copies bytes of the slot, and returns 0. No byte is asked for twice, and none past flash_bytes. */
  int (*read)(void *user, uint32_t offset, uint8_t *bytes, size_t len);
  void *user;
  uint32_t flash_bytes;
  uint8_t *ram; /* gets the header, the firmware and the protected TLVs */
  uint32_t ram_bytes;
} signet_slot_t;

typedef struct {
  const uint8_t *body; /* the firmware, in the slot's RAM */
  uint32_t body_bytes;
  uint32_t counter;
  uint8_t major, minor;
  uint16_t revision;
  uint32_t build;
  uint32_t root; /* which of them signed it */
  /* The library's own. */
  signet_alg_t alg;
  uint32_t signed_bytes;
  uint8_t signature[SIGNET_MAX_SIGNATURE_BYTES];
  uint8_t key_info[SIGNET_KEY_PREFIX_BYTES + SIGNET_MAX_PUBLIC_KEY_BYTES];
} signet_image_t;

/* Tests the engine, copies the image into RAM, and checks that copy. Run image->body only after
 * SIGNET_OK. After anything else, body is null and nothing of the image is left in the RAM. */
SIGNET_CHECKED signet_result_t signet_boot(signet_t *dev, const signet_roots_t *roots,
                                           const signet_slot_t *slot, signet_image_t *image);

/* The first half of that: it copies and parses, but checks no signature and sets no body. */
SIGNET_CHECKED signet_result_t signet_image_load(const signet_slot_t *slot, signet_image_t *image);

#ifdef __cplusplus
}
#endif

#endif
