#ifndef SELF_TEST_H
#define SELF_TEST_H

#include <stdbool.h>

#include "signet.h"

// Runs a known answer through each operation that the engine has, and a changed message through
// each verification.
bool self_test(signet_t *engine);

#endif
