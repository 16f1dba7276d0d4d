"""Runs the benchmark's operations and reads the engine's counters."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from signet.device import Device
from signet.measure.bench.counters import Measurement, Run, last_run
from signet.measure.bench.inputs import DETERMINISTIC, Signed, progress
from signet.spec.algorithms import FALCON, SEED_BYTES, Algorithm
from signet.spec.errors import SignetError

# Rejection sampling makes key generation vary a little with its seed.
_REPEATS = 16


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
    first_case: Mapping[str, Run] | None = None  # qTESLA's known answer 0


def run(device: Device, alg: Algorithm, inputs: Sequence[Signed], single: Signed | None) -> Result:
    """`single` is a message that is signed in one attempt, for a build that signs."""

    def measure(label: str, operation: Callable[[Signed], object]) -> Measurement:
        # Picking the messages may already have signed them on this device.
        if operation is sign and (made := [signed.run for signed in inputs if signed.run]):
            return Measurement(made)
        runs = []
        for number, signed in enumerate(progress(inputs, f"{alg} {label}"), 1):
            if not operation(signed):
                raise SignetError(f"{alg} {label} gave the wrong answer for message {number}")
            runs.append(last_run(device))
        return Measurement(runs)

    def sign(signed: Signed) -> bool:
        return device.sign(alg, signed.sk, signed.message, rnd=DETERMINISTIC) == signed.signature

    def verify(signed: Signed) -> bool:
        return device.verify(alg, signed.pk, signed.message, signed.signature)

    loads: dict[str, list[Run]] = {"sign": [], "verify": []}

    def sign_loaded(signed: Signed) -> bool:
        key = device.load_private_key(alg, signed.sk)
        loads["sign"].append(last_run(device))
        return key.sign(signed.message, rnd=DETERMINISTIC) == signed.signature

    def verify_loaded(signed: Signed) -> bool:
        key = device.load_public_key(alg, signed.pk)
        loads["verify"].append(last_run(device))
        return key.verify(signed.message, signed.signature)

    built = device.preset.operations_of(alg)
    operations = {"keygen": _keygen(device, alg)} if "keygen" in built else {}
    loaded: dict[str, Loaded] = {}
    for name, plain, with_key in (("sign", sign, sign_loaded), ("verify", verify, verify_loaded)):
        if name in built:
            operations[name] = measure(name, plain)
        if name in built and device.preset.loads_keys and alg not in FALCON:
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
        runs.append(last_run(device))
    return Measurement(runs)
