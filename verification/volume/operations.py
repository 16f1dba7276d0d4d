"""Random operations with stalls, held to dilithium-py, `cryptography` and PQClean.

A case is a fresh key, message and signature. Each of its operations draws a preset of its own.
Half of the verifications are of the case with one bit flipped, and a library gives the verdict.
"""

import copy
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, TypeVar

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import mldsa

from signet import Device
from signet.backends.sim.simulator import Simulator
from signet.spec import presets
from signet.spec.algorithms import DILITHIUM, FALCON, ML_DSA, SEED_BYTES, Algorithm
from signet.spec.errors import SignetError
from signet.spec.presets import Operation, Preset
from verification.support import falcon_reference, reference

T = TypeVar("T")

OPERATIONS_PER_CASE = 10

# Weights. What is slow to simulate is rarer.
_ALGORITHMS = dict(zip((*ML_DSA, *DILITHIUM, *FALCON), (26, 14, 10, 4, 2, 2, 28, 14), strict=True))
_OPERATIONS: dict[Operation, int] = {"keygen": 12, "sign": 12, "verify": 76}
_PRESETS = {"compact": 6, "tiny": 2, "verify-tiny": 3, "falcon-fast": 4, "falcon-tiny": 4}

_STALLS = (0.02, 0.1, 0.3, 0.6)
_LONGEST_STALL = 60


class Trial(NamedTuple):
    name: str
    run: Callable[[Device], object]
    expected: object


class Signed(NamedTuple):
    pk: bytes
    msg: bytes
    sig: bytes
    context: bytes = b""

    def perhaps_damaged(self, draw: Random) -> "Signed":
        if draw.randrange(2):
            return self
        part = draw.choice([name for name in (*self._fields, "sig", "sig") if getattr(self, name)])
        data = getattr(self, part)
        # A signature's encoding has most of its rules at its end.
        offset = draw.randrange(-min(len(data), draw.choice([90, len(data)])), 0)
        return self._replace(**{part: reference.flip(data, offset, draw.randrange(8))})

    def trial(self, alg: Algorithm, valid: bool) -> Trial:
        name = "verify, valid" if valid else "verify, invalid"
        return Trial(name, lambda device: device.verify(alg, *self), valid)


@dataclass
class Tally:
    counts: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # preset, alg, trial
    mismatches: list[str] = field(default_factory=list)


class _MlDsaCase:
    def __init__(self, alg: Algorithm, draw: Random) -> None:
        self.alg, self.seed, msg = alg, draw.randbytes(SEED_BYTES), _message(draw)
        self.scheme = copy.copy(reference.scheme(alg))
        self.scheme.random_bytes = lambda _: self.seed
        pk, self.sk = self.scheme.keygen()
        if alg in DILITHIUM:
            self.rnd = bytes(32)
            self.signed = Signed(pk, msg, self.scheme.sign(self.sk, msg))
        else:
            self.rnd = draw.choice([bytes(32), draw.randbytes(32)])
            self.scheme.random_bytes = lambda _: self.rnd
            context = draw.randbytes(draw.choice([0, draw.randrange(256)]))
            self.signed = Signed(pk, msg, self.scheme.sign(self.sk, msg, context), context)

    def trial(self, operation: Operation, draw: Random) -> Trial:
        alg, (pk, msg, sig, context) = self.alg, self.signed
        if operation == "verify":
            signed = self.signed.perhaps_damaged(draw)
            return signed.trial(alg, self._verdict(signed))
        if operation == "sign":
            name, key = draw.choice([("sign", self.sk), ("sign from a seed", self.seed)])
            return Trial(name, lambda device: device.sign(alg, key, msg, context, self.rnd), sig)
        if draw.randrange(3):
            return Trial("keygen", lambda device: device.keygen(alg, self.seed), (pk, self.sk))
        return Trial("check a key", lambda device: device.public_key(alg, self.sk), pk)

    def _verdict(self, signed: Signed) -> bool:
        if self.alg in DILITHIUM:
            try:
                return bool(self.scheme.verify(signed.pk, signed.msg, signed.sig))
            except ValueError:  # Its answer to malformed hints.
                return False
        kind: Any = getattr(mldsa, f"{self.alg.name.replace('-', '')}PublicKey")
        try:
            kind.from_public_bytes(signed.pk).verify(signed.sig, signed.msg, signed.context)
        except InvalidSignature:
            return False
        return True


class _FalconCase:
    def __init__(self, alg: Algorithm, draw: Random) -> None:
        # The message seeds the rest.
        self.alg, self.case = alg, falcon_reference.signed(alg, draw.randbytes(4) + _message(draw))

    def trial(self, operation: Operation, draw: Random) -> Trial:
        sig = self.case.signature(draw.choice(["compressed", "padded"]))
        signed = Signed(self.case.pk, self.case.msg, sig).perhaps_damaged(draw)
        return signed.trial(self.alg, falcon_reference.pqclean_verdict(self.alg, *signed[:3]))


def run(seed: int, cases: range, among: tuple[Preset, ...] = presets.PRESETS) -> Tally:
    """Each preset is powered up once, in a random state, and never reset."""
    tally, state_seed = Tally(), Random(f"{seed} {cases}").randrange(1, 2**30)
    with ExitStack() as stack:
        engines = {
            preset.name: stack.enter_context(closing(Simulator(preset, state_seed=state_seed)))
            for preset in among
        }
        for number in cases:
            draw = Random(f"{seed} {number}")
            for preset, alg, trial in _trials(draw, among):
                engines[preset.name].set_noise(
                    draw.getrandbits(32),
                    input_stalls=draw.choice(_STALLS),
                    output_stalls=draw.choice(_STALLS),
                    longest_stall=_LONGEST_STALL,
                    garbage=True,
                )
                tally.counts[preset.name, alg.name, trial.name] += 1
                if cause := _mismatch(trial, Device(engines[preset.name], preset)):
                    where = f"case {number}, {alg} on {preset.name}"
                    tally.mismatches.append(f"{where}, {trial.name}: {cause}")
    return tally


def _trials(draw: Random, among: tuple[Preset, ...]) -> Iterator[tuple[Preset, Algorithm, Trial]]:
    alg = _weighted(draw, _ALGORITHMS, lambda alg: any(each.has([alg]) for each in among))
    case = _FalconCase(alg, draw) if alg in FALCON else _MlDsaCase(alg, draw)
    able = {op: [each for each in among if op in each.operations_of(alg)] for op in _OPERATIONS}
    for _ in range(OPERATIONS_PER_CASE):
        operation = _weighted(draw, _OPERATIONS, able.get)
        weights = [_PRESETS.get(each.name, 1) for each in able[operation]]
        yield draw.choices(able[operation], weights)[0], alg, case.trial(operation, draw)


def _weighted(draw: Random, weights: dict[T, int], possible: Callable[[T], object]) -> T:
    choices = list(filter(possible, weights))
    return draw.choices(choices, [weights[choice] for choice in choices])[0]


def _message(draw: Random) -> bytes:
    return draw.randbytes(draw.randrange(draw.choice([10, 300, 300, 3000])))


def _mismatch(trial: Trial, device: Device) -> str | None:
    try:
        return None if trial.run(device) == trial.expected else "the library's answer differs"
    except SignetError as error:
        return str(error)
