"""Welch's t-test, fixed against random, on the toggles of each register in each cycle.

So many points would give some false alarms. A point therefore leaks only if it passes the
threshold, with the same sign, in both of two independent halves of the traces.
"""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import signet
import verification
from signet.flow import cache
from signet.spec.errors import ToolError
from verification.leakage.peripheral import windows as peripheral
from verification.leakage.tracing import Numbers, Sums
from verification.leakage.units import windows as units

THRESHOLD, TRACES = 4.5, 200_000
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


class Totals:
    """The sums of the batches so far, by class. They are also kept in a file, if one is named."""

    def __init__(self, shape: tuple[int, ...], file: Path | None) -> None:
        self._file, self.sums, self.batches = file, np.zeros(shape), 0
        if file and file.exists():
            with np.load(file) as kept:
                self.sums, self.batches = kept["sums"], int(kept["batches"])

    def add(self, sums: Sums) -> None:
        self.sums += sums
        self.batches += 1
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            unfinished = self._file.with_suffix(".new.npz")
            np.savez(unfinished, sums=self.sums, batches=self.batches)
            unfinished.replace(self._file)


def half(
    library: Path,
    window: str,
    traces: int,
    seed: int,
    *,
    masks: bool = True,
    keep: Path | None = None,
) -> Half:
    """With a folder to `keep` its sums in, a run that was stopped goes on from its last batch."""
    tracer = partial(WINDOWS[window].tracer, library)
    probe = tracer(np.random.default_rng(seed), masks)
    shown, registers = probe.trace(True, None), [each.name for each in probe.watched]
    classes = np.random.default_rng(seed).permutation(np.arange(traces) % 2)
    batches = np.array_split(classes, -(-traces // _BATCH))
    key = cache.fingerprint(library.parent.name, _method(), traces, seed, masks)
    totals = Totals((2, shown.cycles, len(registers), 2), keep and keep / f"{window}-{key}.npz")

    while totals.batches < len(batches):
        # A simulator of its own makes a batch the same wherever the run was stopped.
        running = tracer(np.random.default_rng([seed, 1 + totals.batches]), masks)
        running.trace(True, None)
        sums = np.zeros(totals.sums.shape, np.uint32)
        for fixed in batches[totals.batches]:
            if running.trace(bool(fixed), sums[fixed]) != shown:
                raise ToolError(f"two traces of {window} differ in time or in what they open")
        totals.add(sums)
    return Half(registers, _welch(totals.sums, np.bincount(classes)), traces)


def _method() -> list[bytes]:
    """All the Python that may shape a trace, so that kept sums never outlive it."""
    folders = map(Path, [*signet.__path__, *verification.__path__])
    return [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]


def _welch(sums: Floats, traces: Numbers) -> Floats:
    """Both arguments are by class. Where nothing ever toggles, t is not a number."""
    counts = traces[:, None, None]
    means = sums[..., 0] / counts
    variances = (sums[..., 1] / counts - means**2) / (counts - 1)
    # Where neither class varies, any difference is certain.
    t: Floats = (means[1] - means[0]) / np.sqrt(np.maximum(variances.sum(0), 1e-9))
    t[~means.any(0)] = np.nan
    return t


def verdict(first: Half, second: Half) -> Verdict:
    agreed = np.where(first.t * second.t > 0, np.minimum(abs(first.t), abs(second.t)), 0)
    register = first.registers[int(agreed.max(0).argmax())]
    return Verdict(
        agreed.max(1), register, int(np.isfinite(first.t).sum()), first.traces + second.traces
    )
