// Frames on a serial line: a payload and its CRC-32, between SLIP's delimiters (RFC 1055).
// Nothing here touches hardware.
#ifndef FRAME_H
#define FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FRAME_END = 0xC0, FRAME_CRC_BYTES = 4 };

typedef struct {
    uint8_t *buffer;  // for the payload and its CRC
    size_t capacity;
    size_t length;  // so far
    size_t dirty;   // the most of the buffer that any frame has filled
    uint32_t crc;
    bool escaped, damaged;
} frame_parser;

void frame_parser_init(frame_parser *parser, uint8_t *buffer, size_t capacity);

// Returns the payload's length if this byte ends a sound frame, and otherwise 0. A frame that is
// damaged or too long is dropped, and the next delimiter starts afresh.
size_t frame_parse(frame_parser *parser, uint8_t byte);

void frame_send(const uint8_t *payload, size_t length, void (*put)(uint8_t));

#endif
