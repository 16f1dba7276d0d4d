"""Runs one known-answer case on a device."""

import hashlib
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from signet.device import Device, capabilities
from signet.measure.known_answers.vectors import Case, CaseError
from signet.spec import algorithms
from signet.spec.algorithms import NONCE_BYTES, RND_BYTES, SEED_BYTES
from signet.spec.errors import BadKeyError, EngineError, InputError, WeakPrehashWarning
from signet.spec.ports import Op
from signet.spec.presets import Preset

_DETERMINISTIC = bytes(RND_BYTES)

# The fields that hold a Falcon signature again, with their formats.
_ENCODINGS = {"sig_padded": "padded", "sig_ct": "ct"}

_Check = Callable[[Case, Device, str], Iterator[str]]


class Plan(NamedTuple):
    """The checks of a case that a build can make, and why it cannot make the others."""

    checks: list[_Check]
    lack: str


def skip_reason(case: Case, max_iterations: int) -> str | None:
    """Say why no build is to run a case, or return None."""
    if case.value("kind", str, "") == "field":
        return "a digest of scalar functions, which no command exposes"
    params = case.value("params", str)
    if params not in {algorithm.name for algorithm in algorithms.ALGORITHMS}:
        return f"{params} is not in this build"
    if (iterations := case.value("iterations", int, 0)) > max_iterations:
        return f"a digest over {iterations:,} iterations, and the limit is {max_iterations:,}"
    return None


def plan(case: Case, build: Preset) -> Plan:
    alg = algorithms.lookup(case.value("params", str))
    checks, reasons = [], []
    for check, operations in _claims(case):
        lacks = (capabilities.lack(build, op, alg) for op in operations)
        if lack := next(filter(None, lacks), None):
            reasons.append(lack)
        else:
            checks.append(check)
    return Plan(checks, "; ".join(dict.fromkeys(reasons)))


def failure(case: Case, device: Device) -> str | None:
    """Say how the device's answer differs from the known one, or return None."""
    # NIST tests every pre-hash at every level.
    with warnings.catch_warnings(action="ignore", category=WeakPrehashWarning):
        cause = _first_difference(case, device)
        others = (replace(case, fields=case.fields | each) for each in case.alternatives)
        return cause if cause and all(_first_difference(each, device) for each in others) else None


def _first_difference(case: Case, device: Device) -> str | None:
    alg = case.value("params", str)
    checks = plan(case, device.preset).checks
    try:
        return next((cause for check in checks for cause in check(case, device, alg)), None)
    except (EngineError, BadKeyError) as error:
        return str(error)
    except CaseError:
        raise
    except InputError as error:
        raise case.error(str(error)) from error


def _claims(case: Case) -> list[tuple[_Check, list[Op]]]:
    """Files differ in their fields, and a case is held to every claim that it makes."""
    signs = "sig" in case and "sk" in case
    if signs and not case.value("valid", bool, default=True):
        signs = False  # An invalid signature is one to refuse, whatever key comes with it.
    claims: list[tuple[bool, _Check, list[Op]]] = [
        ("iterations" in case, _accumulated, [Op.KEYGEN, Op.SIGN]),
        ("seed" in case, _key_generation, [Op.KEYGEN]),
        (signs, _signing, [Op.SIGN]),
        (signs and "pk" in case, _own_signature, [Op.VERIFY]),
        ("sig" in case and not signs, _verification, [Op.VERIFY]),
        (any(field in case for field in _ENCODINGS), _other_encodings, [Op.VERIFY]),
        ("sm" in case, _signed_message, [Op.VERIFY]),
    ]
    made = [(check, operations) for is_made, check, operations in claims if is_made]
    if not made:
        raise case.error("the case has no seed, signature or digest to check")
    return made


def _key_generation(case: Case, device: Device, alg: str) -> Iterator[str]:
    pk, sk = device.keygen(alg, case.data("seed"))
    if pk != case.data("pk"):
        yield "the public key differs"
    if sk != case.data("sk"):
        yield "the private key differs"


def _signing(case: Case, device: Device, alg: str) -> Iterator[str]:
    if sign(case, device, alg) != case.data("sig"):
        yield "the signature differs"
    if device.attempts != (attempts := case.value("attempts", int, device.attempts)):
        yield f"signing took {device.attempts} attempts, not {attempts}"


