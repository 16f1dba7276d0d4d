/* Copies an image in MCUboot's layout out of flash. Each byte is read once, and judged in its copy,
 * so flash that changes meanwhile is only another image. */
#include "signet_boot.h"
#include "signet_internal.h"

#define MAGIC 0x96F3B83Du
#define HEADER_BYTES 32u
#define FLAG_RAM_LOAD 0x20u
#define TLV_BYTES 4u

enum { PROTECTED_AREA = 0x6908, UNPROTECTED_AREA = 0x6907 };
enum { TLV_PUBLIC_KEY = 0x02, TLV_PURE = 0x25, TLV_COUNTER = 0x50, TLV_SIGNATURE = 0xA4 };

typedef struct {
  const signet_slot_t *slot;
  uint32_t offset;
} cursor_t;

static uint32_t half_at(const uint8_t *bytes) { return bytes[0] | (uint32_t)bytes[1] << 8; }

static uint32_t word_at(const uint8_t *bytes) { return half_at(bytes) | half_at(bytes + 2) << 16; }

static signet_result_t take(cursor_t *cursor, uint8_t *bytes, uint32_t len) {
  const signet_slot_t *slot = cursor->slot;
  if (len > slot->flash_bytes - cursor->offset) return SIGNET_ERR_IMAGE;
  if (slot->read(slot->user, cursor->offset, bytes, len) != 0) return SIGNET_ERR_FLASH;
  cursor->offset += len;
  return SIGNET_OK;
}

/* Takes the header of an area or of an entry. */
static signet_result_t take_tlv(cursor_t *cursor, uint32_t type, uint32_t *len) {
  uint8_t bytes[TLV_BYTES];
  SIGNET_TRY(take(cursor, bytes, sizeof bytes));
  *len = half_at(bytes + 2);
  return half_at(bytes) == type ? SIGNET_OK : SIGNET_ERR_IMAGE;
}

static signet_result_t find_counter(const uint8_t *area, uint32_t size, uint32_t *counter) {
  uint32_t at, len, found = 0;
  if (size < TLV_BYTES || half_at(area) != PROTECTED_AREA || half_at(area + 2) != size)
    return SIGNET_ERR_IMAGE;
  for (at = TLV_BYTES; at != size; at += TLV_BYTES + len) {
    if (size - at < TLV_BYTES) return SIGNET_ERR_IMAGE;
    len = half_at(area + at + 2);
    if (len > size - at - TLV_BYTES) return SIGNET_ERR_IMAGE;
    if (half_at(area + at) != TLV_COUNTER) continue;
    if (len != 4 || found++) return SIGNET_ERR_IMAGE;
    *counter = word_at(area + at + TLV_BYTES);
  }
  return found ? SIGNET_OK : SIGNET_ERR_IMAGE;
}

static signet_result_t take_signed(cursor_t *cursor, signet_image_t *image) {
  uint8_t *const ram = cursor->slot->ram;
  const uint32_t room = cursor->slot->ram_bytes;
  uint32_t header, protected_bytes, flags;
  if (room < HEADER_BYTES) return SIGNET_ERR_IMAGE;
  image->signed_bytes = HEADER_BYTES;
  SIGNET_TRY(take(cursor, ram, HEADER_BYTES));
  header = half_at(ram + 8);
  protected_bytes = half_at(ram + 10);
  image->body_bytes = word_at(ram + 12);
  flags = word_at(ram + 16);
  if (word_at(ram) != MAGIC || header < HEADER_BYTES || (flags & ~FLAG_RAM_LOAD) ||
      (flags && word_at(ram + 4) != (uintptr_t)ram) || header + protected_bytes > room ||
      image->body_bytes > room - header - protected_bytes)
    return SIGNET_ERR_IMAGE;
  image->major = ram[20];
  image->minor = ram[21];
  image->revision = (uint16_t)half_at(ram + 22);
  image->build = word_at(ram + 24);
  image->signed_bytes = header + image->body_bytes + protected_bytes;
  SIGNET_TRY(take(cursor, ram + HEADER_BYTES, image->signed_bytes - HEADER_BYTES));
  return find_counter(ram + header + image->body_bytes, protected_bytes, &image->counter);
}

/* No signature covers these entries, so they must be exactly the three that are expected. */
static signet_result_t take_signature(cursor_t *cursor, signet_image_t *image) {
  const uint32_t start = cursor->offset;
  uint32_t size, len;
  uint8_t pure;
  int alg = SIGNET_ML_DSA_44;
  SIGNET_TRY(take_tlv(cursor, UNPROTECTED_AREA, &size));
  SIGNET_TRY(take_tlv(cursor, TLV_PUBLIC_KEY, &len));
  while (len != SIGNET_KEY_PREFIX_BYTES + signet_public_key_bytes((signet_alg_t)alg))
    if (alg++ == SIGNET_ML_DSA_87) return SIGNET_ERR_IMAGE;
  image->alg = (signet_alg_t)alg;
  SIGNET_TRY(take(cursor, image->key_info, len));
  SIGNET_TRY(take_tlv(cursor, TLV_PURE, &len));
  SIGNET_TRY(take(cursor, &pure, 1));
  if (len != 1 || pure != 1) return SIGNET_ERR_IMAGE;
  SIGNET_TRY(take_tlv(cursor, TLV_SIGNATURE, &len));
  if (len != signet_signature_bytes(image->alg)) return SIGNET_ERR_IMAGE;
  SIGNET_TRY(take(cursor, image->signature, len));
  return cursor->offset - start == size ? SIGNET_OK : SIGNET_ERR_IMAGE;
}

signet_result_t signet_image_load(const signet_slot_t *slot, signet_image_t *image) {
  cursor_t cursor;
  if (!image) return SIGNET_ERR_ARGUMENT;
  image->body = NULL;
  image->signed_bytes = 0;
  if (!slot || !slot->read || !slot->ram) return SIGNET_ERR_ARGUMENT;
  cursor.slot = slot;
  cursor.offset = 0;
  SIGNET_TRY(take_signed(&cursor, image));
  return take_signature(&cursor, image);
}
