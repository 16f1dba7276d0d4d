"""Runs the benchmark's operations and reads the engine's counters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from signet import vectors
from signet.algorithms import ALGORITHMS, RND_BYTES, SEED_BYTES, Algorithm
from signet.bench.floor import EXPECTED_ATTEMPTS
from signet.device import Device
from signet.errors import InputError, SignetError
from signet.ports import UNITS

T = TypeVar("T")

MAX_MESSAGE_BYTES = 64

# A hundred messages can meet a mean of two decimals exactly.
_PICKED_MESSAGES = 100
# Rejection sampling makes key generation and verification vary a little with their input.
_REPEATS = 16


class Run(NamedTuple):
    cycles: int
    attempts: int
    wipe_cycles: int
    busy: Mapping[str, int]


class Signed(NamedTuple):
    pk: bytes
    message: bytes
    signature: bytes
    run: Run


@dataclass(frozen=True)
class Measurement:
    """One operation, over several inputs."""

    runs: Sequence[Run]

    @property
    def cycles(self) -> float:
        return fmean(run.cycles for run in self.runs)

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


class Result(NamedTuple):
    alg: Algorithm
    keygen: Measurement
    sign: Measurement
    verify: Measurement
    single_attempt_cycles: int


def read_messages(path: Path) -> dict[Algorithm, list[vectors.Case]]:
    cases = vectors.read(path)
    for case in cases:
        if len(case.data("msg")) > MAX_MESSAGE_BYTES:
            raise case.error(f"a benchmark's message is at most {MAX_MESSAGE_BYTES} bytes")
    known = {
        alg: [case for case in cases if case.value("params", str) == alg.name] for alg in ALGORITHMS
    }
    for alg, messages in known.items():
        if not messages:
            raise InputError(f"{path} has no message for {alg}")
    return known


def on_known_messages(device: Device, alg: Algorithm, cases: Sequence[vectors.Case]) -> Result:
    signed = []
    for case in _progress(cases, alg):
        signed.append(_sign(device, alg, case.data("pk"), case.data("sk"), case.data("msg")))
        if signed[-1].signature != case.data("sig"):
            raise case.error("the device's signature differs from the known one")
    return _result(device, alg, signed)


def on_picked_messages(device: Device, alg: Algorithm) -> Result:
    return _result(device, alg, pick(_candidates(device, alg), alg))


def pick(candidates: Iterator[Signed], alg: Algorithm) -> list[Signed]:
    """Take the first messages, then trade them for later ones until the mean is as expected."""
    wanted = round(_PICKED_MESSAGES * EXPECTED_ATTEMPTS[alg.name])
    picked = [next(candidates) for _ in _progress(range(_PICKED_MESSAGES), alg)]
    excess = sum(signed.run.attempts for signed in picked) - wanted
    for candidate in candidates if excess else ():
        traded = [excess + candidate.run.attempts - signed.run.attempts for signed in picked]
        best = min(traded, key=abs)
        if abs(best) < abs(excess):
            picked[traded.index(best)], excess = candidate, best
        if excess == 0:
            break
    if excess:
        raise SignetError(f"found no {alg} messages with the expected mean of attempts")
    return picked


def _candidates(device: Device, alg: Algorithm) -> Iterator[Signed]:
    pk, sk = device.keygen(alg, bytes(SEED_BYTES))
    for number in range(10 * _PICKED_MESSAGES):
        yield _sign(device, alg, pk, sk, b"%032d" % number)


def _single_attempt_cycles(device: Device, alg: Algorithm) -> int:
    """Search for a message, since the public ones for ML-DSA-65 all take two attempts or more."""
    for signed in _candidates(device, alg):
        if signed.run.attempts == 1:
            return signed.run.cycles
    raise SignetError(f"found no message that {alg} signs in one attempt")


def _result(device: Device, alg: Algorithm, signed: Sequence[Signed]) -> Result:
    keygens, verifications = [], []
    for number in range(_REPEATS):
        device.keygen(alg, number.to_bytes(SEED_BYTES))
        keygens.append(_last_run(device))
    for pk, message, signature, _ in signed[:_REPEATS]:
        if not device.verify(alg, pk, message, signature):
            raise SignetError(f"the device refused its own {alg} signature")
        verifications.append(_last_run(device))
    signings = [each.run for each in signed]
    return Result(
        alg,
        Measurement(keygens),
        Measurement(signings),
        Measurement(verifications),
        _single_attempt_cycles(device, alg),
    )


def _sign(device: Device, alg: Algorithm, pk: bytes, sk: bytes, message: bytes) -> Signed:
    signature = device.sign(alg, sk, message, rnd=bytes(RND_BYTES))
    return Signed(pk, message, signature, _last_run(device))


def _last_run(device: Device) -> Run:
    return Run(device.cycles, device.attempts, device.wipe_cycles, device.busy)


def _progress(items: Sequence[T], alg: Algorithm) -> Iterable[T]:
    return tqdm(items, desc=alg.name, unit="signature", leave=False, disable=None)
