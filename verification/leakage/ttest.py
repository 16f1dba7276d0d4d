"""Welch's t-test, fixed against random, on the toggles of each register in each cycle.

So many points would give some false alarms. A point therefore leaks only if it passes the
threshold, with the same sign, in both of two independent halves of the traces.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signet.spec.errors import ToolError
from verification.leakage.peripheral import windows as peripheral
from verification.leakage.units import windows as units

THRESHOLD = 4.5
WINDOWS = units.WINDOWS | peripheral.WINDOWS

Floats = NDArray[np.float64]

_BATCH = 1000  # traces whose squares fit 32 bits, for registers of up to 2,000


class Half(NamedTuple):
    registers: list[str]
    t: Floats  # by cycle and register
    traces: int


class Verdict(NamedTuple):
    by_cycle: Floats  # the largest |t| that both halves reach
    register: str  # where the largest of all is
    points: int  # at which any trace has a toggle
    traces: int

    @property
    def largest(self) -> float:
        return float(self.by_cycle.max())

    @property
    def leaks(self) -> bool:
        return self.largest > THRESHOLD


def half(library: Path, window: str, traces: int, seed: int, *, masks: bool = True) -> Half:
    generator = np.random.default_rng(seed)
    tracer = WINDOWS[window].tracer(library, generator, masks)
    first = tracer.trace(True, None)
    totals = np.zeros((2, first.cycles, 2, len(tracer.watched)))
    classes = generator.permutation(np.arange(traces) % 2)
    for batch in np.array_split(classes, -(-traces // _BATCH)):
        sums = np.zeros(totals.shape, np.uint32)
        for fixed in batch:
            if tracer.trace(bool(fixed), sums[fixed]) != first:
                raise ToolError(f"two traces of {window} differ in time or in what they open")
        totals += sums

    counts = np.bincount(classes)[:, None, None]
    means = totals[:, :, 0] / counts
    variances = (totals[:, :, 1] / counts - means**2) / (counts - 1)
    # Where neither class varies, any difference is certain.
    t = (means[1] - means[0]) / np.sqrt(np.maximum(variances.sum(0), 1e-9))
    t[~means.any(0)] = np.nan
    return Half([each.name for each in tracer.watched], t, traces)


def verdict(first: Half, second: Half) -> Verdict:
    agreed = np.where(first.t * second.t > 0, np.minimum(abs(first.t), abs(second.t)), 0)
    register = first.registers[int(agreed.max(0).argmax())]
    return Verdict(
        agreed.max(1), register, int(np.isfinite(first.t).sum()), first.traces + second.traces
    )
