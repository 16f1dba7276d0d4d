// What the firmware needs to run on a host: the driver's model, and a line on the standard streams.
// Each turn on standard input is a `turn`, then its bytes. The answer is a length, then its bytes.
#include <stdio.h>
#include <stdlib.h>

#include "dma.h"
#include "faulty_bus.h"
#include "signet_model.h"
#include "soc.h"
#include "uart.h"

volatile soc_registers hosted_soc;

static struct {
    uint32_t length, nth, offset, bits;  // The last three are for faulty_bus_flip.
} turn;

static uint8_t answer[1 << 20];
static uint32_t answer_length;

__attribute__((constructor)) static void power_up(void) { signet_model_power_up(1, 0); }

void dma_attach(signet_t *engine) { (void)engine; }

void uart_start_heartbeat(void) {}

void uart_set_working(bool running) { (void)running; }

uint8_t uart_get(void) {
    while (turn.length == 0) {
        fwrite(&answer_length, sizeof answer_length, 1, stdout);
        fwrite(answer, 1, answer_length, stdout);
        fflush(stdout);
        answer_length = 0;
        if (fread(&turn, sizeof turn, 1, stdin) != 1) exit(0);
        if (turn.bits != 0) faulty_bus_flip(turn.nth, turn.offset, turn.bits);
    }
    turn.length--;
    return (uint8_t)getchar();
}

void uart_put(uint8_t byte) { answer[answer_length++] = byte; }
