/* Decides whether an image may run. */
#include "signet_boot.h"

#include "signet_internal.h"

static signet_result_t check_root(signet_t *dev, const signet_roots_t *roots,
                                  signet_image_t *image) {
  const size_t len = SIGNET_KEY_PREFIX_BYTES + signet_public_key_bytes(image->alg);
  uint8_t hash[SIGNET_KEY_HASH_BYTES];
  signet_result_t result = SIGNET_ERR_UNKNOWN_KEY;
  uint32_t root, i;
  SIGNET_TRY(signet_hash(dev, SIGNET_SHA3_256, hash, image->key_info, len));
  for (root = 0; root < roots->count; root++) {
    for (i = 0; i < sizeof hash && hash[i] == roots->key_hashes[root][i]; i++) continue;
    if (i != sizeof hash) continue;
    if (roots->revoked >> root & 1) return SIGNET_ERR_REVOKED;
    image->root = root;
    result = SIGNET_OK;
  }
  return result;
}

/* Volatile, so that the compiler does not take a second check for the first. */
static signet_result_t check_counter(const volatile signet_roots_t *roots,
                                     const volatile signet_image_t *image) {
  return image->counter >= roots->min_counter ? SIGNET_OK : SIGNET_ERR_ROLLBACK;
}

/* Each check is made twice, so that no single fault skips it. */
static signet_result_t check(signet_t *dev, const signet_roots_t *roots, const signet_slot_t *slot,
                             signet_image_t *image) {
  signet_key_t key;
  SIGNET_TRY(signet_self_test(dev));
  SIGNET_TRY(signet_image_load(slot, image));
  SIGNET_TRY(check_root(dev, roots, image));
  SIGNET_TRY(check_counter(roots, image));
  key.alg = image->alg;
  key.source = SIGNET_KEY_BYTES;
  key.bytes = image->key_info + SIGNET_KEY_PREFIX_BYTES;
  key.len = signet_public_key_bytes(key.alg);
  SIGNET_TRY(signet_verify_twice(dev, &key, NULL, image->signature, signet_signature_bytes(key.alg),
                                 slot->ram, image->signed_bytes));
  SIGNET_TRY(check_root(dev, roots, image));
  return check_counter(roots, image);
}

signet_result_t signet_boot(signet_t *dev, const signet_roots_t *roots, const signet_slot_t *slot,
                            signet_image_t *image) {
  signet_result_t result;
  if (!image) return SIGNET_ERR_ARGUMENT;
  image->body = NULL;
  image->signed_bytes = 0;
  if (!slot || !roots || roots->count > SIGNET_BOOT_ROOTS) return SIGNET_ERR_ARGUMENT;
  result = check(dev, roots, slot, image);
  if (result == SIGNET_OK) image->body = slot->ram + (slot->ram[8] | slot->ram[9] << 8);
  return signet_clear_unless(result, slot->ram, image->signed_bytes);
}
