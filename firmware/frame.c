#include "frame.h"

enum { ESCAPE = 0xDB, ESCAPED_END = 0xDC, ESCAPED_ESCAPE = 0xDD };

#define CRC_START 0xFFFFFFFFu
// What any payload leaves, once its own CRC has followed it.
#define CRC_RESIDUE 0xDEBB20E3u

#define CRC_BIT(c) ((c) >> 1 ^ ((c) & 1u) * 0xEDB88320u)
#define CRC_NIBBLE(n) CRC_BIT(CRC_BIT(CRC_BIT(CRC_BIT(n##u))))

// By four bits, so that the table stays in the cache.
static const uint32_t crc_table[16] = {
    CRC_NIBBLE(0),  CRC_NIBBLE(1),  CRC_NIBBLE(2),  CRC_NIBBLE(3),
    CRC_NIBBLE(4),  CRC_NIBBLE(5),  CRC_NIBBLE(6),  CRC_NIBBLE(7),
    CRC_NIBBLE(8),  CRC_NIBBLE(9),  CRC_NIBBLE(10), CRC_NIBBLE(11),
    CRC_NIBBLE(12), CRC_NIBBLE(13), CRC_NIBBLE(14), CRC_NIBBLE(15),
};

static uint32_t crc_step(uint32_t crc, uint8_t byte) {
    crc ^= byte;
    crc = crc >> 4 ^ crc_table[crc & 15];
    return crc >> 4 ^ crc_table[crc & 15];
}

static void restart(frame_parser *parser) {
    parser->length = 0;
    parser->crc = CRC_START;
    parser->escaped = parser->damaged = false;
}

void frame_parser_init(frame_parser *parser, uint8_t *buffer, size_t capacity) {
    parser->buffer = buffer;
    parser->capacity = capacity;
    parser->dirty = 0;
    restart(parser);
}

static size_t end_frame(frame_parser *parser) {
    const size_t length = parser->length;
    const bool sound = !parser->damaged && !parser->escaped && parser->crc == CRC_RESIDUE;
    if (length > parser->dirty) parser->dirty = length;
    restart(parser);
    return sound && length > FRAME_CRC_BYTES ? length - FRAME_CRC_BYTES : 0;
}

size_t frame_parse(frame_parser *parser, uint8_t byte) {
    if (byte == FRAME_END) return end_frame(parser);
    if (parser->escaped) {
        parser->escaped = false;
        if (byte != ESCAPED_END && byte != ESCAPED_ESCAPE) parser->damaged = true;
        byte = byte == ESCAPED_END ? FRAME_END : ESCAPE;
    } else if (byte == ESCAPE) {
        parser->escaped = true;
        return 0;
    }
    if (parser->length == parser->capacity) {
        parser->damaged = true;
        return 0;
    }
    parser->crc = crc_step(parser->crc, byte);
    parser->buffer[parser->length++] = byte;
    return 0;
}

static void put_escaped(uint8_t byte, void (*put)(uint8_t)) {
    if (byte == FRAME_END || byte == ESCAPE) {
        put(ESCAPE);
        byte = byte == FRAME_END ? ESCAPED_END : ESCAPED_ESCAPE;
    }
    put(byte);
}

void frame_send(const uint8_t *payload, size_t length, void (*put)(uint8_t)) {
    uint32_t crc = CRC_START;
    put(FRAME_END);
    for (size_t i = 0; i < length; i++) {
        put_escaped(payload[i], put);
        crc = crc_step(crc, payload[i]);
    }
    for (int i = 0; i < FRAME_CRC_BYTES; i++) put_escaped((uint8_t)(~crc >> 8 * i), put);
    put(FRAME_END);
}
