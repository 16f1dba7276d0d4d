"""The engine's counters after one operation, and their means over several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from signet.device import Device
from signet.spec.ports import UNITS


class Run(NamedTuple):
    cycles: int
    attempts: int
    wipe_cycles: int
    busy: Mapping[str, int]


@dataclass(frozen=True)
class Measurement:
    """One operation, over several inputs."""

    runs: Sequence[Run]

    @property
    def cycles(self) -> float:
        return fmean(run.cycles for run in self.runs)

    @property
    def max_cycles(self) -> int:
        return max(run.cycles for run in self.runs)

    @property
    def attempts(self) -> float:
        return fmean(run.attempts for run in self.runs)

    @property
    def wipe_cycles(self) -> int:
        return max(run.wipe_cycles for run in self.runs)

    @property
    def busy(self) -> dict[str, float]:
        """The share of the cycles in which each unit was at work."""
        return {unit: fmean(run.busy[unit] for run in self.runs) / self.cycles for unit in UNITS}


def last_run(device: Device) -> Run:
    return Run(device.cycles, device.attempts, device.wipe_cycles, device.busy)
