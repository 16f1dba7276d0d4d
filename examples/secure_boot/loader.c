// Secure boot: starts the image in the upper half of RAM only if its signature verifies. That
// memory stands for a flash chip's contents, copied in before the check so that they cannot change
// after it.
#include "print.h"
#include "root_key.h"  // from run.py
#include "signet.h"

// The address and the context are also in run.py.
enum { CODE_BYTES = 0x4000, SIGNATURE_BYTES = 3309 };
static const uint8_t context[] = "secure boot";

typedef struct {
    uint8_t code[CODE_BYTES];
    uint32_t length;
    uint8_t signature[SIGNATURE_BYTES];
} boot_image;

#define IMAGE ((const boot_image *)0x8000)

static signet_result_t check(const boot_image *image) {
    const signet_key_t key = {SIGNET_ML_DSA_65, SIGNET_KEY_BYTES, root_key, sizeof root_key};
    const signet_options_t options = {.context = context, .context_len = sizeof context - 1};
    signet_t engine;
    const signet_result_t found = signet_init(&engine, SOC_ENGINE_BASE);
    if (found != SIGNET_OK) return found;
    if (image->length > sizeof image->code) return SIGNET_ERR_ARGUMENT;
    // One flipped bit on the way in could turn a nearly valid image into the valid one.
    return signet_verify_twice(&engine, &key, &options, image->signature, sizeof image->signature,
                               image->code, image->length);
}

int main(void) {
    if (check(IMAGE) != SIGNET_OK) {
        print("loader: refused\n");
        SOC->leds = LED_FAULT;
        return 1;
    }
    print("loader: verified\n");
    __asm__ volatile("fence.i\n jr %0" : : "r"(IMAGE->code) : "memory");
    __builtin_unreachable();
}
