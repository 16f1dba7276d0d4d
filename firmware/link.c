#include "link.h"

#include <stdbool.h>

#include "memory.h"
#include "soc.h"

#define REQUEST_HEADER offsetof(link_request, data)
#define REPLY_HEADER offsetof(link_reply, data)

static link_request request;
static link_reply reply;
static volatile bool heard, working;

// The heartbeat: a delimiter at each tick while a request arrives or runs. So the host can take
// silence for loss, however long an operation takes.
__attribute__((interrupt, aligned(4))) static void on_trap(void) {
    int32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause >= 0) __asm__ volatile("j _start");
    SOC->tick = 0;
    if ((heard || working) && SOC->uart_idle) SOC->uart_data = FRAME_END;
    heard = false;
}

static void start_heartbeat(void) {
    enum { TIMER_ENABLE = 1 << 7, INTERRUPT_ENABLE = 1 << 3 };
    __asm__ volatile("csrw mtvec, %0" : : "r"(on_trap));
    __asm__ volatile("csrw mie, %0" : : "r"(TIMER_ENABLE));
    __asm__ volatile("csrs mstatus, %0" : : "r"(INTERRUPT_ENABLE));
}

static size_t receive(frame_parser *parser) {
    for (;;) {
        const int32_t byte = SOC->uart_data;
        if (byte < 0) continue;
        heard = true;
        const size_t length = frame_parse(parser, (uint8_t)byte);
        if (length >= REQUEST_HEADER) return length;
    }
}

static void put(uint8_t byte) { SOC->uart_data = byte; }

void link_serve(link_handler *handle) {
    frame_parser parser;
    size_t reply_length = 0;
    frame_parser_init(&parser, (uint8_t *)&request, sizeof request);
    start_heartbeat();
    for (;;) {
        const size_t length = receive(&parser);
        const uint32_t start = SOC->cycles;
        const bool fresh = reply_length == 0 || request.sequence != reply.sequence;
        working = true;
        SOC->leds |= LED_WORKING;
        if (fresh) {
            // A reply may hold a key, but has to stay until the host moves on.
            erase(&reply, reply_length);
            reply.sequence = request.sequence;
            reply_length = REPLY_HEADER + handle(&request, length - REQUEST_HEADER, &reply);
        }
        erase(&request, parser.dirty);
        parser.dirty = 0;
        SOC->leds &= ~(uint32_t)LED_WORKING;
        heard = working = false;
        if (fresh) reply.service_cycles = SOC->cycles - start;
        frame_send((const uint8_t *)&reply, reply_length, put);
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
