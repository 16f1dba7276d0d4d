"""The parameter sets of FIPS 204, Table 1, Falcon and qTESLA, as far as the programs need them."""

from dataclasses import dataclass

Q = 8380417
T1_BITS = 10
T0_BITS = 13


@dataclass(frozen=True)
class Level:
    name: str
    code: int  # on cmd_alg_i
    k: int
    l: int
    eta: int
    tau: int
    gamma1: int
    gamma2: int
    omega: int
    commitment_words: int

    @property
    def secret_bits(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def mask_bits(self) -> int:
        return self.gamma1.bit_length()

    @property
    def high_bits(self) -> int:
        return ((Q - 1) // (2 * self.gamma2) - 1).bit_length()

    @property
    def hint_words(self) -> int:
        return -(-(self.omega + self.k) // 8)

    @property
    def ring_step(self) -> int:
        """The slots by which the rings turn: enough for a vector."""
        return 4 if self.k == 4 else 8

    @property
    def ct0_can_be_too_large(self) -> bool:
        """A coefficient of c * t0 is a sum of tau coefficients of t0."""
        return self.tau << (T0_BITS - 1) >= self.gamma2


LEVELS = (
    Level("ML-DSA-44", 0, 4, 4, 2, 39, 2**17, (Q - 1) // 88, 80, 4),
    Level("ML-DSA-65", 1, 6, 5, 4, 49, 2**19, (Q - 1) // 32, 55, 6),
    Level("ML-DSA-87", 2, 8, 7, 2, 60, 2**19, (Q - 1) // 32, 75, 8),
)


@dataclass(frozen=True)
class Degree:
    name: str
    code: int  # on cmd_alg_i
    parts: int  # of 256 coefficients each


DEGREES = (Degree("Falcon-512", 8, 2), Degree("Falcon-1024", 9, 4))


@dataclass(frozen=True)
class QteslaSet:
    name: str
    code: int  # on cmd_alg_i
    n: int
    q: int
    transform: int  # its length
    root: int  # of unity, of twice that order
    z_bits: int
    secret_bits: int
    sigma: str
    table_rows: int


QTESLA_SETS = (
    QteslaSet("qTESLA-I", 12, 512, 4205569, 512, 3768668, 21, 9, "22.93", 207),
    QteslaSet("qTESLA-II", 13, 768, 8404993, 128, 56156, 22, 8, "9.73", 110),
    QteslaSet("qTESLA-III", 14, 1024, 8404993, 1024, 5216957, 22, 9, "10.2", 133),
    QteslaSet("qTESLA-V", 15, 2048, 16801793, 2048, 5882578, 23, 9, "10.2", 177),
)

ParameterSet = Level | Degree | QteslaSet
