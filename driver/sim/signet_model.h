/* signet_axi in Verilator, for running a program on the driver without hardware. It supplies
 * signet_io_read and signet_io_write for any base address: build the driver with SIGNET_CUSTOM_IO.
 * The clock runs only inside these functions. */
#ifndef SIGNET_MODEL_H
#define SIGNET_MODEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts from a random state, with one cycle of reset. Call it first. Each handshake of the bus and
 * the streams then stalls in stall_percent of the cycles. */
void signet_model_power_up(uint32_t seed, uint32_t stall_percent);
void signet_model_reset(void);
/* Runs until irq_o is high, and returns 0 if it was not within max_cycles. */
int signet_model_await_irq(uint32_t max_cycles);
/* Pulses zeroize_i after so many more cycles. */
void signet_model_zeroize_after(uint32_t cycles);

/* A key store. */
void signet_model_store_key(const uint8_t seed[32], uint32_t alg, int lock);
void signet_model_store_share(int share, const uint8_t seed[32], uint32_t alg, int lock);

/* A DMA controller: queues a packet for s_axis, and takes up to `capacity` bytes that m_axis gave. */
void signet_model_send(const uint8_t *packet, size_t len);
size_t signet_model_receive(uint8_t *bytes, size_t capacity);

typedef struct {
  uint64_t cycles, reads, writes, refusals, packets_received;
} signet_model_counts_t;

/* Since power-up. */
signet_model_counts_t signet_model_counts(void);

#ifdef __cplusplus
}
#endif

#endif
