#include "codesign.h"

#include <stdbool.h>

#include "memory.h"

#define TRY(call)                                 \
    do {                                          \
        const signet_result_t tried = (call);     \
        if (tried != SIGNET_OK) return tried;     \
    } while (0)

enum { Q = SIGNET_Q, N = SIGNET_N, D = 13, T1_BITS = 10, TR_BYTES = 64, MAX_K = 8 };

// FIPS 204, Table 1.
typedef struct {
    unsigned k, l, tau, omega, commitment_bytes, z_bits, w1_bits;
    int32_t beta, gamma2;
} level;

static const level levels[] = {
    [SIGNET_ML_DSA_44] = {4, 4, 39, 80, 32, 18, 6, 78, (Q - 1) / 88},
    [SIGNET_ML_DSA_65] = {6, 5, 49, 55, 48, 20, 4, 196, (Q - 1) / 32},
    [SIGNET_ML_DSA_87] = {8, 7, 60, 75, 64, 20, 4, 120, (Q - 1) / 32},
};

static signet_poly_t w[MAX_K], terms[MAX_K], factor;
static uint8_t mu_and_w1[SIGNET_MU_BYTES + MAX_K * N / 2];

// Algorithm 18, SimpleBitUnpack. Returns what follows the polynomial.
static const uint8_t *unpack(signet_poly_t *poly, const uint8_t *bytes, unsigned width) {
    uint32_t bits = 0;
    unsigned count = 0;
    for (unsigned i = 0; i < N; i++) {
        for (; count < width; count += 8) bits |= (uint32_t)*bytes++ << count;
        poly->coeffs[i] = bits & ((1u << width) - 1);
        bits >>= width;
        count -= width;
    }
    return bytes;
}

// Algorithm 16, SimpleBitPack.
static uint8_t *pack(uint8_t *bytes, const signet_poly_t *poly, unsigned width) {
    uint32_t bits = 0;
    unsigned count = 0;
    for (unsigned i = 0; i < N; i++) {
        bits |= poly->coeffs[i] << count;
        for (count += width; count >= 8; count -= 8, bits >>= 8) *bytes++ = (uint8_t)bits;
    }
    return bytes;
}

// Algorithm 21's checks: positions rise within a row, counts never fall, and the rest is zero.
static bool hints_are_canonical(const level *p, const uint8_t *hints) {
    unsigned first = 0;
    for (unsigned row = 0; row < p->k; row++) {
        const unsigned end = hints[p->omega + row];
        if (end < first || end > p->omega) return false;
        for (unsigned i = first + 1; i < end; i++) {
            if (hints[i - 1] >= hints[i]) return false;
        }
        first = end;
    }
    for (; first < p->omega; first++) {
        if (hints[first] != 0) return false;
    }
    return true;
}

// Turns the packed values into z mod q, and says whether they are within the bound.
static bool centre_response(const level *p, signet_poly_t *poly) {
    const int32_t gamma1 = 1 << (p->z_bits - 1), bound = gamma1 - p->beta;
    for (unsigned i = 0; i < N; i++) {
        const int32_t z = gamma1 - (int32_t)poly->coeffs[i];
        if (z >= bound || z <= -bound) return false;
        poly->coeffs[i] = (uint32_t)(z < 0 ? z + Q : z);
    }
    return true;
}

// Algorithms 36 and 40, Decompose and UseHint, with the hinted positions from `hint` to `end`.
static void use_hints(const level *p, signet_poly_t *poly, const uint8_t *hint,
                      const uint8_t *end) {
    const int32_t alpha = 2 * p->gamma2, buckets = (Q - 1) / alpha;
    for (unsigned i = 0; i < N; i++) {
        const int32_t r = (int32_t)poly->coeffs[i];
        int32_t high = (r + p->gamma2 - 1) / alpha;
        if (hint != end && *hint == i) {
            hint++;
            high += r > high * alpha ? 1 : -1;
        }
        if (high < 0) high += buckets;
        if (high >= buckets) high -= buckets;
        poly->coeffs[i] = (uint32_t)high;
    }
}

