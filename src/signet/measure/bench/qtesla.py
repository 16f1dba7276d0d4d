"""Measures qTESLA on seeded inputs that need the expected work, and on known-answer case 0."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from signet.device import Device
from signet.measure.bench import inputs
from signet.measure.bench.counters import Measurement, Run, last_run
from signet.measure.bench.inputs import DETERMINISTIC, Signed
from signet.measure.bench.measure import Result
from signet.measure.known_answers import vectors
from signet.measure.known_answers.vectors import Case
from signet.spec.algorithms import SEED_BYTES, Algorithm
from signet.spec.errors import InputError, SignetError

# Means of the designers' code over 400 keys and 2,000 signatures, good to 2 to 4%.
EXPECTED_DRAWS = {"qTESLA-I": 3.0, "qTESLA-II": 8.7, "qTESLA-III": 3.3, "qTESLA-V": 5.8}
EXPECTED_ATTEMPTS = {"qTESLA-I": 7.1, "qTESLA-II": 4.9, "qTESLA-III": 4.2, "qTESLA-V": 6.7}

# Ten inputs can meet a mean of one decimal exactly.
_PICKED = 10
_CANDIDATES = 200


class _Key(NamedTuple):
    pk: bytes
    sk: bytes
    run: Run

    @property
    def attempts(self) -> int:
        return self.run.attempts


def first_case(folder: Path, alg: Algorithm) -> Case | None:
    """Return known answer 0, if its file is in `folder` or in the folder specs beside that."""
    name = f"qtesla-{alg.name.removeprefix('qTESLA-')}.jsonl.gz"
    for path in (folder / name, folder.resolve().parent / "specs" / name):
        if path.exists():
            for case in vectors.read(path):
                if case.name == f"{alg}/0":
                    return case
            raise InputError(f"{path} has no case {alg}/0")
    return None


def run(device: Device, alg: Algorithm, first: Case | None) -> Result:
    draws, attempts = EXPECTED_DRAWS[alg.name], EXPECTED_ATTEMPTS[alg.name]
    keys = inputs.with_mean(_keys(device, alg), _PICKED, draws, f"{alg} seeds")
    signed = inputs.with_mean(_signatures(device, alg, keys), _PICKED, attempts, f"{alg} messages")
    operations = {
        "keygen": Measurement([key.run for key in keys]),
        "sign": Measurement([each.run for each in signed if each.run]),
        "verify": Measurement([_verified(device, alg, each) for each in signed]),
    }
    known = None if first is None else _known_answer(device, alg, first)
    return Result(alg, operations, {}, None, known)


def _keys(device: Device, alg: Algorithm) -> Iterator[_Key]:
    for number in range(_CANDIDATES):
        pk, sk = device.keygen(alg, number.to_bytes(SEED_BYTES))
        yield _Key(pk, sk, last_run(device))


def _signatures(device: Device, alg: Algorithm, keys: Sequence[_Key]) -> Iterator[Signed]:
    for number, (pk, sk, _) in zip(range(_CANDIDATES), cycle(keys)):
        message = b"%032d" % number
        signature = device.sign(alg, sk, message, rnd=DETERMINISTIC)
        yield Signed(pk, sk, message, signature, device.attempts, last_run(device))


def _verified(device: Device, alg: Algorithm, signed: Signed) -> Run:
    if not device.verify(alg, signed.pk, signed.message, signed.signature):
        raise SignetError(f"{alg} verify refused a valid signature")
    return last_run(device)


def _known_answer(device: Device, alg: Algorithm, case: Case) -> dict[str, Run]:
    known = Signed(case.data("pk"), case.data("sk"), case.data("msg"), case.data("sig"))
    pair = device.keygen(alg, case.data("seed"))
    keygen = last_run(device)
    signature = device.sign(alg, known.sk, known.message, rnd=case.data("rnd"))
    sign = last_run(device)
    if (*pair, signature) != (known.pk, known.sk, known.signature):
        raise SignetError(f"{alg} gave the wrong answer for {case.name}")
    return {"keygen": keygen, "sign": sign, "verify": _verified(device, alg, known)}