def _own_signature(case: Case, device: Device, alg: str) -> Iterator[str]:
    if not verify(case, device, alg):
        yield "the signature does not verify"


def _verification(case: Case, device: Device, alg: str) -> Iterator[str]:
    yield from _compare(case, verify(case, device, alg), "signature")


def _other_encodings(case: Case, device: Device, alg: str) -> Iterator[str]:
    for field, format in _ENCODINGS.items():
        if field in case:
            pk, msg, sig = case.data("pk"), case.data("msg"), case.data(field)
            verdict = device.verify(alg, pk, msg, sig, format=format)
            yield from _compare(case, verdict, f"{format} signature")


def _signed_message(case: Case, device: Device, alg: str) -> Iterator[str]:
    if algorithms.lookup(alg) not in algorithms.FALCON:
        raise case.error("only Falcon's 'sm' can be read")
    verdict = False
    if parts := _detach(case.data("sm")):
        msg, sig = parts
        if msg != case.data("msg", msg) and case.value("valid", bool):
            yield "the signed message holds another message"
        verdict = device.verify(alg, case.data("pk"), msg, sig, format="compressed")
    yield from _compare(case, verdict, "signed message")


def _detach(sm: bytes) -> tuple[bytes, bytes] | None:
    """Sort Falcon's NIST signed message into the message and a compressed signature."""
    length, nonce, rest = int.from_bytes(sm[:2]), sm[2 : 2 + NONCE_BYTES], sm[2 + NONCE_BYTES :]
    if not 1 <= length <= len(rest):
        return None
    # The header is 0x20 + log n here and 0x30 + log n there. A wrong one stays wrong.
    header = bytes([rest[-length] ^ 0x10])
    return rest[:-length], header + nonce + rest[-length:][1:]


def _compare(case: Case, verdict: bool, what: str) -> Iterator[str]:
    if verdict != case.value("valid", bool):
        fault = f"an invalid {what} was accepted" if verdict else f"a valid {what} was refused"
        yield f"{fault} ({case.value('reason', str, '') or 'no reason given'})"


def _accumulated(case: Case, device: Device, alg: str) -> Iterator[str]:
    iterations = case.value("iterations", int)
    if case.value("kind", str) != "keygen-sign" or iterations < 1:
        raise case.error("unknown kind of accumulated digest")
    seeds = hashlib.shake_128().digest(iterations * SEED_BYTES)
    accumulator = hashlib.shake_128()
    for start in range(0, len(seeds), SEED_BYTES):
        pk, sk = device.keygen(alg, seeds[start : start + SEED_BYTES])
        accumulator.update(pk + device.sign(alg, sk, b"", rnd=_DETERMINISTIC))
    if accumulator.digest(32) != case.data("digest"):
        yield "the accumulated digest differs"


def sign(case: Case, device: Device, alg: str) -> bytes:
    sk, rnd = case.data("sk"), case.data("rnd", _DETERMINISTIC)
    match _interface(case):
        case "mu":
            return device.sign_mu(alg, sk, case.data("mu"), rnd)
        case "internal":
            return device.sign_internal(alg, sk, case.data("msg"), rnd)
    return device.sign(alg, sk, case.data("msg"), case.data("ctx", b""), rnd, _prehash(case))


def verify(case: Case, device: Device, alg: str) -> bool:
    pk, sig = case.data("pk"), case.data("sig")
    match _interface(case):
        case "mu":
            return device.verify_mu(alg, pk, case.data("mu"), sig)
        case "internal":
            return device.verify_internal(alg, pk, case.data("msg"), sig)
    msg, context, format = case.data("msg"), case.data("ctx", b""), case.value("format", str, "any")
    return device.verify(alg, pk, msg, sig, context, _prehash(case), format)


def _interface(case: Case) -> str:
    interface = case.value("interface", str, "pure")
    if interface not in ("pure", "prehash", "internal", "mu"):
        raise case.error(f"unknown interface {interface!r}")
    return interface


def _prehash(case: Case) -> str | None:
    return case.value("hash", str) if _interface(case) == "prehash" else None
