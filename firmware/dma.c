#include "dma.h"

#include "soc.h"

// The data cache writes through, so the RAM is up to date once the compiler has stored everything.
static void start(volatile uint32_t *reg, uintptr_t value) {
    __asm__ volatile("" : : : "memory");
    *reg = value;
}

static void send(void *user, const uint8_t *bytes, size_t len) {
    (void)user;
    SOC_DMA->address = (uintptr_t)bytes;
    start(&SOC_DMA->send, len);
}

static void receive(void *user, const signet_piece_t *pieces) {
    (void)user;
    start(&SOC_DMA->receive, (uintptr_t)pieces);
}

// A beat is in the RAM by the time that it is taken, so there is nothing to wait for.
static void end(void *user, signet_result_t result) {
    (void)user, (void)result;
    SOC_DMA->address = 0;
    __asm__ volatile(".word 0x500F" : : : "memory");  // VexRiscv empties its data cache.
}

void dma_attach(signet_t *engine) {
    static const signet_dma_t dma = {send, receive, end};
    if (engine->capabilities & SIGNET_CAPABILITY_APPEND) engine->dma = &dma;
}
