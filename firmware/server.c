// The firmware: a self-test, then the host's commands on the engine, and one key that stays here.
#include <stdbool.h>

#include "dma.h"
#include "link.h"
#include "memory.h"
#include "signet.h"
#include "signet_io.h"
#include "soc.h"

enum { PROTOCOL_VERSION = 1, NO_KEY = 0xFF };
enum { HELLO = 1, START, INPUT, OUTPUT, CANCEL, KEEP, START_KEPT, FORGET, HOLD, HOLD_KEPT, RELEASE };

static signet_t engine;
static bool healthy;

// The request that may carry on the running command.
static struct {
    uint8_t kind;  // 0 if no command is running
    uint32_t sequence;
} expected;

static struct {
    uint8_t bytes[SIGNET_MAX_PRIVATE_KEY_BYTES];
    size_t length;  // 0 if there is none
    signet_alg_t alg;
} kept;

// A signature that leaves only once the engine has verified it. It waits in the reply's data, of
// which nothing is sent until then.
static struct {
    enum { NOTHING_HELD, SIGNING, VERIFYING } stage;
    uint8_t alg;
    size_t length;
} held;

static void drop_held(link_reply *reply) {
    if (held.length != 0) erase(reply->data, held.length);
    held.stage = NOTHING_HELD;
    held.length = 0;
}

static void forget(void) {
    erase(&kept, sizeof kept);
    SOC->leds &= ~(uint32_t)LED_KEY;
}

static size_t answer(link_reply *reply, link_answer what) {
    reply->answer = (uint8_t)what;
    return 0;
}

static void expect(const link_reply *reply, uint8_t kind) {
    expected.kind = kind;
    expected.sequence = reply->sequence + 1;
}

static void ask_for(link_reply *reply, uint8_t kind) {
    expect(reply, kind);
    reply->answer = kind == INPUT ? ANSWER_MORE_INPUT : ANSWER_MORE_OUTPUT;
}

// Ends a command whose output is the first `length` bytes of the reply.
static size_t finish(link_reply *reply, signet_result_t result, size_t length) {
    link_report(reply, &engine, result);
    if (result == SIGNET_OK && held.stage == NOTHING_HELD) return length;
    if (result == SIGNET_OK && held.stage == VERIFYING) {
        length = held.length;
        held.length = 0;
        return length;
    }
    if (result == SIGNET_OK) {
        held.length = length;
        expect(reply, RELEASE);
        return 0;
    }
    erase(reply->data, length);
    return 0;
}

static size_t give_output(link_reply *reply) {
    size_t length = 0;
    for (;;) {
        size_t ready = 0;
        signet_result_t result = signet_available(&engine, &ready);
        if (result != SIGNET_OK) return finish(reply, result, length);
        if (ready == 0) return finish(reply, signet_finish(&engine), length);
        if (length == LINK_REPLY_BYTES && held.stage != NOTHING_HELD) {  // No signature is so long.
            signet_abort(&engine);
            return finish(reply, SIGNET_ERR_OUTPUT, length);
        }
        if (length == LINK_REPLY_BYTES) {
            ask_for(reply, OUTPUT);
            return length;
        }
        if (ready > LINK_REPLY_BYTES - length) ready = LINK_REPLY_BYTES - length;
        result = signet_read(&engine, reply->data + length, ready);
        length += ready;
        if (result != SIGNET_OK) return finish(reply, result, length);
    }
}

static size_t take_input(const uint8_t *data, size_t length, bool last, link_reply *reply) {
    signet_result_t result = signet_write(&engine, data, length);
    if (result == SIGNET_OK && last) result = signet_end_input(&engine);
    if (result != SIGNET_OK) return finish(reply, result, 0);
    if (last) return give_output(reply);
    ask_for(reply, INPUT);
    return 0;
}

// A wider field would spill into the COMMAND register's other bits.
static bool fits(const link_request *request) {
    return request->op <= 15 && request->alg <= 15 && request->mode <= 3;
}

static signet_result_t start_command(const link_request *request) {
    return signet_start(
        &engine, SIGNET_COMMAND_OF(request->op, request->alg, request->mode, request->context_len));
}

static size_t start(const link_request *request, size_t length, link_reply *reply) {
    const bool with_kept = request->kind == START_KEPT || request->kind == HOLD_KEPT;
    const bool holding = request->kind == HOLD || request->kind == HOLD_KEPT;
    const bool signing = request->op == SIGNET_OP_SIGN || request->op == SIGNET_OP_SIGN_FROM_SEED;
    if (!fits(request) || (holding && !signing)) return answer(reply, ANSWER_BAD_REQUEST);
    // Any other command could take the key for data, and give it away.
    if (with_kept && request->op != SIGNET_OP_SIGN && request->op != SIGNET_OP_CHECK_KEY) {
        return answer(reply, ANSWER_BAD_REQUEST);
    }
    if (with_kept && (kept.length == 0 || request->alg != kept.alg)) {
        return finish(reply, SIGNET_ERR_NO_KEY, 0);
    }
    if (holding) {
        held.stage = SIGNING;
        held.alg = request->alg;
    }
    signet_result_t result = start_command(request);
    if (result == SIGNET_OK && with_kept) result = signet_write(&engine, kept.bytes, kept.length);
    if (result != SIGNET_OK) return finish(reply, result, 0);
    return take_input(request->data, length, request->last, reply);
}

