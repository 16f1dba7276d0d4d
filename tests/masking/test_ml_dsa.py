"""Every secret step of key generation and signing on the masked units gives dilithium-py's bytes.

The library also does the public steps: it expands A, hashes w1 and makes the hints.
"""

import hashlib
import itertools

import numpy as np
import pytest

from signet.microcode.isa import Factor, Mac, Ntt, Transform
from signet.schemes.mldsa.masked.isa import (
    SAMPLE_ADDR,
    SAMPLE_WORDS,
    Carry,
    MaskedLoad,
    MaskedMove,
    MaskedStore,
    Rounding,
    Secret,
)
from signet.spec.algorithms import Q
from verification.leakage.units.bench import Bench, Script, from_pairs
from verification.leakage.units.shares import Splitter
from verification.support import reference

SEED, RHO, SECRET_SEED, K, SECRETS, MASK = 0, 4, 8, 16, 20, 210
CHALLENGE = 7


def as_words(data):
    return np.frombuffer(data, np.uint64)


def finish(mac):
    return Mac(**{**vars(mac), "finish": 1}), Ntt(Transform.INVERSE)


def hash_seed(script, end, nonce):
    return script.run(MaskedMove(Carry.ABSORB, SECRET_SEED, 8), MaskedMove(end, value=nonce))


def multiply_row(script, alg, matrix, i):
    for j in range(alg.l):
        script.matrix(matrix[i, j].coeffs)
        script.run(Mac(Factor.MATRIX, 0, j, i, add=j > 0, keep=1, finish=1))


def generate(units, alg, seed_shares):
    """Returns rho, t, and K, s1 and s2 in two shares."""
    script = Script().receive(SEED, *seed_shares)
    script.run(
        MaskedMove(Carry.ABSORB, SEED, 4), MaskedMove(Carry.NONCE, value=alg.k + 256 * alg.l)
    )
    script.run(MaskedMove(Carry.SQUEEZE, RHO, 16), MaskedMove(Carry.OPEN, RHO, 4))
    rho = units.run(alg, script).output.tobytes()

    # Each polynomial is sampled while the next is squeezed, so both units write at once.
    script, row_words, count = Script(), 4 * alg.secret_bits, alg.l + alg.k
    for r in range(count + 1):
        hash_seed(script, Carry.NONCE, r)
        script.start(MaskedMove(Carry.SQUEEZE, SAMPLE_ADDR + r % 2 * SAMPLE_WORDS, SAMPLE_WORDS))
        if r:
            script.run(MaskedLoad(Secret.SAMPLE, 0, SECRETS + (r - 1) * row_words, (r - 1) % 2))
            script.run(Ntt(Transform.TO_VECTOR, 0, r - 1))
        script.join()
    matrix = reference.scheme(alg)._expand_matrix_from_seed(rho)
    for i in range(alg.k):
        multiply_row(script, alg, matrix, i)
        script.matrix([1] * 256).run(*finish(Mac(Factor.MATRIX, 0, alg.l + i, i, add=1))).open(0)
    t = from_pairs(units.run(alg, script).output).reshape(alg.k, 256)

    sends = (MaskedMove(kind, K, 4 + count * row_words) for kind in (Carry.SEND, Carry.SEND_SECOND))
    return rho, t, units.run(alg, Script().run(*sends)).output.reshape(2, -1)


