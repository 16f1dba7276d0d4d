"""Welch's t-test, fixed against random, on the toggles of each register in each cycle.

So many points would give some false alarms. A point therefore leaks only if it passes the
threshold, with the same sign, in both of two independent halves of the traces.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signet.spec.errors import ToolError
from verification.leakage.bench import SEED_WORDS, Bench, Script, Sums
from verification.leakage.shares import Splitter
from verification.leakage.windows import WINDOWS, Trace

THRESHOLD = 4.5

Floats = NDArray[np.float64]

# The generator never sees a secret, and the inside of a RAM is not ours to model.
_UNWATCHED = re.compile(r"\bu_(random|entropy|wiper)\.|u_ram\.words")
_WARM_UP_CYCLES = 24
_BATCH = 1000  # traces whose squares fit 32 bits, for registers of up to 2,000


class Half(NamedTuple):
    registers: list[str]
    t: Floats  # by cycle and register


class Verdict(NamedTuple):
    by_cycle: Floats  # the largest |t| that both halves reach
    register: str  # where the largest of all is
    points: int  # at which any trace has a toggle

    @property
    def largest(self) -> float:
        return float(self.by_cycle.max())

    @property
    def leaks(self) -> bool:
        return self.largest > THRESHOLD


def half(library: Path, window: str, traces: int, seed: int, *, masks: bool = True) -> Half:
    add, alg = WINDOWS[window]
    bench, generator = Bench(library), np.random.default_rng(seed)
    split = Splitter(bench, generator, masks)
    watched = [n for n, each in enumerate(bench.registers) if not _UNWATCHED.search(each.name)]
    bench.watch(watched)

    def run(fixed: bool, sums: Sums | None) -> tuple[int, tuple[object, ...]]:
        script = Script().reseed(generator).idle(_WARM_UP_CYCLES)
        add(Trace(alg, script.record(0 if sums is None else len(sums)), split, fixed))
        outcome = bench.run(alg, script, sums=sums)
        shown = outcome.output.tobytes(), outcome.w1.tobytes(), outcome.refusals, outcome.rejections
        return outcome.cycles - _WARM_UP_CYCLES - SEED_WORDS - 1, shown

    first = run(True, None)
    totals = np.zeros((2, first[0], 2, len(watched)))
    classes = generator.permutation(np.arange(traces) % 2)
    for batch in np.array_split(classes, -(-traces // _BATCH)):
        sums = np.zeros(totals.shape, np.uint32)
        for fixed in batch:
            if run(bool(fixed), sums[fixed]) != first:
                raise ToolError(f"two traces of {window} differ in time or in what they open")
        totals += sums

    counts = np.bincount(classes)[:, None, None]
    means = totals[:, :, 0] / counts
    variances = (totals[:, :, 1] / counts - means**2) / (counts - 1)
    # Where neither class varies, any difference is certain.
    t = (means[1] - means[0]) / np.sqrt(np.maximum(variances.sum(0), 1e-9))
    t[~means.any(0)] = np.nan
    return Half([bench.registers[n].name for n in watched], t)


def verdict(first: Half, second: Half) -> Verdict:
    agreed = np.where(first.t * second.t > 0, np.minimum(abs(first.t), abs(second.t)), 0)
    register = first.registers[int(agreed.max(0).argmax())]
    return Verdict(agreed.max(1), register, int(np.isfinite(first.t).sum()))
