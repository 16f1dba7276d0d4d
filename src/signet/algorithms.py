"""The signature algorithms: their names, identifiers and the sizes of their encodings."""

from dataclasses import dataclass

from signet.errors import InputError

SEED_BYTES = 32
RND_BYTES = 32
RHO_BYTES = 32
K_BYTES = 32
MU_BYTES = 64
MAX_CONTEXT_BYTES = 255

COEFFICIENTS = 256
T1_ROW_BYTES = COEFFICIENTS * 10 // 8
T0_ROW_BYTES = COEFFICIENTS * 13 // 8


@dataclass(frozen=True)
class Algorithm:
    """A parameter set of ML-DSA (FIPS 204, tables 1 and 2) or of round-3.1 Dilithium."""

    name: str
    code: int  # on cmd_alg_i
    oid: str | None  # RFC 9881 has none for Dilithium
    k: int
    l: int
    eta: int
    signature_bytes: int
    round3: bool = False

    @property
    def tr_bytes(self) -> int:
        return 32 if self.round3 else 64

    @property
    def secret_row_bytes(self) -> int:
        """The size of one packed polynomial of s1 or s2."""
        return COEFFICIENTS * (2 * self.eta).bit_length() // 8

    @property
    def public_key_bytes(self) -> int:
        return RHO_BYTES + self.k * T1_ROW_BYTES

    @property
    def private_key_bytes(self) -> int:
        """The size of the expanded private key."""
        secrets = (self.l + self.k) * self.secret_row_bytes
        return RHO_BYTES + K_BYTES + self.tr_bytes + secrets + self.k * T0_ROW_BYTES

    @property
    def with_article(self) -> str:
        return f"{'a' if self.round3 else 'an'} {self.name}"

    def __str__(self) -> str:
        return self.name


ML_DSA = (
    Algorithm("ML-DSA-44", 0, "2.16.840.1.101.3.4.3.17", k=4, l=4, eta=2, signature_bytes=2420),
    Algorithm("ML-DSA-65", 1, "2.16.840.1.101.3.4.3.18", k=6, l=5, eta=4, signature_bytes=3309),
    Algorithm("ML-DSA-87", 2, "2.16.840.1.101.3.4.3.19", k=8, l=7, eta=2, signature_bytes=4627),
)
DILITHIUM = (
    Algorithm("Dilithium2", 4, None, k=4, l=4, eta=2, signature_bytes=2420, round3=True),
    Algorithm("Dilithium3", 5, None, k=6, l=5, eta=4, signature_bytes=3293, round3=True),
    Algorithm("Dilithium5", 6, None, k=8, l=7, eta=2, signature_bytes=4595, round3=True),
)
ALGORITHMS = ML_DSA + DILITHIUM


def lookup(name: str | Algorithm) -> Algorithm:
    """Return the algorithm with this name, in any letter case."""
    for algorithm in ALGORITHMS:
        if algorithm.name.casefold() == str(name).casefold():
            return algorithm
    known = ", ".join(algorithm.name for algorithm in ALGORITHMS)
    raise InputError(f"unknown algorithm {name!r}: choose from {known}")
