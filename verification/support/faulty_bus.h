/* A bus that flips bits, between the driver and the model. The linker wraps signet_io_*. */
#ifndef FAULTY_BUS_H
#define FAULTY_BUS_H

#include <stdint.h>

/* Flips `bits` in the first access at `offset` of the nth command from now. In STATUS they stay
 * flipped from the end of that command to the start of the next. */
void faulty_bus_flip(uint32_t nth, uint32_t offset, uint32_t bits);

#endif
