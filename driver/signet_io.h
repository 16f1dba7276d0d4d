/* How the driver reaches the registers. The default is volatile 32-bit accesses at the base
 * address. With SIGNET_CUSTOM_IO defined, the program supplies these two functions. */
#ifndef SIGNET_IO_H
#define SIGNET_IO_H

#include <stdint.h>

#ifdef SIGNET_CUSTOM_IO

#ifdef __cplusplus
extern "C" {
#endif
uint32_t signet_io_read(uintptr_t base, uint32_t offset);
void signet_io_write(uintptr_t base, uint32_t offset, uint32_t value);
#ifdef __cplusplus
}
#endif

#else

#define signet_io_read(base, offset) (*(volatile uint32_t *)((base) + (offset)))
#define signet_io_write(base, offset, value) (*(volatile uint32_t *)((base) + (offset)) = (value))

#endif

#endif
