/* The device and its packets: everything that touches a register. */
#include "signet_internal.h"
#include "signet_io.h"

/* More than the cycles of 821 signing attempts on the slowest preset, at two cycles to a read. */
#define DEFAULT_MAX_POLLS (UINT32_C(1) << 26)
/* An abort takes a few cycles, unless a stream's sink refuses the end of its packet. */
#define ABORT_POLLS 64
/* The CPU moves a shorter run sooner than it starts a DMA. */
#define LEAST_DMA_WORDS 16

/* Where a buffer of bytes may be read as the window's words, an aligned one is. */
#if defined(__GNUC__) && defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && \
    !defined(SIGNET_PLAIN_C)
#define WORDS_ARE_BYTES 1
typedef uint32_t __attribute__((may_alias)) word_t;
#else
#define WORDS_ARE_BYTES 0
typedef uint32_t word_t;
#endif

static uint32_t get(const signet_t *dev, uint32_t offset) {
  return signet_io_read(dev->base, offset);
}

static void put(const signet_t *dev, uint32_t offset, uint32_t value) {
  signet_io_write(dev->base, offset, value);
}

static void stop(signet_t *dev, uint32_t control) {
  int polls = 0;
  put(dev, SIGNET_REG_CONTROL, control);
  while ((get(dev, SIGNET_REG_STATUS) & SIGNET_STATUS_BUSY) && polls < ABORT_POLLS) polls++;
  dev->running = dev->room = dev->available = 0;
}

void signet_abort(signet_t *dev) { stop(dev, SIGNET_CONTROL_ABORT); }

void signet_zeroize(signet_t *dev) { stop(dev, SIGNET_CONTROL_ZEROIZE); }

void signet_irq(const signet_t *dev) {
  put(dev, SIGNET_REG_IRQ_ENABLE, 0);
  (void)get(dev, SIGNET_REG_IRQ_ENABLE); /* The bus may post writes. */
}

signet_result_t signet_init(signet_t *dev, uintptr_t base) {
  const uint32_t id = (uint32_t)SIGNET_ID_MAGIC_VALUE << SIGNET_ID_MAGIC_SHIFT |
                      SIGNET_ID_VERSION_VALUE << SIGNET_ID_VERSION_SHIFT;
  dev->base = base;
  dev->max_polls = DEFAULT_MAX_POLLS;
  dev->wait = NULL;
  dev->user = NULL;
  dev->dma = NULL;
  dev->entropy = NULL;
  dev->capabilities = dev->command = dev->running = dev->written = dev->room = dev->available = 0;
  if (get(dev, SIGNET_REG_ID) != id) return SIGNET_ERR_NO_DEVICE;
  dev->capabilities = get(dev, SIGNET_REG_CAPABILITY);
  signet_irq(dev);
  signet_abort(dev);
  return SIGNET_OK;
}

uint64_t signet_cycles(const signet_t *dev) {
  return (uint64_t)get(dev, SIGNET_REG_CYCLES_HIGH) << 32 | get(dev, SIGNET_REG_CYCLES_LOW);
}

uint32_t signet_attempts(const signet_t *dev) { return get(dev, SIGNET_REG_ATTEMPTS); }

signet_result_t signet_fail(signet_t *dev, signet_result_t why) {
  if (dev->running) signet_abort(dev);
  return why;
}

void signet_clear(void *output, size_t len) {
  volatile uint8_t *bytes = (volatile uint8_t *)output;
  while (bytes && len--) *bytes++ = 0;
}

signet_result_t signet_clear_unless(signet_result_t result, void *output, size_t len) {
  if (result != SIGNET_OK) signet_clear(output, len);
  return result;
}

/* The result of a command that has ended with this STATUS. */
static signet_result_t ended(signet_t *dev, uint32_t status) {
  const int code = (int)SIGNET_FIELD(status, SIGNET_STATUS_RESULT);
  dev->running = 0;
  if (status & SIGNET_STATUS_ERROR) return SIGNET_ERR_BUS;
  if (code == SIGNET_RESULT_NONE) return SIGNET_ERR_ABORTED; /* by a reset */
  if (code != SIGNET_RESULT_OK) return (signet_result_t)-code;
  return status & SIGNET_STATUS_OK ? SIGNET_OK : SIGNET_ERR_FAULT;
}

