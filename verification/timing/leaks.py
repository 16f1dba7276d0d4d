"""What signing with ML-DSA or Dilithium may reveal, worked out with dilithium-py's arithmetic."""

import hashlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from dilithium_py import dilithium, ml_dsa

from signet.spec.algorithms import COEFFICIENTS, RND_BYTES, MlDsa

_Q = 8_380_417


@dataclass(frozen=True)
class Attempt:
    """Two are equal if they may reveal the same. Of the challenge, only the drops take time."""

    drops: int  # bytes that SampleInBall drops
    failures: tuple[tuple[str, int], ...]  # each check's first coefficient to fail, in each row
    negative: bool = field(compare=False)  # the first of them, which is a secret

    @property
    def checks(self) -> set[str]:
        return {check for check, _ in self.failures}


def scheme(alg: MlDsa) -> Any:
    return getattr(dilithium if alg.round3 else ml_dsa, alg.name.replace("-", "_"))


def attempts(alg: MlDsa, sk: bytes, mu: bytes) -> Iterator[Attempt]:
    """Those of deterministic signing."""
    dsa = scheme(alg)
    rho, key, _, *secrets = dsa._unpack_sk(sk)
    secrets = [vector.to_ntt() for vector in secrets]
    for kappa in itertools.count(0, alg.l):
        y = dsa._expand_mask_vector(_mask_seed(alg, key, mu), kappa)
        w = (_matrix(alg, rho) @ y.to_ntt()).from_ntt()
        w1 = w.high_bits(2 * dsa.gamma_2).bit_pack_w(dsa.gamma_2)
        commitment = dsa._h(mu + w1, 32 if alg.round3 else dsa.c_tilde_bytes)
        c = dsa.R.sample_in_ball(commitment, dsa.tau).to_ntt()
        found = list(_failures(dsa, w, y, *(vector.scale(c).from_ntt() for vector in secrets)))
        by_row = itertools.groupby(found, lambda each: (each[0], each[1] // COEFFICIENTS))
        firsts = tuple(next(row)[:2] for _, row in by_row)
        yield Attempt(_drops(commitment, dsa.tau), firsts, bool(found) and found[0][2] < 0)
        if not found:
            return


def z_fails_at_once(alg: MlDsa, key: bytes, mu: bytes) -> bool:
    """Whether the very first coefficient of y is too large: a thousand times quicker to tell."""
    dsa = scheme(alg)
    start = hashlib.shake_256(_mask_seed(alg, key, mu) + bytes(2)).digest(3)
    y: int = dsa.gamma_1 - int.from_bytes(start, "little") % (2 * dsa.gamma_1)
    return bool(abs(y) >= dsa.gamma_1 - dsa.beta)


def _mask_seed(alg: MlDsa, key: bytes, mu: bytes) -> bytes:
    return hashlib.shake_256(key + bytes(0 if alg.round3 else RND_BYTES) + mu).digest(64)


def _failures(
    dsa: Any, w: Any, y: Any, cs1: Any, cs2: Any, ct0: Any
) -> Iterator[tuple[str, int, int]]:
    """The check, the place and the value of each."""
    alpha, r = 2 * dsa.gamma_2, w - cs2
    for check, vector, bound in (
        ("r0", r.low_bits(alpha), dsa.gamma_2 - dsa.beta),
        ("z", y + cs1, dsa.gamma_1 - dsa.beta),
        ("ct0", ct0, dsa.gamma_2),
    ):
        yield from ((check, at, x) for at, x in enumerate(_centred(vector)) if abs(x) >= bound)
    highs = zip(_centred(r.high_bits(alpha)), _centred((r + ct0).high_bits(alpha)), strict=True)
    hints = [at for at, (before, after) in enumerate(highs) if before != after]
    yield from (("hints", at, 0) for at in hints[dsa.omega :][:1])


def _centred(vector: Any) -> list[int]:
    values = (value for row in vector.rows() for polynomial in row for value in polynomial.coeffs)
    return [(value + _Q // 2) % _Q - _Q // 2 for value in values]


def _drops(commitment: bytes, tau: int) -> int:
    stream = iter(hashlib.shake_256(commitment).digest(1000)[8:])
    steps = range(COEFFICIENTS - tau, COEFFICIENTS)
    return sum(next(drops for drops, j in enumerate(stream) if j <= i) for i in steps)


@cache
def _matrix(alg: MlDsa, rho: bytes) -> Any:
    return scheme(alg)._expand_matrix_from_seed(rho)
