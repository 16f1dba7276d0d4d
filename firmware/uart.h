// The serial line, and its heartbeat: a delimiter at each tick while a request arrives or runs. So
// the host can take silence for loss, however long an operation takes.
#ifndef UART_H
#define UART_H

#include <stdbool.h>
#include <stdint.h>

void uart_start_heartbeat(void);

// Whether a request is running.
void uart_set_working(bool running);

// Waits for a byte.
uint8_t uart_get(void);

void uart_put(uint8_t byte);

#endif
