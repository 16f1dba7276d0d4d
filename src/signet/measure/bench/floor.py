"""The work that each operation needs, and the fewest cycles in which a preset could do it."""

from typing import NamedTuple

from signet.spec.presets import Cycles, Preset

_KECCAK_ROUNDS, _FOLDS = 24, 8

# The mean number of passes through the signing loop.
EXPECTED_ATTEMPTS = {"ML-DSA-44": 4.35, "ML-DSA-65": 5.14, "ML-DSA-87": 3.90}


class Work(NamedTuple):
    permutations: int
    multiplications: int  # a butterfly is one
    words: int  # of 64 bits, in and out


# Calculated, for key generation, mean signing and verification. Signing expands the matrix once,
# gets c·s1 and c·s2 from one product, and leaves an attempt at its first failed check.
# Falcon's multiplications include the squares of its norm.
_WORK: dict[str, tuple[Work | None, ...]] = {
    "ML-DSA-44": (Work(103, 12_300, 488), Work(201, 85_000, 630), Work(99, 18_400, 466)),
    "ML-DSA-65": (Work(188, 18_900, 752), Work(320, 144_000, 925), Work(174, 27_600, 657)),
    "ML-DSA-87": (Work(324, 29_700, 940), Work(455, 170_000, 1198), Work(311, 41_000, 902)),
    "Falcon-512": (None, None, Work(9, 8_400, 200)),
    "Falcon-1024": (None, None, Work(17, 18_400, 390)),
}


def cycles(preset: Preset, alg: str) -> Cycles:
    """Return the time that the scarcest resource would take if it never idled."""
    # Only the hash unit's core is ever folded.
    rounds_a_cycle = preset.keccak_cores - preset["Folded"] * (1 - 1 / _FOLDS)
    return Cycles._make(
        work
        and max(
            work.permutations * _KECCAK_ROUNDS / rounds_a_cycle,
            work.multiplications / preset.multipliers,
            work.words,
        )
        for work in _WORK[alg]
    )