/* Waits until STATUS has one of the `wanted` bits or is not busy, and notes the windows' levels. */
static signet_result_t await(signet_t *dev, uint32_t wanted, uint32_t interrupt, uint32_t *status) {
  uint32_t polls = dev->max_polls, now;
  if (!dev->running) return SIGNET_ERR_ORDER;
  wanted |= SIGNET_STATUS_BUSY;
  while (((now = get(dev, SIGNET_REG_STATUS)) & wanted) == SIGNET_STATUS_BUSY) {
    if (polls-- == 0) return signet_fail(dev, SIGNET_ERR_TIMEOUT);
    if (dev->wait) {
      int late;
      put(dev, SIGNET_REG_IRQ_ENABLE, interrupt | SIGNET_IRQ_ENABLE_DONE);
      late = dev->wait(dev->user);
      put(dev, SIGNET_REG_IRQ_ENABLE, 0);
      if (late) return signet_fail(dev, SIGNET_ERR_TIMEOUT);
    }
  }
  dev->room = SIGNET_FIELD(now, SIGNET_STATUS_IN_ROOM);
  dev->available = SIGNET_FIELD(now, SIGNET_STATUS_OUT_LEVEL);
  *status = now;
  return SIGNET_OK;
}

/* Waits for room for a word. */
static signet_result_t await_room(signet_t *dev) {
  const uint32_t words = SIGNET_STATUS_IN_ROOM & SIGNET_STATUS_IN_ROOM << 2;
  uint32_t status;
  SIGNET_TRY(await(dev, words, SIGNET_IRQ_ENABLE_INPUT, &status));
  if (status & SIGNET_STATUS_BUSY) return SIGNET_OK;
  SIGNET_TRY(ended(dev, status));
  return SIGNET_ERR_INPUT_LONG;
}

/* Waits for a byte of output. They come eight at a time, up to the packet's last. */
static signet_result_t await_output(signet_t *dev) {
  uint32_t status;
  SIGNET_TRY(await(dev, SIGNET_STATUS_OUT_LEVEL, SIGNET_IRQ_ENABLE_OUTPUT, &status));
  if (status & SIGNET_STATUS_BUSY) return SIGNET_OK;
  SIGNET_TRY(ended(dev, status));
  return SIGNET_ERR_OUTPUT;
}

/* Only these operations have a private key, on a build that has masks. */
static signet_result_t give_entropy(signet_t *dev, uint32_t command) {
  const uint32_t op = SIGNET_FIELD(command, SIGNET_COMMAND_OP);
  uint32_t words[SIGNET_ENTROPY_WORDS];
  int failed, i;
  if (!dev->entropy || !(dev->capabilities & SIGNET_CAPABILITY_MASKED) ||
      (op > SIGNET_OP_SIGN_FROM_SEED && op != SIGNET_OP_CHECK_KEY))
    return SIGNET_OK;
  failed = dev->entropy(dev->user, words);
  for (i = 0; !failed && i < SIGNET_ENTROPY_WORDS; i++) put(dev, SIGNET_REG_ENTROPY, words[i]);
  signet_clear(words, sizeof words);
  return failed ? SIGNET_ERR_RANDOM : SIGNET_OK;
}

signet_result_t signet_start(signet_t *dev, uint32_t command) {
  uint32_t status;
  if (dev->running) return signet_fail(dev, SIGNET_ERR_ORDER);
  status = get(dev, SIGNET_REG_STATUS);
  if (status & SIGNET_STATUS_BUSY) return SIGNET_ERR_BUSY;
  if (status & SIGNET_STATUS_ERROR) put(dev, SIGNET_REG_ERROR, UINT32_MAX);
  SIGNET_TRY(give_entropy(dev, command));
  put(dev, SIGNET_REG_COMMAND, command);
  dev->command = command;
  dev->running = 1;
  dev->written = dev->room = dev->available = 0;
  return SIGNET_OK;
}

