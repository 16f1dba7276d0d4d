#ifndef PRINT_H
#define PRINT_H

#include "soc.h"

static inline void print(const char *text) {
    while (*text) SOC->uart_data = *text++;
}

#endif
