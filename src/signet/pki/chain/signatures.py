"""Has the device verify the signature on a certificate."""

from collections.abc import Callable
from typing import NamedTuple

from signet.device import Device
from signet.pki import containers, identifiers
from signet.pki.certificates import Certificate
from signet.pki.identifiers import AlgorithmIdentifier, Scheme
from signet.pki.keys import PublicKey
from signet.spec.errors import InputError, UnsupportedAlgorithmError

NOT_VALID = "its signature does not verify"


class Outcome(NamedTuple):
    fault: str | None
    scheme: Scheme | None = None
    cycles: int = 0
    unsupported: bool = False  # so the signature is neither valid nor invalid

    def __bool__(self) -> bool:
        return self.fault is None


Check = Callable[[Certificate, Certificate], Outcome]
#: Takes the signed bytes, the signature, its AlgorithmIdentifier and a SubjectPublicKeyInfo.
Verify = Callable[[bytes, bytes, bytes, bytes], Outcome]


def scheme_of(certificate: Certificate) -> Scheme:
    return scheme_in(certificate.inner_algorithm)


def scheme_in(algorithm: bytes) -> Scheme:
    with containers.parsing():
        return identifiers.scheme(AlgorithmIdentifier.load(algorithm), "signature")


def check(
    device: Device, certificate: Certificate, issuer: Certificate, *, twice: bool = False
) -> Outcome:
    if certificate.inner_algorithm != certificate.outer_algorithm:
        return Outcome("it names two different signature algorithms, inside and outside")
    parts = certificate.signed_bytes, certificate.signature, certificate.inner_algorithm
    return verify(device, *parts, issuer.key_info, twice=twice)


def verify(
    device: Device,
    signed: bytes,
    signature: bytes,
    algorithm: bytes,
    key_info: bytes,
    *,
    twice: bool = False,
) -> Outcome:
    try:
        scheme = scheme_in(algorithm)
    except InputError as error:
        return Outcome(str(error), unsupported=isinstance(error, UnsupportedAlgorithmError))
    try:
        key = PublicKey.from_info(key_info)
    except InputError as error:
        return Outcome(f"its issuer's key cannot have made this {scheme} signature: {error}")
    if key.algorithm != scheme.algorithm or key.prehash not in (None, scheme.prehash):
        return Outcome(f"its signature is {scheme}, but its issuer's key is {key.scheme}")
    valid = device.verify(
        key.algorithm, key.raw, signed, signature, prehash=scheme.prehash, twice=twice
    )
    return Outcome(None if valid else NOT_VALID, scheme, device.cycles)