signet_result_t signet_append_stream(signet_t *dev) {
  if (!dev->running) return SIGNET_ERR_ORDER;
  if (!(dev->capabilities & SIGNET_CAPABILITY_APPEND))
    return signet_fail(dev, SIGNET_ERR_UNSUPPORTED);
  if (!dev->room) SIGNET_TRY(await_room(dev)); /* An earlier packet may still be arriving. */
  put(dev, SIGNET_REG_CONTROL, SIGNET_CONTROL_APPEND);
  dev->room = 0;
  return SIGNET_OK;
}

static signet_result_t write_by_dma(signet_t *dev, const uint32_t *words, size_t count) {
  signet_result_t result;
  SIGNET_TRY(signet_append_stream(dev));
  dev->dma->send(dev->user, (const uint8_t *)words, 4 * count);
  dev->written += (uint32_t)count * 4;
  result = await_room(dev);
  if (result != SIGNET_OK) dev->dma->end(dev->user, result);
  return result;
}

static signet_result_t write_by_cpu(signet_t *dev, const uint32_t *words, size_t count) {
  const uintptr_t base = dev->base;
  const word_t *next = (const word_t *)words;
  while (count) {
    size_t burst;
    const word_t *end;
    if (dev->room < 4) SIGNET_TRY(await_room(dev));
    burst = dev->room / 4 < count ? dev->room / 4 : count;
    count -= burst;
    dev->room -= (uint32_t)burst * 4;
    dev->written += (uint32_t)burst * 4;
    /* Loading four before storing any hides a simple CPU's load delay. */
    for (end = next + (burst & ~(size_t)7); next != end; next += 8) {
      uint32_t a = next[0], b = next[1], c = next[2], d = next[3];
      signet_io_write(base, SIGNET_REG_IN_WORDS, a);
      signet_io_write(base, SIGNET_REG_IN_WORDS, b);
      signet_io_write(base, SIGNET_REG_IN_WORDS, c);
      signet_io_write(base, SIGNET_REG_IN_WORDS, d);
      a = next[4], b = next[5], c = next[6], d = next[7];
      signet_io_write(base, SIGNET_REG_IN_WORDS, a);
      signet_io_write(base, SIGNET_REG_IN_WORDS, b);
      signet_io_write(base, SIGNET_REG_IN_WORDS, c);
      signet_io_write(base, SIGNET_REG_IN_WORDS, d);
    }
    for (end = next + (burst & 7); next != end; next++)
      signet_io_write(base, SIGNET_REG_IN_WORDS, *next);
  }
  return SIGNET_OK;
}

signet_result_t signet_write_words(signet_t *dev, const uint32_t *words, size_t count) {
  if (WORDS_ARE_BYTES && count >= LEAST_DMA_WORDS && SIGNET_DMA_CAN(dev, send)) {
    const size_t lead = (uintptr_t)words / 4 % 2, middle = (count - lead) & ~(size_t)1;
    SIGNET_TRY(write_by_cpu(dev, words, lead));
    SIGNET_TRY(write_by_dma(dev, words + lead, middle));
    words += lead + middle;
    count -= lead + middle;
  }
  return write_by_cpu(dev, words, count);
}

signet_result_t signet_read_words(signet_t *dev, uint32_t *words, size_t count) {
  const uintptr_t base = dev->base;
  word_t *next = (word_t *)words;
  while (count) {
    size_t burst;
    word_t *end;
    if (dev->available < 4) SIGNET_TRY(await_output(dev));
    if (dev->available < 4) {
      /* The word is split between two beats, and the second has yet to come. */
      uint32_t word = 0, shift;
      for (shift = 0; shift < 32; shift += 8) {
        if (!dev->available) SIGNET_TRY(await_output(dev));
        dev->available--;
        word |= signet_io_read(base, SIGNET_REG_OUT_BYTE) << shift;
      }
      *next++ = word;
      count--;
      continue;
    }
    burst = dev->available / 4 < count ? dev->available / 4 : count;
    count -= burst;
    dev->available -= (uint32_t)burst * 4;
    for (end = next + (burst & ~(size_t)3); next != end; next += 4) {
      const uint32_t a = signet_io_read(base, SIGNET_REG_OUT_WORDS);
      const uint32_t b = signet_io_read(base, SIGNET_REG_OUT_WORDS);
      const uint32_t c = signet_io_read(base, SIGNET_REG_OUT_WORDS);
      const uint32_t d = signet_io_read(base, SIGNET_REG_OUT_WORDS);
      next[0] = a, next[1] = b, next[2] = c, next[3] = d;
    }
    for (end = next + (burst & 3); next != end; next++)
      *next = signet_io_read(base, SIGNET_REG_OUT_WORDS);
  }
  return SIGNET_OK;
}

