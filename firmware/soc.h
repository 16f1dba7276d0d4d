// The SoC's memory map, as in rtl/soc/signet_soc_pkg.sv.
#ifndef SOC_H
#define SOC_H

#include <stdint.h>

// Signet's firmware counts cycles, and so runs at any clock. A program that needs the rate defines
// this, unless it is for the Basys 3's default.
#ifndef SOC_CLOCK_HZ
#define SOC_CLOCK_HZ 100000000u
#endif

typedef struct {
    int32_t uart_data;  // read: a byte, or -1; write: waits for room
    uint32_t uart_idle;
    uint32_t cycles;
    uint32_t tick;  // a write ends the timer's interrupt
    uint32_t leds;
} soc_registers;

// Each reads as 1 while a packet moves. Any write ends that packet.
typedef struct {
    uint32_t address;  // of what is sent, a multiple of four
    uint32_t send;     // starts to send so many bytes, a multiple of four
    uint32_t receive;  // starts to receive into the list of signet_piece_t at this address
} soc_dma_registers;

#if __STDC_HOSTED__  // for tests
extern volatile soc_registers hosted_soc;
#define SOC (&hosted_soc)
#else
#define SOC ((volatile soc_registers *)0x80000000u)
#endif
#define SOC_DMA ((volatile soc_dma_registers *)0xA0000000u)
#define SOC_ENGINE_BASE 0xC0000000u

enum { LED_READY = 1, LED_WORKING = 2, LED_KEY = 4, LED_FAULT = 8 };

#endif
