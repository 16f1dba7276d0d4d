// Parses standard input with the firmware's parser, and frames each sound payload again.
#include <stdio.h>
#include <stdlib.h>

#include "frame.h"

static void put(uint8_t byte) { putchar(byte); }

int main(int argc, char **argv) {
    const size_t capacity = (size_t)atoi(argv[argc - 1]) + FRAME_CRC_BYTES;
    frame_parser parser;
    frame_parser_init(&parser, malloc(capacity), capacity);
    for (int byte; (byte = getchar()) != EOF;) {
        const size_t length = frame_parse(&parser, (uint8_t)byte);
        if (length != 0) frame_send(parser.buffer, length, put);
    }
    free(parser.buffer);
    return 0;
}
