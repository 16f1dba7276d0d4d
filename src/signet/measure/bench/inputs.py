"""The benchmark's keys, messages and signatures: read from a file, or made and picked here."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, Self, TypeVar

from tqdm import tqdm

from signet.device import Device
from signet.measure import samples
from signet.measure.bench.counters import Run, last_run
from signet.measure.bench.floor import EXPECTED_ATTEMPTS
from signet.measure.known_answers import vectors
from signet.spec import presets
from signet.spec.algorithms import ML_DSA, RND_BYTES, SEED_BYTES, Algorithm
from signet.spec.errors import InputError, SignetError
from signet.spec.presets import Operation

T = TypeVar("T")

FILE_NAME = "mldsa-benchmark.jsonl.gz"
MAX_MESSAGE_BYTES = 64
DETERMINISTIC = bytes(RND_BYTES)

# A hundred messages can meet a mean of two decimals exactly.
_PICKED_MESSAGES = 100


class Signed(NamedTuple):
    pk: bytes
    sk: bytes
    message: bytes
    signature: bytes
    attempts: int = 0  # unknown for a signature from a file
    run: Run | None = None  # of its signing, if that was on the device to be measured


class _Attempted(Protocol):
    @property
    def attempts(self) -> int: ...


_A = TypeVar("_A", bound=_Attempted)


class Maker:
    """Makes keys and signatures on a device, or on `compact` if the device's build cannot."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._compact: Device | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._compact is not None:
            self._compact.close()

    def picked(self, alg: Algorithm) -> list[Signed]:
        return pick(self._candidates(alg), alg)

    def with_attempts(self, alg: Algorithm, attempts: int) -> Signed:
        for signed in self._candidates(alg):
            if signed.attempts == attempts:
                return signed
        raise SignetError(f"found no message that {alg} signs in attempt {attempts}")

    def _candidates(self, alg: Algorithm) -> Iterator[Signed]:
        pk, sk = self._able_to("keygen", alg).keygen(alg, bytes(SEED_BYTES))
        signer = self._able_to("sign", alg)
        for number in range(10 * _PICKED_MESSAGES):
            message = b"%032d" % number
            signature = signer.sign(alg, sk, message, rnd=DETERMINISTIC)
            run = last_run(signer) if signer is self._device else None
            yield Signed(pk, sk, message, signature, signer.attempts, run)

    def _able_to(self, operation: Operation, alg: Algorithm) -> Device:
        if operation in self._device.preset.operations_of(alg):
            return self._device
        if self._compact is None:
            self._compact = Device.open(preset=presets.COMPACT)
        return self._compact


def sampled(alg: Algorithm) -> list[Signed]:
    """Return the signatures that come with the package, as no build makes Falcon's."""
    sample = samples.load(alg)
    pk = sample.key.raw
    return [Signed(pk, b"", *signed) for signed in sample.signatures.items()]


def read(path: Path) -> dict[Algorithm, list[Signed]]:
    known: dict[Algorithm, list[Signed]] = {alg: [] for alg in ML_DSA}
    for case in vectors.read(path):
        if len(case.data("msg")) > MAX_MESSAGE_BYTES:
            raise case.error(f"a benchmark's message is at most {MAX_MESSAGE_BYTES} bytes")
        for alg, signed in known.items():
            if case.value("params", str) == alg.name:
                signed.append(
                    Signed(case.data("pk"), case.data("sk"), case.data("msg"), case.data("sig"))
                )
    for alg, signed in known.items():
        if not signed:
            raise InputError(f"{path} has no message for {alg}")
    return known


def pick(candidates: Iterator[Signed], alg: Algorithm) -> list[Signed]:
    return with_mean(candidates, _PICKED_MESSAGES, EXPECTED_ATTEMPTS[alg.name], f"{alg} messages")


def with_mean(candidates: Iterator[_A], count: int, attempts: float, label: str) -> list[_A]:
    """Take the first candidates, then trade them for later ones until the mean is `attempts`."""
    picked = [next(candidates) for _ in progress(range(count), label)]
    excess = sum(each.attempts for each in picked) - round(count * attempts)
    for candidate in candidates if excess else ():
        traded = [excess + candidate.attempts - each.attempts for each in picked]
        best = min(traded, key=abs)
        if abs(best) < abs(excess):
            picked[traded.index(best)], excess = candidate, best
        if excess == 0:
            break
    if excess:
        raise SignetError(f"found no {label} with the expected mean of attempts")
    return picked


def progress(items: Sequence[T], label: str) -> Iterable[T]:
    return tqdm(items, desc=label, leave=False, disable=None)
