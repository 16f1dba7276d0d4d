// Requests and replies over the UART: docs/soc.md has the protocol. Fields are little-endian.
#ifndef LINK_H
#define LINK_H

#include <stddef.h>
#include <stdint.h>

#include "frame.h"
#include "signet.h"

enum { LINK_DATA_BYTES = 8192 };

// A longer output takes several replies, but a signature that is held must fit in one.
#ifndef LINK_REPLY_BYTES
#define LINK_REPLY_BYTES LINK_DATA_BYTES
#endif

typedef struct {
    uint32_t sequence;
    uint8_t kind, last, op, alg, mode, context_len, reserved[2];
    uint8_t data[LINK_DATA_BYTES + FRAME_CRC_BYTES];
} link_request;

typedef enum {
    ANSWER_DONE = 0x80,  // with the engine's status
    ANSWER_MORE_INPUT,
    ANSWER_MORE_OUTPUT,
    ANSWER_BAD_REQUEST,
    ANSWER_OUT_OF_ORDER,
    ANSWER_SELF_TEST_FAILED,
    ANSWER_DRIVER_FAILED,  // with minus the driver's result as the status
    ANSWER_KEY_EXISTS
} link_answer;

typedef struct {
    uint32_t sequence;
    uint8_t answer, status;
    uint16_t attempts;
    uint32_t cycles[2];       // the engine's count
    uint32_t service_cycles;  // from the request's end to the reply's start
    uint8_t data[LINK_REPLY_BYTES];
} link_reply;

// Takes a request with `length` bytes of data, fills in a reply, and returns the length of its
// data. What was sent of the last reply starts as zeros.
typedef size_t link_handler(const link_request *request, size_t length, link_reply *reply);

// Hands each request to `handle` once, however often the host has to send it.
_Noreturn void link_serve(link_handler *handle);

// Answers with a result of the driver's, and the engine's counters.
void link_report(link_reply *reply, const signet_t *engine, signet_result_t result);

#endif