// Algorithm 29, SampleInBall, but negated: the challenge is only ever subtracted.
static signet_result_t minus_challenge(signet_t *engine, const level *p, signet_poly_t *c,
                                       const uint8_t *commitment) {
    uint8_t signs[8], j;
    erase(c, sizeof *c);
    // How much is needed is not known: ask for plenty, and abort.
    TRY(signet_shake_begin(engine, SIGNET_SHAKE256, 1u << 20));
    TRY(signet_write(engine, commitment, p->commitment_bytes));
    TRY(signet_end_input(engine));
    TRY(signet_read(engine, signs, sizeof signs));
    for (unsigned n = 0; n < p->tau; n++) {
        const unsigned i = N - p->tau + n;
        do {
            TRY(signet_read(engine, &j, 1));
        } while (j > i);
        c->coeffs[i] = c->coeffs[j];
        c->coeffs[j] = signs[n / 8] >> n % 8 & 1 ? 1 : Q - 1;
    }
    signet_abort(engine);
    return SIGNET_OK;
}

static signet_result_t hash_message(signet_t *engine, uint8_t *mu, const uint8_t *pk, size_t pk_len,
                                    const uint8_t *context, size_t context_len,
                                    const uint8_t *message, size_t message_len) {
    uint8_t tr[TR_BYTES];
    const uint8_t prefix[] = {0, (uint8_t)context_len};
    TRY(signet_shake(engine, SIGNET_SHAKE256, tr, sizeof tr, pk, pk_len));
    TRY(signet_shake_begin(engine, SIGNET_SHAKE256, SIGNET_MU_BYTES));
    TRY(signet_write(engine, tr, sizeof tr));
    TRY(signet_write(engine, prefix, sizeof prefix));
    TRY(signet_write(engine, context, context_len));
    TRY(signet_write(engine, message, message_len));
    TRY(signet_end_input(engine));
    TRY(signet_read(engine, mu, SIGNET_MU_BYTES));
    return signet_finish(engine);
}

signet_result_t codesign_verify(signet_t *engine, signet_alg_t alg, const uint8_t *pk,
                                const uint8_t *sig, const uint8_t *context, size_t context_len,
                                const uint8_t *message, size_t message_len) {
    if (alg > SIGNET_ML_DSA_87) return SIGNET_ERR_UNSUPPORTED;
    if (context_len > SIGNET_MAX_CONTEXT_BYTES) return SIGNET_ERR_ARGUMENT;
    const level *p = &levels[alg];
    const uint8_t *rho = pk, *t1 = pk + SIGNET_RHO_BYTES, *z = sig + p->commitment_bytes;
    const uint8_t *hints = z + p->l * p->z_bits * (N / 8);
    if (!hints_are_canonical(p, hints)) return SIGNET_ERR_INVALID;

    // w = -c * t1 * 2^d
    TRY(minus_challenge(engine, p, &factor, sig));
    TRY(signet_ntt(engine, &factor, &factor));
    for (unsigned row = 0; row < p->k; row++) {
        t1 = unpack(&w[row], t1, T1_BITS);
        for (unsigned i = 0; i < N; i++) w[row].coeffs[i] <<= D;
        TRY(signet_ntt(engine, &w[row], &w[row]));
        TRY(signet_pointwise(engine, &w[row], &w[row], &factor));
    }

    // w += A * z, a column at a time
    for (unsigned column = 0; column < p->l; column++) {
        z = unpack(&factor, z, p->z_bits);
        if (!centre_response(p, &factor)) return SIGNET_ERR_INVALID;
        TRY(signet_ntt(engine, &factor, &factor));
        for (unsigned row = 0; row < p->k; row++) {
            TRY(signet_expand_a(engine, &terms[row], rho, row, column));
            TRY(signet_pointwise(engine, &terms[row], &terms[row], &factor));
        }
        TRY(signet_add(engine, alg, w, w, terms));
    }

    // The signature is valid if mu and w's high bits hash to its commitment.
    uint8_t *end = mu_and_w1 + SIGNET_MU_BYTES, commitment[64];
    for (unsigned row = 0, first = 0; row < p->k; first = hints[p->omega + row++]) {
        TRY(signet_inverse_ntt(engine, &w[row], &w[row]));
        use_hints(p, &w[row], hints + first, hints + hints[p->omega + row]);
        end = pack(end, &w[row], p->w1_bits);
    }
    TRY(hash_message(engine, mu_and_w1, pk, signet_public_key_bytes(alg), context, context_len,
                     message, message_len));
    TRY(signet_shake(engine, SIGNET_SHAKE256, commitment, p->commitment_bytes, mu_and_w1,
                     (size_t)(end - mu_and_w1)));
    return memcmp(commitment, sig, p->commitment_bytes) == 0 ? SIGNET_OK : SIGNET_ERR_INVALID;
}
