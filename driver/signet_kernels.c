/* The kernel commands, for software that sequences a scheme itself. */
#include "signet_internal.h"

#define MAX_ROWS 8
#define NO_ALGORITHM 3

signet_result_t signet_shake_begin(signet_t *dev, signet_xof_t xof, size_t out_len) {
  if (xof != SIGNET_SHAKE128 && xof != SIGNET_SHAKE256)
    return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(signet_start(dev, SIGNET_COMMAND_OF(xof, 0, 0, 0)));
  return signet_write_length(dev, out_len);
}

signet_result_t signet_shake(signet_t *dev, signet_xof_t xof, uint8_t *out, size_t out_len,
                             const uint8_t *in, size_t in_len) {
  signet_result_t result;
  if (!out_len) return dev->running ? signet_fail(dev, SIGNET_ERR_ORDER) : SIGNET_OK;
  if (!out) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(signet_shake_begin(dev, xof, out_len));
  SIGNET_TRY(signet_write(dev, in, in_len));
  SIGNET_TRY(signet_end_input(dev));
  result = signet_read(dev, out, out_len);
  if (result == SIGNET_OK) result = signet_finish(dev);
  return signet_clear_unless(result, out, out_len);
}

signet_result_t signet_hash_begin(signet_t *dev, signet_hash_t hash) {
  if ((unsigned)hash > SIGNET_SHA3_512) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  return signet_start(dev, SIGNET_COMMAND_OF(hash, NO_ALGORITHM, 0, 0));
}

signet_result_t signet_hash_end(signet_t *dev, uint8_t *digest) {
  const uint32_t hash = SIGNET_FIELD(dev->command, SIGNET_COMMAND_OP);
  signet_result_t result;
  if (SIGNET_FIELD(dev->command, SIGNET_COMMAND_ALG) != NO_ALGORITHM || hash > SIGNET_SHA3_512)
    return signet_fail(dev, SIGNET_ERR_ORDER);
  if (!digest) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(signet_end_input(dev));
  result = signet_read(dev, digest, SIGNET_HASH_BYTES(hash));
  if (result == SIGNET_OK) result = signet_finish(dev);
  return signet_clear_unless(result, digest, SIGNET_HASH_BYTES(hash));
}

signet_result_t signet_hash(signet_t *dev, signet_hash_t hash, uint8_t *digest, const uint8_t *in,
                            size_t in_len) {
  SIGNET_TRY(signet_hash_begin(dev, hash));
  SIGNET_TRY(signet_write(dev, in, in_len));
  return signet_hash_end(dev, digest);
}

static signet_result_t write_polynomials(signet_t *dev, const signet_poly_t *in, size_t count) {
  for (; count; count--) SIGNET_TRY(signet_write_words(dev, in++->coeffs, SIGNET_N));
  return SIGNET_OK;
}

/* A result may be an operand, so a command that gives no output leaves it as it was. */
static signet_result_t read_polynomials(signet_t *dev, signet_poly_t *out, size_t count) {
  signet_result_t result = SIGNET_OK;
  size_t i, available;
  SIGNET_TRY(signet_end_input(dev));
  SIGNET_TRY(signet_available(dev, &available));
  if (!available) {
    SIGNET_TRY(signet_finish(dev));
    return SIGNET_ERR_OUTPUT;
  }
  for (i = 0; i < count && result == SIGNET_OK; i++)
    result = signet_read_words(dev, out[i].coeffs, SIGNET_N);
  if (result == SIGNET_OK) result = signet_finish(dev);
  return signet_clear_unless(result, out, count * sizeof *out);
}

static signet_result_t transform(signet_t *dev, uint32_t op, signet_poly_t *out,
                                 const signet_poly_t *in) {
  if (!out || !in) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(signet_start(dev, SIGNET_COMMAND_OF(op, 0, 0, 0)));
  SIGNET_TRY(write_polynomials(dev, in, 1));
  return read_polynomials(dev, out, 1);
}

static signet_result_t combine(signet_t *dev, uint32_t command, signet_poly_t *out,
                               const signet_poly_t *a, const signet_poly_t *b, size_t count) {
  if (!out || !a || !b) return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(signet_start(dev, command));
  SIGNET_TRY(write_polynomials(dev, a, count));
  SIGNET_TRY(write_polynomials(dev, b, count));
  return read_polynomials(dev, out, count);
}

signet_result_t signet_expand_a(signet_t *dev, signet_poly_t *entry,
                                const uint8_t rho[SIGNET_RHO_BYTES], unsigned row, unsigned column) {
  if (!entry || !rho || row >= MAX_ROWS || column >= MAX_ROWS)
    return signet_fail(dev, SIGNET_ERR_ARGUMENT);
  SIGNET_TRY(signet_start(dev, SIGNET_COMMAND_OF(SIGNET_OP_EXPAND_A, 0, 0, 16 * row + column)));
  SIGNET_TRY(signet_write(dev, rho, SIGNET_RHO_BYTES));
  return read_polynomials(dev, entry, 1);
}

signet_result_t signet_add(signet_t *dev, signet_alg_t alg, signet_poly_t *sum,
                           const signet_poly_t *a, const signet_poly_t *b) {
  if ((unsigned)alg > SIGNET_ML_DSA_87) return signet_fail(dev, SIGNET_ERR_UNSUPPORTED);
  return combine(dev, SIGNET_COMMAND_OF(SIGNET_OP_ADD, alg, 0, 0), sum, a, b, 4 + 2 * (size_t)alg);
}

signet_result_t signet_ntt(signet_t *dev, signet_poly_t *out, const signet_poly_t *in) {
  return transform(dev, SIGNET_OP_NTT, out, in);
}

signet_result_t signet_inverse_ntt(signet_t *dev, signet_poly_t *out, const signet_poly_t *in) {
  return transform(dev, SIGNET_OP_INVERSE_NTT, out, in);
}

signet_result_t signet_pointwise(signet_t *dev, signet_poly_t *product, const signet_poly_t *a,
                                 const signet_poly_t *b) {
  return combine(dev, SIGNET_COMMAND_OF(SIGNET_OP_POINTWISE, 0, 0, 0), product, a, b, 1);
}
