// The C library's functions that the firmware and the compiler need.
#ifndef MEMORY_H
#define MEMORY_H

#include <stddef.h>

void *memcpy(void *restrict to, const void *restrict from, size_t length);
void *memset(void *to, int value, size_t length);
int memcmp(const void *a, const void *b, size_t length);

// Zeros an aligned buffer in whole words, even if nothing reads it again.
void erase(void *buffer, size_t length);

#endif
