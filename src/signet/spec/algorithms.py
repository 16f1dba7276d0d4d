"""The signature algorithms: their names, identifiers and the sizes of their encodings."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass

from signet.spec.errors import InputError

SEED_BYTES = 32
#: Two shares, and filler between them that keeps the one from overwriting the other in a FIFO.
SHARED_SEED_BYTES = 3 * SEED_BYTES
RND_BYTES = 32
RHO_BYTES = 32
K_BYTES = 32
MU_BYTES = 64
MAX_CONTEXT_BYTES = 255
NONCE_BYTES = 40  # Falcon's
_CHALLENGE_BYTES = 32  # qTESLA's

Q = 8380417
COEFFICIENTS = 256
T1_BITS, T0_BITS = 10, 13
T1_ROW_BYTES = COEFFICIENTS * T1_BITS // 8
T0_ROW_BYTES = COEFFICIENTS * T0_BITS // 8


@dataclass(frozen=True)
class Algorithm(ABC):
    name: str
    code: int  # on cmd_alg_i
    oid: str | None  # RFC 9881 has none for Dilithium or qTESLA

    @property
    @abstractmethod
    def public_key_bytes(self) -> int: ...

    @property
    @abstractmethod
    def longest_signature_bytes(self) -> int:
        """No longer signature is valid."""

    @property
    def with_article(self) -> str:
        return f"{'an' if self.name.startswith('ML') else 'a'} {self.name}"

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class MlDsa(Algorithm):
    """A parameter set of ML-DSA (FIPS 204, tables 1 and 2) or of round-3.1 Dilithium."""

    k: int
    l: int
    eta: int
    signature_bytes: int
    round3: bool = False

    @property
    def tau(self) -> int:
        return {4: 39, 6: 49, 8: 60}[self.k]

    @property
    def omega(self) -> int:
        return {4: 80, 6: 55, 8: 75}[self.k]

    @property
    def gamma1(self) -> int:
        return 2**17 if self.k == 4 else 2**19

    @property
    def gamma2(self) -> int:
        return (Q - 1) // (88 if self.k == 4 else 32)

    @property
    def secret_bits(self) -> int:
        """The width of an encoded coefficient of s1 or s2."""
        return (2 * self.eta).bit_length()

    @property
    def mask_bits(self) -> int:
        """The width of an encoded coefficient of y or z."""
        return self.gamma1.bit_length()

    @property
    def high_bits(self) -> int:
        """The width of an encoded coefficient of w1."""
        return ((Q - 1) // (2 * self.gamma2) - 1).bit_length()

    @property
    def hint_bytes(self) -> int:
        return self.omega + self.k

    @property
    def ring_turns(self) -> int:
        """The quarters of a ring of 16 polynomials that a vector takes."""
        return -(-self.k // 4)

    @property
    def collision_bits(self) -> int:
        """The collision strength that FIPS 204 calls lambda, which a pre-hash must have too."""
        return 32 * self.k

    @property
    def tr_bytes(self) -> int:
        return 32 if self.round3 else 64

    @property
    def secret_row_bytes(self) -> int:
        """The size of one packed polynomial of s1 or s2."""
        return COEFFICIENTS * self.secret_bits // 8

    @property
    def public_key_bytes(self) -> int:
        return RHO_BYTES + self.k * T1_ROW_BYTES

    @property
    def private_key_bytes(self) -> int:
        """The size of the expanded private key."""
        secrets = (self.l + self.k) * self.secret_row_bytes
        return RHO_BYTES + K_BYTES + self.tr_bytes + secrets + self.k * T0_ROW_BYTES

    @property
    def second_share_bytes(self) -> int:
        """A key in shares has share 0 of K, s1 and s2, and then so many bytes of share 1."""
        return K_BYTES + (self.l + self.k) * self.secret_row_bytes

    @property
    def longest_signature_bytes(self) -> int:
        return self.signature_bytes


@dataclass(frozen=True)
class Falcon(Algorithm):
    """A degree of round-3 Falcon (specification 1.2), of which only verification is built."""

    degree: int
    padded_signature_bytes: int

    @property
    def public_key_bytes(self) -> int:
        return 1 + self.degree * 14 // 8

    @property
    def longest_signature_bytes(self) -> int:
        # A compressed coefficient takes up to 24 bits.
        return 1 + NONCE_BYTES + self.degree * 3


@dataclass(frozen=True)
class QTesla(Algorithm):
    """A heuristic set of qTESLA (NIST round 2, April 2019), which its designers withdrew."""

    degree: int
    modulus_bits: int
    secret_bits: int
    response_bits: int  # of a coefficient of z

    @property
    def public_key_bytes(self) -> int:
        return self.degree * self.modulus_bits // 8 + SEED_BYTES

    @property
    def private_key_bytes(self) -> int:
        return 2 * (self.degree * self.secret_bits // 8 + SEED_BYTES)

    @property
    def signature_bytes(self) -> int:
        return self.degree * self.response_bits // 8 + _CHALLENGE_BYTES

    @property
    def longest_signature_bytes(self) -> int:
        return self.signature_bytes


ML_DSA = (
    MlDsa("ML-DSA-44", 0, "2.16.840.1.101.3.4.3.17", k=4, l=4, eta=2, signature_bytes=2420),
    MlDsa("ML-DSA-65", 1, "2.16.840.1.101.3.4.3.18", k=6, l=5, eta=4, signature_bytes=3309),
    MlDsa("ML-DSA-87", 2, "2.16.840.1.101.3.4.3.19", k=8, l=7, eta=2, signature_bytes=4627),
)
DILITHIUM = (
    MlDsa("Dilithium2", 4, None, k=4, l=4, eta=2, signature_bytes=2420, round3=True),
    MlDsa("Dilithium3", 5, None, k=6, l=5, eta=4, signature_bytes=3293, round3=True),
    MlDsa("Dilithium5", 6, None, k=8, l=7, eta=2, signature_bytes=4595, round3=True),
)
FALCON = (
    Falcon("Falcon-512", 8, "1.3.9999.3.11", degree=512, padded_signature_bytes=666),
    Falcon("Falcon-1024", 9, "1.3.9999.3.14", degree=1024, padded_signature_bytes=1280),
)
QTESLA = (
    QTesla("qTESLA-I", 12, None, degree=512, modulus_bits=23, secret_bits=9, response_bits=21),
    QTesla("qTESLA-II", 13, None, degree=768, modulus_bits=24, secret_bits=8, response_bits=22),
    QTesla("qTESLA-III", 14, None, degree=1024, modulus_bits=24, secret_bits=9, response_bits=22),
    QTesla("qTESLA-V", 15, None, degree=2048, modulus_bits=25, secret_bits=9, response_bits=23),
)
#: The codes on cmd_alg_i for a private key that is in two shares.
SHARED_CODES: dict[Algorithm, int] = dict(zip(ML_DSA, (7, 10, 11), strict=True))
ML_DSA_FAMILY = ML_DSA + DILITHIUM
ALGORITHMS: tuple[Algorithm, ...] = ML_DSA_FAMILY + FALCON + QTESLA

QTESLA_WARNING = "qTESLA's designers withdrew these sets: they are for research and comparison only"


def spelling(name: object) -> str:
    """Return what is left of a name without its letter case and punctuation."""
    return re.sub(r"[-_/ ]", "", str(name).casefold())


def lookup(name: str | Algorithm) -> Algorithm:
    """Return the algorithm with this name, however other tools spell it: `mldsa44` will do."""
    for algorithm in ALGORITHMS:
        if spelling(algorithm) == spelling(name):
            return algorithm
    known = ", ".join(algorithm.name for algorithm in ALGORITHMS)
    raise InputError(f"unknown algorithm {name!r}: choose from {known}")


def with_private_keys(name: str | Algorithm) -> MlDsa | QTesla:
    """Look up an algorithm for key generation, signing or any other use of a private key."""
    algorithm = lookup(name)
    if not isinstance(algorithm, MlDsa | QTesla):
        raise InputError(
            f"only verification is built for {algorithm}, not key generation or signing"
        )
    return algorithm


def with_key_check(name: str | Algorithm) -> MlDsa:
    """Look up an algorithm whose private keys the engine can check, and find the public key of."""
    algorithm = with_private_keys(name)
    if not isinstance(algorithm, MlDsa):
        raise InputError(
            f"the engine gives {algorithm.with_article} public key only in key generation, "
            "not from the private key"
        )
    return algorithm


def with_kept_keys(name: str | Algorithm) -> MlDsa:
    algorithm = with_private_keys(name)
    if not isinstance(algorithm, MlDsa):
        raise InputError(f"the SoC keeps only keys of ML-DSA and Dilithium, not of {algorithm}")
    return algorithm


def with_loaded_keys(name: str | Algorithm) -> MlDsa:
    algorithm = lookup(name)
    if not isinstance(algorithm, MlDsa):
        raise InputError(f"{algorithm} has no loaded keys: its key goes with each operation")
    return algorithm
