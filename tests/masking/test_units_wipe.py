"""The wipe of the masked units, in a few cycles at which all of them hold secrets."""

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
from verification.leakage.units.bench import Bench, Script
from verification.support.reference import ML_DSA_44

SEED, PACKED, MASK = 0, 20, 210


def with_every_unit_busy(generator):
    hashing = MaskedMove(Carry.ABSORB, SEED, 8), MaskedMove(Carry.NONCE)
    sampling = MaskedLoad(Secret.SAMPLE, 0, PACKED)
    product = Mac(Factor.MATRIX, keep=1, finish=1), Ntt(Transform.INVERSE)
    script = Script().reseed(generator).matrix([5] * 256)
    script.receive(SEED, *generator.integers(2**64, size=(2, 8), dtype=np.uint64))
    script.run(*hashing, MaskedMove(Carry.SQUEEZE, SAMPLE_ADDR, SAMPLE_WORDS), sampling)
    script.run(Ntt(Transform.TO_VECTOR), *product, MaskedMove(Carry.SEND, PACKED, 12)).open(0)
    script.run(*hashing).start(MaskedMove(Carry.SQUEEZE, MASK, 72))
    script.start(MaskedLoad(Secret.SAMPLE, 1, PACKED)).start(Ntt(Transform.TO_KEY))
    return script.start(Mac(Factor.MATRIX, keep=1)).start(MaskedStore(Rounding.HIGH))


@pytest.mark.parametrize("cycles", [20, 60, 140, 290, 600])
def test_runs_with_other_secrets_and_masks_end_in_one_state(strict_library, cycles):
    states = []
    for number in (1, 2):
        units = Bench(strict_library)
        units.run(
            ML_DSA_44, with_every_unit_busy(np.random.default_rng(number)).idle(cycles).wipe()
        )
        states.append({each.name: bytes(each.data) for each in units.registers})
    differing = {name for name, value in states[0].items() if value != states[1][name]}
    # The last word of a seed is kept, to notice a stuck source.
    assert differing == {"u_masked.u_entropy.previous_q", "u_masked.u_entropy.last_ending_q"}
