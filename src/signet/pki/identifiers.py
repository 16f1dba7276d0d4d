"""The object identifiers that name a key's or a signature's algorithm."""

from typing import NamedTuple

from asn1crypto import core

from signet.device import prehash as prehashes
from signet.pki import containers
from signet.spec.algorithms import ALGORITHMS, FALCON, ML_DSA, Algorithm, Falcon
from signet.spec.errors import InputError, UnsupportedAlgorithmError

Fields = tuple[tuple[str, type, dict[str, int]], ...]


class Scheme(NamedTuple):
    algorithm: Algorithm
    prehash: str | None = None

    def __str__(self) -> str:
        plain = self.algorithm.name
        return plain if self.prehash is None else f"Hash{plain} with {self.prehash}"

    def choose_prehash(self, wanted: str | None) -> str | None:
        """Return the pre-hash to use with a key of this scheme."""
        if self.prehash and wanted and prehashes.lookup(wanted) != prehashes.lookup(self.prehash):
            raise InputError(f"the key is for {self}, not with {wanted}")
        return self.prehash or wanted


# The library's own classes reject algorithms that they do not know. It has no type hints.
class AlgorithmIdentifier(core.Sequence):  # type: ignore[misc]
    _fields: Fields = (
        ("algorithm", core.ObjectIdentifier, {}),
        ("parameters", core.Any, {"optional": True}),
    )


_NIST_SIGNATURES = "2.16.840.1.101.3.4.3"
_DILITHIUM_SHAPES = ("4.4", "6.5", "8.7")
_NULL = core.Null().dump()

_SCHEMES = {
    **{alg.oid: Scheme(alg) for alg in ALGORITHMS if alg.oid},
    **{f"{_NIST_SIGNATURES}.{32 + n}": Scheme(alg, "SHA2-512") for n, alg in enumerate(ML_DSA)},
    # Falcon's are Open Quantum Safe's, and experimental: also its earlier ones, and its padded.
    **{f"1.3.9999.3.{arc}": Scheme(FALCON[0]) for arc in (6, 16)},
    **{f"1.3.9999.3.{arc}": Scheme(FALCON[1]) for arc in (9, 19)},
}

_OTHERS = {
    **{f"1.2.840.113549.1.1.{arc}": "RSA" for arc in (1, 2, 4, 5, 11, 12, 13, 14)},
    "1.2.840.113549.1.1.10": "RSA-PSS",
    **{f"1.2.840.10040.4.{arc}": "DSA" for arc in (1, 3)},
    "1.2.840.10045.2.1": "EC",
    **{f"1.2.840.10045.4.{arc}": "ECDSA" for arc in ("1", "3.1", "3.2", "3.3", "3.4")},
    "1.3.101.110": "X25519",
    "1.3.101.111": "X448",
    "1.3.101.112": "Ed25519",
    "1.3.101.113": "Ed448",
    **{f"{_NIST_SIGNATURES}.{arc}": "DSA" for arc in range(1, 9)},
    **{f"{_NIST_SIGNATURES}.{arc}": "ECDSA" for arc in range(9, 13)},
    **{f"{_NIST_SIGNATURES}.{arc}": "RSA" for arc in range(13, 17)},
    **{f"{_NIST_SIGNATURES}.{arc}": "SLH-DSA" for arc in range(20, 32)},
    **{f"{_NIST_SIGNATURES}.{arc}": "HashSLH-DSA" for arc in range(35, 47)},
    **{f"2.16.840.1.101.3.4.4.{arc}": "ML-KEM" for arc in range(1, 4)},
    **{f"1.3.6.1.4.1.2.267.7.{arc}": "round-3 Dilithium" for arc in _DILITHIUM_SHAPES},
    **{f"1.3.6.1.4.1.2.267.12.{arc}": "a draft of FIPS 204" for arc in _DILITHIUM_SHAPES},
}
# Open Quantum Safe's first ones.
_OLDER_FALCON = {"1.3.9999.3.1": FALCON[0], "1.3.9999.3.4": FALCON[1]}


def oid(scheme: Scheme) -> str:
    return next(dotted for dotted, each in _SCHEMES.items() if each == scheme)


def encode(scheme: Scheme) -> bytes:
    """Return its AlgorithmIdentifier."""
    return containers.sequence(core.ObjectIdentifier(oid(scheme)).dump())


def scheme(identifier: AlgorithmIdentifier, of: str) -> Scheme:
    """Return what a key or a signature, as `of` says, is for."""
    dotted = containers.complete(identifier)["algorithm"].dotted
    if dotted in _OLDER_FALCON:
        older = _OLDER_FALCON[dotted]
        raise UnsupportedAlgorithmError(
            f"the {of} has an older identifier of {older}, {dotted}, which is not supported: "
            f"today's is {older.oid}"
        )
    if dotted not in _SCHEMES:
        name = _OTHERS.get(dotted, dotted)
        raise UnsupportedAlgorithmError(f"the {of}'s algorithm is {name}, not ML-DSA or Falcon")
    found, parameters = _SCHEMES[dotted], identifier["parameters"].dump()
    # Falcon has no RFC, and some issuers write NULL.
    if isinstance(found.algorithm, Falcon):
        if parameters not in (b"", _NULL):
            raise InputError(f"the {found} {of} has parameters, and Falcon takes none")
    elif parameters:
        raise InputError(f"the {found} {of} has parameters, which RFC 9881 forbids")
    return found
