#include "memory.h"

#include <stdint.h>

__attribute__((used)) void *memcpy(void *restrict to, const void *restrict from, size_t length) {
    for (size_t i = 0; i < length; i++) ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    return to;
}

__attribute__((used)) void *memset(void *to, int value, size_t length) {
    for (size_t i = 0; i < length; i++) ((uint8_t *)to)[i] = (uint8_t)value;
    return to;
}

int memcmp(const void *a, const void *b, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const int difference = ((const uint8_t *)a)[i] - ((const uint8_t *)b)[i];
        if (difference != 0) return difference;
    }
    return 0;
}

void erase(void *buffer, size_t length) {
    typedef volatile uint32_t __attribute__((may_alias)) word;
    for (word *at = buffer, *end = at + (length + 3) / 4; at != end; at++) *at = 0;
}
