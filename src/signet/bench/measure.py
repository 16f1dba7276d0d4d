"""Runs the benchmark's operations and reads the engine's counters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from signet.algorithms import SEED_BYTES, Algorithm
from signet.bench.inputs import DETERMINISTIC, Signed, progress
from signet.device import Device
from signet.errors import SignetError
from signet.ports import UNITS

# Rejection sampling makes key generation vary a little with its seed.
_REPEATS = 16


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


class Loaded(NamedTuple):
    """An operation with a loaded key."""

    load: Measurement
    use: Measurement


class Result(NamedTuple):
    """One algorithm's measurements, under the names of the operations that the build has."""

    alg: Algorithm
    operations: Mapping[str, Measurement]
    loaded: Mapping[str, Loaded]
    single_attempt_cycles: int | None


def run(device: Device, alg: Algorithm, inputs: Sequence[Signed], single: Signed | None) -> Result:
    """`single` is a message that is signed in one attempt, for a build that signs."""

    def measure(label: str, operation: Callable[[Signed], object]) -> Measurement:
        runs = []
        for number, signed in enumerate(progress(inputs, f"{alg} {label}"), 1):
            if not operation(signed):
                raise SignetError(f"{alg} {label} gave the wrong answer for message {number}")
            runs.append(_last_run(device))
        return Measurement(runs)

    def sign(signed: Signed) -> bool:
        return device.sign(alg, signed.sk, signed.message, rnd=DETERMINISTIC) == signed.signature

    def verify(signed: Signed) -> bool:
        return device.verify(alg, signed.pk, signed.message, signed.signature)

    loads: dict[str, list[Run]] = {"sign": [], "verify": []}

    def sign_loaded(signed: Signed) -> bool:
        key = device.load_private_key(alg, signed.sk)
        loads["sign"].append(_last_run(device))
        return key.sign(signed.message, rnd=DETERMINISTIC) == signed.signature

    def verify_loaded(signed: Signed) -> bool:
        key = device.load_public_key(alg, signed.pk)
        loads["verify"].append(_last_run(device))
        return key.verify(signed.message, signed.signature)

    built = device.preset.operations
    operations = {"keygen": _keygen(device, alg)} if "keygen" in built else {}
    loaded = {}
    for name, plain, with_key in (("sign", sign, sign_loaded), ("verify", verify, verify_loaded)):
        if name in built:
            operations[name] = measure(name, plain)
        if name in built and device.preset.loads_keys:
            use = measure(f"{name} with a loaded key", with_key)
            loaded[name] = Loaded(Measurement(loads[name]), use)
    if single is None:
        return Result(alg, operations, loaded, None)
    sign(single)
    return Result(alg, operations, loaded, device.cycles)


def _keygen(device: Device, alg: Algorithm) -> Measurement:
    runs = []
    for number in range(_REPEATS):
        device.keygen(alg, number.to_bytes(SEED_BYTES))
        runs.append(_last_run(device))
    return Measurement(runs)


def _last_run(device: Device) -> Run:
    return Run(device.cycles, device.attempts, device.wipe_cycles, device.busy)
