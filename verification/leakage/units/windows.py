"""The t-test's windows on the masked units: one for each step of key generation and signing.

In each, the two classes differ in their secrets and agree in everything that is opened. So every
register can be watched. Each function adds one trace to a script that has just drawn new masks.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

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
from signet.spec.algorithms import MlDsa, Q
from signet.spec.ports import ENTROPY_WORDS
from verification.leakage.tracing import Numbers, Shown, Sums, Window, places_to_watch
from verification.leakage.units.bench import HIGH_BITS, Bench, Script, in_pairs, library
from verification.leakage.units.shares import CHALLENGE, KEY, RESULT, VECTOR, Splitter, packed
from verification.support import reference
from verification.support.reference import ML_DSA_44, ML_DSA_65, ML_DSA_87

# The generator never sees a secret, and the inside of a RAM is not ours to model.
_UNWATCHED = re.compile(r"\bu_(random|entropy|wiper)\.|u_ram\.words")
_WARM_UP_CYCLES = 24


class Trace(NamedTuple):
    alg: MlDsa
    script: Script
    split: Splitter
    fixed: bool

    def secret(self, values: int, count: int = 256) -> Numbers:
        """The fixed class has zeros, which differ most from random bits."""
        return self.split.generator.integers(1 if self.fixed else values, size=count)

    def receive(self, addr: int, fields: Numbers, bits: int) -> None:
        self.script.receive(addr, *self.split.boolean(packed(fields, bits)))


@cache
def _public(values: int, count: int = 256) -> Numbers:
    return np.random.default_rng(values).integers(values, size=count)


def hashing(trace: Trace) -> None:
    """A seed arrives in shares, and is hashed into two blocks."""
    trace.receive(0, trace.secret(256, 64), 8)
    trace.script.run(MaskedMove(Carry.ABSORB, 0, 8), MaskedMove(Carry.NONCE))
    trace.script.run(MaskedMove(Carry.SQUEEZE, 8, 18))


def sampling(trace: Trace) -> None:
    """Both classes drop the same half-bytes."""
    count = 16 * SAMPLE_WORDS
    trace.receive(SAMPLE_ADDR, np.where(_public(16, count) == 15, 15, trace.secret(15, count)), 4)
    trace.script.run(MaskedLoad(Secret.SAMPLE))


def decoding(trace: Trace) -> None:
    trace.receive(0, trace.secret(2 * trace.alg.eta + 1), trace.alg.secret_bits)
    trace.script.run(MaskedLoad(Secret.MINUS_KEY))


def _receive_mask(trace: Trace) -> Script:
    trace.receive(0, trace.secret(2 * trace.alg.gamma1), trace.alg.mask_bits)
    return trace.script.start(MaskedLoad(Secret.MASK))


def product(trace: Trace) -> None:
    """From the bits of y to the shares of its product with an entry of A."""
    script = _receive_mask(trace).join().matrix(_public(Q)).run(Ntt(Transform.TO_VECTOR))
    script.run(Mac(Factor.MATRIX, keep=1, finish=1), Ntt(Transform.INVERSE))


def wiping(trace: Trace) -> None:
    """A wipe cuts a command short, while the gadgets are full of y."""
    _receive_mask(trace).idle(50).wipe()


def decomposing(trace: Trace) -> None:
    step = 2 * trace.alg.gamma2
    low = trace.secret(step) - (step // 2 - 1)
    trace.split.plant(trace.script, RESULT, 0, step * np.maximum(_public(Q // step), 1) + low)
    trace.script.run(MaskedStore(Rounding.HIGH))


def rejecting(trace: Trace) -> None:
    """Both classes fail in the same places, but by any amount and on either side."""
    alg, script, step = trace.alg, trace.script, 2 * trace.alg.gamma2
    bound, highs = alg.gamma2 - alg.tau * alg.eta, _public(Q // step)
    passing, failing = (
        trace.secret(2 * bound - 1) - (bound - 1),
        bound + trace.secret(Q - 2 * bound + 1),
    )
    trace.split.plant_words(script, "u_highs.", 0, in_pairs(highs, HIGH_BITS))
    trace.split.plant(script, RESULT, 0, step * highs + np.where(_public(2), passing, failing))
    script.run(MaskedStore(Rounding.CHECK_LOW))


@cache
def _transformed_response(alg: MlDsa) -> Numbers:
    z = _public(alg.gamma1) - alg.gamma1 // 2
    return np.array(reference.scheme(alg).R((z % Q).tolist()).to_ntt().coeffs, np.int64)


def responding(trace: Trace) -> None:
    """Both classes have the same c and z, from another s1 and y. z is checked and opened."""
    script, split, challenge, s1 = trace.script, trace.split, _public(Q), trace.secret(Q)
    for side in range(2):
        split.plant_share(script, side, CHALLENGE, 0, challenge)
    split.plant(script, KEY, 0, s1)
    split.plant(script, VECTOR, 0, _transformed_response(trace.alg) - challenge * s1)
    script.run(Mac(Factor.RESPONSE, finish=1), Ntt(Transform.INVERSE))
    script.run(MaskedStore(Rounding.CHECK_Z)).open(0)


class Tracer:
    def __init__(
        self,
        add: Callable[[Trace], None],
        alg: MlDsa,
        path: Path,
        generator: np.random.Generator,
        masks: bool,
    ) -> None:
        self._add, self._alg, self._bench = add, alg, Bench(path)
        self._split = Splitter(self._bench, generator, masks)
        registers = self._bench.registers
        places = places_to_watch(registers, lambda each: not _UNWATCHED.search(each.name))
        self._bench.watch(places)
        self.watched = [registers[place] for place in places]

    def trace(self, fixed: bool, sums: Sums | None) -> Shown:
        script = Script().reseed(self._split.generator).idle(_WARM_UP_CYCLES)
        script.record(0 if sums is None else len(sums))
        self._add(Trace(self._alg, script, self._split, fixed))
        outcome = self._bench.run(self._alg, script, sums=sums)
        opened = (
            outcome.output.tobytes(),
            outcome.w1.tobytes(),
            outcome.refusals,
            outcome.rejections,
        )
        return Shown(outcome.cycles - _WARM_UP_CYCLES - ENTROPY_WORDS - 1, opened)


WINDOWS = {
    add.__name__: Window(library, partial(Tracer, add, alg))
    for add, alg in [
        (hashing, ML_DSA_65),
        (sampling, ML_DSA_44),
        (decoding, ML_DSA_65),
        (product, ML_DSA_87),
        (decomposing, ML_DSA_44),
        (rejecting, ML_DSA_87),
        (responding, ML_DSA_65),
        (wiping, ML_DSA_44),
    ]
}
