#ifndef PRINT_H
#define PRINT_H

#include "soc.h"

static inline void print(const char *text) {
    while (*text) SOC->uart_data = *text++;
}

static inline void print_number(uint32_t number) {
    if (number >= 10) print_number(number / 10);
    SOC->uart_data = (int32_t)('0' + number % 10);
}

#endif
