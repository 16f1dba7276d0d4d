"""The known answers that every explored engine must give."""

import hashlib
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from signet import files
from signet.device import Device
from signet.measure import samples
from signet.measure.bench import inputs
from signet.measure.known_answers import cases, vectors
from signet.measure.known_answers.vectors import Case
from signet.spec.algorithms import FALCON, ML_DSA, QTESLA, Algorithm
from signet.spec.errors import InputError, SignetError

_CASES_OF_A_KIND = 2


class Vectors(NamedTuple):
    """As much of the public vectors as a job needs. It travels with the job."""

    benchmark: bytes
    cases: Sequence[Case]

    @classmethod
    def read(cls, folder: Path) -> "Vectors":
        """Draw from each file and algorithm, also in the folder specs beside `folder`."""
        if not (benchmark := folder / inputs.FILE_NAME).is_file():
            raise InputError(f"{files.quote(folder)} has no {inputs.FILE_NAME}")
        kinds = defaultdict(list)
        for place in (folder, folder.resolve().parent / "specs"):
            for path in sorted(place.glob("*.jsonl.gz")):
                for case in vectors.read(path):
                    if not cases.skip_reason(case, max_iterations=0):
                        kinds[path, case.value("params", str)].append(case)
        draw = random.Random(0).sample
        drawn = [draw(kind, min(len(kind), _CASES_OF_A_KIND)) for kind in kinds.values()]
        return cls(benchmark.read_bytes(), [case for kind in drawn for case in kind])


def check(device: Device, public: Vectors | None) -> int:
    """Return how many answers were right, or raise an error at the first that is not."""
    count = 0
    for name, right in (*_packaged(device), *_public(device, public)):
        if not right:
            raise SignetError(f"wrong answer: {name}")
        count += 1
    return count


def _packaged(device: Device) -> Iterator[tuple[str, bool]]:
    for alg in (*ML_DSA, *FALCON, *QTESLA):
        operations = device.preset.operations_of(alg)
        if "verify" in operations and alg not in QTESLA:
            sample = samples.load(alg)
            yield from _verdicts(device, alg, sample.key.raw, *sample.first)
        key = samples.SEED
        if "keygen" in operations:
            pk, key = device.keygen(alg, samples.SEED)
            yield f"{alg} key pair", _digest(pk + key) == samples.digests(alg)["keys"]
        if "sign" in operations:
            signature = device.sign(alg, key, samples.MESSAGE, rnd=inputs.DETERMINISTIC)
            yield f"{alg} signature", _digest(signature) == samples.digests(alg)["signature"]
        if operations and alg in QTESLA:
            yield from _verdicts(device, alg, pk, samples.MESSAGE, signature)


def _verdicts(
    device: Device, alg: Algorithm, pk: bytes, message: bytes, signature: bytes
) -> Iterator[tuple[str, bool]]:
    yield f"a valid {alg} signature", device.verify(alg, pk, message, signature)
    yield f"an invalid {alg} signature", not device.verify(alg, pk, message + b".", signature)


def _public(device: Device, public: Vectors | None) -> Iterator[tuple[str, bool]]:
    for case in public.cases if public else ():
        allowed = case.value("attempts", int, 0) <= device.preset["MaxAttempts"]
        if allowed and cases.plan(case, device.preset).checks:
            cause = cases.failure(case, device)
            yield f"{case.name} in {case.path.name}: {cause}", cause is None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
