// A program for `signet bench --device soc`: it times calls of the driver, and of the co-design
// example, on keys and signatures that stay in RAM.
#include "codesign.h"
#include "dma.h"
#include "link.h"
#include "memory.h"
#include "signet.h"
#include "soc.h"

enum { PUT_PUBLIC_KEY = 16, PUT_PRIVATE_KEY, PUT_SIGNATURE, KEYGEN, SIGN, VERIFY, CODESIGN };

static signet_t engine;
static _Alignas(4) uint8_t pk[SIGNET_MAX_PUBLIC_KEY_BYTES], sk[SIGNET_MAX_PRIVATE_KEY_BYTES];
static uint32_t signature[(SIGNET_MAX_SIGNATURE_BYTES + 3) / 4];

static size_t put(void *to, size_t room, const link_request *request, size_t length,
                  link_reply *reply) {
    reply->answer = length <= room ? ANSWER_DONE : ANSWER_BAD_REQUEST;
    if (length <= room) memcpy(to, request->data, length);
    return 0;
}

// The data is a seed, or a context and a message.
static signet_result_t call(const link_request *request, size_t length) {
    const signet_alg_t alg = (signet_alg_t)request->alg;
    const signet_key_t private_key = {alg, SIGNET_KEY_BYTES, sk, signet_private_key_bytes(alg)};
    const signet_key_t public_key = {alg, SIGNET_KEY_BYTES, pk, signet_public_key_bytes(alg)};
    const signet_options_t options = {.context = request->data,
                                      .context_len = request->context_len};
    const uint8_t *message = request->data + options.context_len;
    uint8_t *sig = (uint8_t *)signature;
    if (length < options.context_len) return SIGNET_ERR_ARGUMENT;
    length -= options.context_len;
    switch (request->kind) {
        case KEYGEN:
            return signet_keygen(&engine, alg, pk, sk, request->data);
        case SIGN:
            return signet_sign(&engine, &private_key, &options, NULL, message, length, sig);
        case VERIFY:
            return signet_verify(&engine, &public_key, &options, sig, signet_signature_bytes(alg),
                                 message, length);
        case CODESIGN:
            return codesign_verify(&engine, alg, pk, sig, options.context, options.context_len,
                                   message, length);
        default:
            return SIGNET_ERR_ARGUMENT;
    }
}

static size_t handle(const link_request *request, size_t length, link_reply *reply) {
    if (request->kind == PUT_PUBLIC_KEY) return put(pk, sizeof pk, request, length, reply);
    if (request->kind == PUT_PRIVATE_KEY) return put(sk, sizeof sk, request, length, reply);
    if (request->kind == PUT_SIGNATURE) {
        return put(signature, sizeof signature, request, length, reply);
    }
    if (request->kind == SIGN) erase(signature, sizeof signature);

    const uint32_t start = SOC->cycles;
    const signet_result_t result = call(request, length);
    struct {
        uint32_t cycles, signature_sum;  // The sum spares the signature its way over the line.
    } timing = {SOC->cycles - start, 0};

    for (size_t i = 0; i < sizeof signature / 4; i++) timing.signature_sum += signature[i];
    link_report(reply, &engine, result);
    memcpy(reply->data, &timing, sizeof timing);
    return sizeof timing;
}

int main(void) {
    SOC->leds = signet_init(&engine, SOC_ENGINE_BASE) == SIGNET_OK ? LED_READY : LED_FAULT;
    dma_attach(&engine);
    link_serve(handle);
}
