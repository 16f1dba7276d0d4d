// The SoC's DMA, for the driver.
#ifndef DMA_H
#define DMA_H

#include "signet.h"

// Call it after signet_init. On a SoC without a DMA it does nothing.
void dma_attach(signet_t *engine);

#endif
