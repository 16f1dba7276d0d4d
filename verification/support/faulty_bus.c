#include "faulty_bus.h"

#include "signet_regs.h"

uint32_t __real_signet_io_read(uintptr_t base, uint32_t offset);
void __real_signet_io_write(uintptr_t base, uint32_t offset, uint32_t value);

static struct {
    uint32_t commands, offset, bits;
} flip;

void faulty_bus_flip(uint32_t nth, uint32_t offset, uint32_t bits) {
    flip.commands = nth;
    flip.offset = offset;
    flip.bits = bits;
}

static uint32_t carry(uint32_t offset, uint32_t value) {
    const int early = offset == SIGNET_REG_STATUS && value & SIGNET_STATUS_BUSY;
    if (flip.commands != 0 || offset != flip.offset || early) return value;
    value ^= flip.bits;
    if (offset != SIGNET_REG_STATUS) flip.bits = 0;
    return value;
}

uint32_t __wrap_signet_io_read(uintptr_t base, uint32_t offset) {
    return carry(offset, __real_signet_io_read(base, offset));
}

void __wrap_signet_io_write(uintptr_t base, uint32_t offset, uint32_t value) {
    if (offset == SIGNET_REG_COMMAND && flip.commands == 0) flip.bits = 0;
    if (offset == SIGNET_REG_COMMAND && flip.commands != 0) flip.commands--;
    __real_signet_io_write(base, offset, carry(offset, value));
}