// Where the signature lies in a verification's packet, by algorithm.
static const uint16_t signature_offsets[16] = {
    // generated: signature offsets
    [SIGNET_ML_DSA_44] = 32,
    [SIGNET_ML_DSA_65] = 32,
    [SIGNET_ML_DSA_87] = 32,
    [SIGNET_DILITHIUM2] = 32,
    [SIGNET_DILITHIUM3] = 32,
    [SIGNET_DILITHIUM5] = 32,
    [SIGNET_QTESLA_I] = 1504,
    [SIGNET_QTESLA_II] = 2336,
    [SIGNET_QTESLA_III] = 3104,
    [SIGNET_QTESLA_V] = 6432,
    // end generated
};

// Verifies the held signature. The data is the packet without it.
static size_t release(const link_request *request, size_t length, link_reply *reply) {
    const size_t offset = signature_offsets[held.alg];
    if (!fits(request) || request->op != SIGNET_OP_VERIFY || request->alg != held.alg ||
        length < offset) {
        return answer(reply, ANSWER_BAD_REQUEST);
    }
    held.stage = VERIFYING;
    signet_result_t result = start_command(request);
    if (result == SIGNET_OK) result = signet_write(&engine, request->data, offset);
    if (result == SIGNET_OK) result = signet_write(&engine, reply->data, held.length);
    if (result == SIGNET_OK) result = signet_pad(&engine);
    if (result != SIGNET_OK) return finish(reply, result, 0);
    return take_input(request->data + offset, length - offset, request->last, reply);
}

// Keeps the key of a seed, or an expanded key that passes its check, and gives the public key.
static size_t keep(const link_request *request, size_t length, link_reply *reply) {
    const signet_alg_t alg = (signet_alg_t)request->alg;
    const size_t key_length = signet_private_key_bytes(alg);
    if (kept.length != 0) return answer(reply, ANSWER_KEY_EXISTS);
    if (key_length == 0 || (length != SIGNET_SEED_BYTES && length != key_length)) {
        return answer(reply, ANSWER_BAD_REQUEST);
    }
    signet_result_t result;
    if (length == SIGNET_SEED_BYTES) {
        result = signet_keygen(&engine, alg, reply->data, kept.bytes, request->data);
    } else {
        const signet_key_t key = {alg, SIGNET_KEY_BYTES, request->data, length};
        result = signet_public_key(&engine, &key, reply->data);
        memcpy(kept.bytes, request->data, length);
    }
    kept.length = key_length;
    kept.alg = alg;
    SOC->leds |= LED_KEY;
    if (result != SIGNET_OK) forget();
    return finish(reply, result, signet_public_key_bytes(alg));
}

static size_t hello(link_reply *reply) {
    const struct {
        uint16_t version, kept_alg;
        uint32_t capabilities, build, limits;
    } identity = {
        PROTOCOL_VERSION,
        kept.length ? (uint16_t)kept.alg : NO_KEY,
        engine.capabilities,
        signet_io_read(engine.base, SIGNET_REG_BUILD),
        signet_io_read(engine.base, SIGNET_REG_LIMITS),
    };
    signet_zeroize(&engine);
    memcpy(reply->data, &identity, sizeof identity);
    reply->answer = ANSWER_DONE;
    return sizeof identity;
}

static size_t dispatch(const link_request *request, size_t length, bool follows,
                       link_reply *reply) {
    switch (request->kind) {
        case HELLO:
            return hello(reply);
        case START:
        case START_KEPT:
        case HOLD:
        case HOLD_KEPT:
            return start(request, length, reply);
        case RELEASE:
            if (!follows) return answer(reply, ANSWER_OUT_OF_ORDER);
            return release(request, length, reply);
        case INPUT:
            if (!follows) return answer(reply, ANSWER_OUT_OF_ORDER);
            return take_input(request->data, length, request->last, reply);
        case OUTPUT:
            if (!follows) return answer(reply, ANSWER_OUT_OF_ORDER);
            return give_output(reply);
        case CANCEL:
            return answer(reply, ANSWER_DONE);
        case KEEP:
            return keep(request, length, reply);
        case FORGET:
            forget();
            return answer(reply, ANSWER_DONE);
        default:
            return answer(reply, ANSWER_BAD_REQUEST);
    }
}

static size_t handle(const link_request *request, size_t length, link_reply *reply) {
    if (!healthy) return answer(reply, ANSWER_SELF_TEST_FAILED);
    const bool running = expected.kind != 0;
    const bool follows =
        running && request->kind == expected.kind && request->sequence == expected.sequence;
    expected.kind = 0;
    if (running && !follows) {
        signet_abort(&engine);
        drop_held(reply);
    }
    const size_t reply_length = dispatch(request, length, follows, reply);
    if (expected.kind == 0) drop_held(reply);
    return reply_length;
}

int main(void) {
    SOC->leds = LED_WORKING;
    healthy = signet_init(&engine, SOC_ENGINE_BASE) == SIGNET_OK;
    dma_attach(&engine);
    healthy = healthy && signet_self_test(&engine) == SIGNET_OK;
    SOC->leds = healthy ? LED_READY : LED_FAULT;
    link_serve(handle);
}