static int starts_words(const uint8_t *bytes, size_t len) {
  return WORDS_ARE_BYTES && len >= 4 && (uintptr_t)bytes % 4 == 0;
}

/* The window joins bytes and words, so single bytes go only up to the buffer's first whole word. */
signet_result_t signet_write(signet_t *dev, const uint8_t *bytes, size_t len) {
  if (!dev->running) return SIGNET_ERR_ORDER;
  if (!bytes && len) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  while (len) {
    size_t moved = 1;
    if (starts_words(bytes, len)) {
      moved = len & ~(size_t)3;
      SIGNET_TRY(signet_write_words(dev, (const uint32_t *)(const void *)bytes, len / 4));
    } else if (!WORDS_ARE_BYTES && len >= 4) {
      const uint32_t word = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                            (uint32_t)bytes[3] << 24;
      moved = 4;
      SIGNET_TRY(signet_write_words(dev, &word, 1));
    } else {
      if (!dev->room) SIGNET_TRY(await_room(dev));
      put(dev, SIGNET_REG_IN_BYTE, *bytes);
      dev->room--;
      dev->written++;
    }
    bytes += moved;
    len -= moved;
  }
  return SIGNET_OK;
}

signet_result_t signet_read(signet_t *dev, uint8_t *bytes, size_t len) {
  if (!dev->running) return SIGNET_ERR_ORDER;
  while (len) {
    size_t moved = 1, i;
    if (bytes && starts_words(bytes, len)) {
      moved = len & ~(size_t)3;
      SIGNET_TRY(signet_read_words(dev, (uint32_t *)(void *)bytes, len / 4));
    } else {
      uint32_t word;
      if (!dev->available) SIGNET_TRY(await_output(dev));
      if ((!bytes || !WORDS_ARE_BYTES) && len >= 4 && dev->available >= 4) moved = 4;
      word = get(dev, moved == 4 ? SIGNET_REG_OUT_WORDS : SIGNET_REG_OUT_BYTE);
      dev->available -= (uint32_t)moved;
      for (i = 0; bytes && i < moved; i++, word >>= 8) bytes[i] = (uint8_t)word;
    }
    if (bytes) bytes += moved;
    len -= moved;
  }
  return SIGNET_OK;
}

signet_result_t signet_write_length(signet_t *dev, uint64_t len) {
  uint32_t words[2];
  words[0] = (uint32_t)len;
  words[1] = (uint32_t)(len >> 32);
  return signet_write_words(dev, words, 2);
}

signet_result_t signet_pad(signet_t *dev) {
  static const uint32_t filler[2] = {0, 0};
  return signet_write(dev, (const uint8_t *)filler, (8 - dev->written % 8) % 8);
}

signet_result_t signet_end_input(signet_t *dev) {
  if (!dev->running) return SIGNET_ERR_ORDER;
  put(dev, SIGNET_REG_CONTROL, SIGNET_CONTROL_END_INPUT);
  dev->room = 0;
  return SIGNET_OK;
}

signet_result_t signet_available(signet_t *dev, size_t *len) {
  uint32_t status;
  *len = 0;
  SIGNET_TRY(await(dev, SIGNET_STATUS_OUT_LEVEL, SIGNET_IRQ_ENABLE_OUTPUT, &status));
  *len = dev->available;
  return SIGNET_OK;
}

signet_result_t signet_finish(signet_t *dev) {
  uint32_t status;
  SIGNET_TRY(await(dev, SIGNET_STATUS_OUT_LEVEL, SIGNET_IRQ_ENABLE_OUTPUT, &status));
  if (status & SIGNET_STATUS_BUSY) return signet_fail(dev, SIGNET_ERR_OUTPUT);
  return ended(dev, status);
}
