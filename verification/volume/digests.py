"""The accumulated digests: a hash over the public keys and signatures of a sequence of seeds."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from signet import Device
from signet.backends.sim.simulator import Simulator
from signet.measure.known_answers import vectors
from signet.spec import presets
from signet.spec.algorithms import ML_DSA, RND_BYTES, SEED_BYTES
from signet.spec.errors import InputError

FILE = "mldsa-accumulated.jsonl.gz"
PRESET = presets.COMPACT

_BATCH = 50

#: `map`, or that of a pool of processes.
Map = Callable[..., Iterable[Any]]


def published(folder: Path, iterations: int) -> dict[str, bytes]:
    digests = {
        case.value("params", str): case.data("digest")
        for case in vectors.read(folder / FILE)
        if case.value("iterations", int, 0) == iterations and "params" in case
    }
    if set(digests) != {alg.name for alg in ML_DSA}:
        raise InputError(f"{folder / FILE} has no digests over {iterations:,} iterations")
    return digests


def digest(library: Path, alg: str, iterations: int, each: Map = map) -> bytes:
    stream = hashlib.shake_128().digest(iterations * SEED_BYTES)
    seeds = [stream[start : start + SEED_BYTES] for start in range(0, len(stream), SEED_BYTES)]
    batches = [seeds[start : start + _BATCH] for start in range(0, iterations, _BATCH)]
    accumulator = hashlib.shake_128()
    for results in each(partial(_keys_and_signatures, library, alg), batches):
        accumulator.update(results)
    return accumulator.digest(32)


def train(library: Path) -> None:
    for alg in ML_DSA:
        digest(library, alg.name, 3)


def _keys_and_signatures(library: Path, alg: str, seeds: list[bytes]) -> bytes:
    with closing(Device(Simulator(library), PRESET)) as device:
        pairs = (device.keygen(alg, seed) for seed in seeds)
        return b"".join(pk + device.sign(alg, sk, b"", rnd=bytes(RND_BYTES)) for pk, sk in pairs)
