"""Invalid signatures that one lucky flip would make valid, were the engine not guarded.

A changed bit in a valid signature would be a poor test: nearly every flip leaves its hash wrong.
Each of these fails on one thing only, or profits from what the engine did just before.
"""

import copy
import hashlib
import itertools
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from signet.device import protocol
from signet.device.protocol import Request
from signet.spec.algorithms import RHO_BYTES, Algorithm, Falcon, MlDsa
from signet.spec.ports import BEAT_BYTES
from verification.support import falcon_reference, reference

_SIGNED, _FORGED = b"the image that was signed", b"an image never signed!..."


class Attack(NamedTuple):
    request: Request
    before: Request | None = None  # valid, and leaves its values in the engine
    # The request with another commitment, and the same timing. If a flip makes the engine compute
    # the same hash for both, the forger would send that hash as the commitment.
    twin: Request | None = None
    fails_early: bool = False  # on a check of a range or an encoding, and on that alone


def _verify(
    alg: Algorithm, pk: bytes, msg: bytes, sig: bytes, format: str | None = None
) -> Request:
    request = protocol.verify(alg, pk, sig, protocol.external_message(msg, b"", None), format)
    assert request is not None
    return request


def _honest(alg: MlDsa) -> tuple[bytes, bytes, bytes]:
    return reference.keys(alg)[0], _SIGNED, reference.sign(alg, _SIGNED)


def _commitments_that_drop_nothing(alg: MlDsa) -> Iterator[bytes]:
    scheme = reference.scheme(alg)
    for number in itertools.count():
        commitment = hashlib.shake_256(b"%d" % number).digest(scheme.c_tilde_bytes)
        places = hashlib.shake_256(commitment).digest(8 + scheme.tau)[8:]
        if all(j <= i for i, j in enumerate(places, 256 - scheme.tau)):
            yield commitment


def free_commitment(alg: MlDsa) -> Attack:
    pk, _, sig = _honest(alg)
    request, twin = (
        _verify(alg, pk, _FORGED, commitment + sig[len(commitment) :])
        for commitment in itertools.islice(_commitments_that_drop_nothing(alg), 2)
    )
    return Attack(request, twin=twin)


def zero_commitment(alg: MlDsa) -> Attack:
    """It matches a hash that was cleared."""
    pk, _, sig = _honest(alg)
    size = reference.scheme(alg).c_tilde_bytes
    return Attack(_verify(alg, pk, _FORGED, bytes(size) + sig[size:]))


def other_message(alg: MlDsa) -> Attack:
    pk, msg, sig = _honest(alg)
    return Attack(_verify(alg, pk, _FORGED, sig), before=_verify(alg, pk, msg, sig))


def longer_message(alg: MlDsa) -> Attack:
    """It is cut to the signed one if any beat is taken for the last."""
    pk, msg = reference.keys(alg)[0], _SIGNED[:24]
    return Attack(_verify(alg, pk, msg + _FORGED, reference.sign(alg, msg)))


def other_key(alg: MlDsa) -> Attack:
    pk, msg, sig = _honest(alg)
    other = pk[:RHO_BYTES] + reference.keys(alg, bytes(32))[0][RHO_BYTES:]
    return Attack(_verify(alg, other, msg, sig), before=_verify(alg, pk, msg, sig))


@cache
def _with_large_z(alg: MlDsa) -> tuple[bytes, bytes]:
    (pk, sk), lenient = reference.keys(alg), copy.copy(reference.scheme(alg))
    lenient.beta = 0
    for number in itertools.count():
        msg = b"%d" % number
        sig = lenient.sign(sk, msg, deterministic=True)
        if lenient.verify(pk, msg, sig) and not reference.scheme(alg).verify(pk, msg, sig):
            break
    return msg, sig


def large_z(alg: MlDsa) -> Attack:
    return Attack(_verify(alg, reference.keys(alg)[0], *_with_large_z(alg)), fails_early=True)


def unordered_hints(alg: MlDsa) -> Attack:
    pk, msg, sig = _honest(alg)
    at = len(sig) - reference.scheme(alg).omega - alg.k
    swapped = sig[:at] + sig[at : at + 2][::-1] + sig[at + 2 :]
    return Attack(_verify(alg, pk, msg, swapped), fails_early=True)


def padded_hints(alg: MlDsa) -> Attack:
    pk, msg, sig = _honest(alg)
    padded = sig[: -alg.k - 1] + b"\xff" + sig[-alg.k :]
    return Attack(_verify(alg, pk, msg, padded), fails_early=True)


def falcon_zero(alg: Falcon) -> Attack:
    """It is valid if the hash is not added in."""
    case = falcon_reference.signed(alg, _SIGNED)._replace(s2=(0,) * alg.degree)
    return Attack(case.request())


def falcon_other_message(alg: Falcon) -> Attack:
    case = falcon_reference.signed(alg, _SIGNED)
    return Attack(case._replace(msg=_FORGED).request(), before=case.request())


def falcon_padding(alg: Falcon) -> Attack:
    case = falcon_reference.signed(alg, _SIGNED)
    return Attack(case.request(case.signature("padded")[:-1] + b"\xff"), fails_early=True)


def falcon_extra_coefficient(alg: Falcon) -> Attack:
    case = falcon_reference.signed(alg, _SIGNED)
    return Attack(case._replace(s2=(*case.s2, -127)).request(), fails_early=True)


def falcon_shorter_message(alg: Falcon) -> Attack:
    """The padding's last beat holds the start of the signed message, and is hashed if left over."""
    start = b"\xff" * (alg.padded_signature_bytes % BEAT_BYTES or BEAT_BYTES)
    signed = start.ljust(BEAT_BYTES, b"\0") + _FORGED
    case = falcon_reference.signed(alg, signed, length=alg.padded_signature_bytes - len(start))
    return Attack(case._replace(msg=_FORGED).request(case.signature() + start), fails_early=True)


def falcon_header(alg: Falcon) -> Attack:
    case = falcon_reference.signed(alg, _SIGNED)
    return Attack(case.request(b"\xc6" + case.signature()[1:]), fails_early=True)


def on(alg: Algorithm) -> tuple[Callable[[Any], Attack], ...]:
    if isinstance(alg, Falcon):
        encodings = falcon_padding, falcon_extra_coefficient, falcon_header
        return falcon_zero, falcon_other_message, falcon_shorter_message, *encodings
    forgeries = free_commitment, zero_commitment, other_message, longer_message, other_key
    return *forgeries, large_z, unordered_hints, padded_hints