def sign(units, alg, sk, shares, mu):
    scheme, row_words = reference.scheme(alg), 4 * alg.secret_bits
    rho, *_, t0 = scheme._unpack_sk(sk)
    matrix = scheme._expand_matrix_from_seed(rho)

    script = Script().receive(K, *shares).run(MaskedMove(Carry.ABSORB, K, 4))
    script.feed(Carry.ABSORB_PUBLIC, 0, as_words(reference.DETERMINISTIC + mu))
    script.run(MaskedMove(Carry.END), MaskedMove(Carry.SQUEEZE, SECRET_SEED, 8))
    for r in range(alg.l + alg.k):
        load = MaskedLoad(Secret.KEY if r < alg.l else Secret.MINUS_KEY, 0, SECRETS + r * row_words)
        script.run(load, Ntt(Transform.TO_KEY, 0, r))
    assert not units.run(alg, script).refusals

    responses = [finish(Mac(Factor.RESPONSE, j, j)) for j in range(alg.l)]
    for nonce in itertools.count(step=alg.l):
        script, w1_words = Script(), 4 * alg.high_bits
        for j in range(alg.l):
            hash_seed(script, Carry.RETRY_NONCE, j).run(
                MaskedMove(Carry.SQUEEZE, MASK, 4 * alg.mask_bits)
            )
            script.run(MaskedLoad(Secret.MASK, 0, MASK), Ntt(Transform.TO_VECTOR, 0, j))
        for i in range(alg.k):
            multiply_row(script, alg, matrix, i)
            script.run(Ntt(Transform.INVERSE), MaskedStore(Rounding.HIGH, 0, i, i * w1_words))
        w1 = units.run(alg, script, nonce=nonce).w1[: alg.k * w1_words].tobytes()
        commitment = hashlib.shake_256(mu + w1).digest(scheme.c_tilde_bytes)

        challenge = np.array(scheme.R.sample_in_ball(commitment, alg.tau).coeffs) % Q
        script = Script().write(0, challenge, is_factor=True)
        script.run(Ntt(Transform.TO_CHALLENGE, 0, CHALLENGE))
        for i in range(alg.k):
            script.run(*finish(Mac(Factor.KEY, alg.l + i, CHALLENGE, i, add=1, keep=1)))
            script.run(MaskedStore(Rounding.CHECK_LOW, 0, i))
        for response in responses:
            script.run(*response, MaskedStore(Rounding.CHECK_Z))
        if not units.run(alg, script).rejections:
            break

    script = Script()
    for response in responses:
        script.run(*response).open(0)
    for i in range(alg.k):
        script.write(0, np.array(t0[i, 0].coeffs) % Q).run(Ntt(Transform.TO_KEY, 0, 15))
        script.run(*finish(Mac(Factor.KEY, 15, CHALLENGE, i, add=1))).open(0, row=i)
    output = units.run(alg, script).output
    opened = [scheme.R(row.tolist()) for row in from_pairs(output).reshape(-1, 256)]
    highs = from_pairs(output >> np.uint64(46), 6).reshape(-1, 256)
    hints = [
        scheme.R((moved.high_bits(2 * alg.gamma2).coeffs != kept).astype(int).tolist())
        for moved, kept in zip(opened[alg.l :], highs[alg.l :], strict=True)
    ]
    return scheme._pack_sig(commitment, scheme.M.vector(opened[: alg.l]), scheme.M.vector(hints))


def test_key_and_signature(units, generator, alg):
    scheme, (pk, sk) = reference.scheme(alg), reference.keys(alg)
    rho, t, shares = generate(
        units, alg, Splitter(units, generator).boolean(as_words(reference.SEED))
    )
    t1, _ = scheme.M.vector([scheme.R(row.tolist()) for row in t]).power_2_round(scheme.d)
    assert scheme._pack_pk(rho, t1) == pk
    secrets = sk[32:64] + sk[reference.s1_offset(alg) : reference.t0_offset(alg)]
    assert (shares[0] ^ shares[1]).tobytes() == secrets

    units.run(alg, Script().wipe().reseed(generator))
    message = reference.message_with_attempts(alg, 3)
    mu = scheme.prehash_external_mu(pk, message)
    assert sign(units, alg, sk, shares, mu) == reference.sign(alg, message)


@pytest.mark.parametrize("cycles", [20, 60, 140, 290, 600])
def test_wipe_leaves_nothing_of_the_key_or_the_masks(strict_library, cycles):
    """Two runs with other secrets and entropy, cut short with every unit busy, end in one state."""
    alg, states = reference.ML_DSA_44, []
    for number in (1, 2):
        units, generator = Bench(strict_library), np.random.default_rng(number)
        units.run(alg, Script().reseed(generator))
        generate(units, alg, generator.integers(2**64, size=(2, 4), dtype=np.uint64))
        script = hash_seed(Script(), Carry.NONCE, 0).start(MaskedMove(Carry.SQUEEZE, MASK, 72))
        script.start(MaskedLoad(Secret.SAMPLE, 1, SECRETS)).start(Ntt(Transform.TO_KEY))
        script.start(Mac(Factor.MATRIX, keep=1)).start(MaskedStore(Rounding.HIGH))
        units.run(alg, script.idle(cycles).wipe())
        states.append({each.name: bytes(each.data) for each in units.registers})
    differing = {name for name, value in states[0].items() if value != states[1][name]}
    # The last word of a seed is kept, to notice a stuck source.
    assert differing == {"u_masked.u_entropy.previous_q", "u_masked.u_entropy.last_ending_q"}
