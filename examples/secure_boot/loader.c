// Secure boot: copies an image out of flash, and starts it only if the boot library accepts it.
// The SoC has neither flash nor fuses, so two parts of its RAM stand for them.
#include "dma.h"
#include "print.h"
#include "signet_boot.h"

// These addresses are also in run.py.
#define FUSES ((const signet_roots_t *)0x10000)
#define RAM ((uint8_t *)0x20000)
#define FLASH ((const uint8_t *)0x200000)
enum { SLOT_BYTES = 0x180000 };

static int read_flash(void *user, uint32_t offset, uint8_t *bytes, size_t len) {
    typedef uint32_t __attribute__((may_alias)) word;
    const uint8_t *from = FLASH + offset;
    size_t i = 0;
    (void)user;
    if (((uintptr_t)from | (uintptr_t)bytes) % 4 == 0) {
        for (; i + 4 <= len; i += 4) *(word *)(bytes + i) = *(const word *)(from + i);
    }
    for (; i < len; i++) bytes[i] = from[i];
    return 0;
}

static const char *refusal(signet_result_t result) {
    switch (result) {
        case SIGNET_ERR_IMAGE:
            return "a damaged image";
        case SIGNET_ERR_UNKNOWN_KEY:
            return "an unknown key";
        case SIGNET_ERR_REVOKED:
            return "a revoked key";
        case SIGNET_ERR_ROLLBACK:
            return "an older version";
        case SIGNET_ERR_INVALID:
            return "a wrong signature";
        default:
            return "a fault";
    }
}

int main(void) {
    static const signet_slot_t slot = {read_flash, NULL, SLOT_BYTES, RAM, SLOT_BYTES};
    static signet_image_t image;
    signet_t engine;
    signet_result_t result = signet_init(&engine, SOC_ENGINE_BASE);
    dma_attach(&engine);
    if (result == SIGNET_OK) result = signet_boot(&engine, FUSES, &slot, &image);
    const uint32_t cycles = SOC->cycles;
    if (result != SIGNET_OK) {
        print("loader: refused ");
        print(refusal(result));
        print("\n");
        SOC->leds = LED_FAULT;
        return 1;
    }
    // A real device would now raise its rollback counter to image.counter.
    print("loader: verified, in ");
    print_number(cycles);
    print(" cycles\n");
    __asm__ volatile("fence.i\n jr %0" : : "r"(image.body) : "memory");
    __builtin_unreachable();
}
