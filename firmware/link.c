#include "link.h"

#include <stdbool.h>

#include "memory.h"
#include "soc.h"
#include "uart.h"

#define REQUEST_HEADER offsetof(link_request, data)
#define REPLY_HEADER offsetof(link_reply, data)

static link_request request;
static link_reply reply;

static size_t receive(frame_parser *parser) {
    for (;;) {
        const size_t length = frame_parse(parser, uart_get());
        if (length >= REQUEST_HEADER) return length;
    }
}

void link_serve(link_handler *handle) {
    frame_parser parser;
    size_t reply_length = 0;
    frame_parser_init(&parser, (uint8_t *)&request, sizeof request);
    uart_start_heartbeat();
    for (;;) {
        const size_t length = receive(&parser);
        const uint32_t start = SOC->cycles;
        const bool fresh = reply_length == 0 || request.sequence != reply.sequence;
        uart_set_working(true);
        if (fresh) {
            // A reply may hold a key, but has to stay until the host moves on.
            erase(&reply, reply_length);
            reply.sequence = request.sequence;
            reply_length = REPLY_HEADER + handle(&request, length - REQUEST_HEADER, &reply);
        }
        erase(&request, parser.dirty);
        parser.dirty = 0;
        uart_set_working(false);
        if (fresh) reply.service_cycles = SOC->cycles - start;
        frame_send((const uint8_t *)&reply, reply_length, uart_put);
    }
}

void link_report(link_reply *to, const signet_t *engine, signet_result_t result) {
    enum { STATUS_OK = 1 };
    const uint64_t cycles = signet_cycles(engine);
    to->answer = result > SIGNET_ERR_ARGUMENT ? ANSWER_DONE : ANSWER_DRIVER_FAILED;
    to->status = (uint8_t)(result == SIGNET_OK ? STATUS_OK : -result);
    to->attempts = (uint16_t)signet_attempts(engine);
    to->cycles[0] = (uint32_t)cycles;
    to->cycles[1] = (uint32_t)(cycles >> 32);
}
