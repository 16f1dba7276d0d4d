#include "uart.h"

#include "frame.h"
#include "soc.h"

static volatile bool heard, working;

__attribute__((interrupt, aligned(4))) static void on_trap(void) {
    int32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause >= 0) __asm__ volatile("j _start");
    SOC->tick = 0;
    if ((heard || working) && SOC->uart_idle) SOC->uart_data = FRAME_END;
    heard = false;
}

void uart_start_heartbeat(void) {
    enum { TIMER_ENABLE = 1 << 7, INTERRUPT_ENABLE = 1 << 3 };
    __asm__ volatile("csrw mtvec, %0" : : "r"(on_trap));
    __asm__ volatile("csrw mie, %0" : : "r"(TIMER_ENABLE));
    __asm__ volatile("csrs mstatus, %0" : : "r"(INTERRUPT_ENABLE));
}

void uart_set_working(bool running) {
    working = running;
    heard = false;
    SOC->leds = running ? SOC->leds | LED_WORKING : SOC->leds & ~(uint32_t)LED_WORKING;
}

uint8_t uart_get(void) {
    int32_t byte;
    while ((byte = SOC->uart_data) < 0) continue;
    heard = true;
    return (uint8_t)byte;
}

void uart_put(uint8_t byte) { SOC->uart_data = byte; }
