"""qTESLA's verification, from its specification. No library has it: the public vectors check it."""

import hashlib
import itertools
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from Crypto.Hash import cSHAKE128
from numpy.typing import NDArray

from signet.spec.algorithms import SEED_BYTES, QTesla
from verification.support.bits import unpacked

Numbers = NDArray[np.int64]

_RATE = 168


class Constants(NamedTuple):
    q: int
    root: int
    weight: int  # of the challenge
    dropped_bits: int
    margin: int  # of z
    first_blocks: int  # of the public polynomial's stream
    xof: str


CONSTANTS = {
    "qTESLA-I": Constants(4205569, 3768668, 30, 21, 1586, 19, "shake_128"),
    "qTESLA-II": Constants(8404993, 56156, 39, 22, 1718, 28, "shake_128"),
    "qTESLA-III": Constants(8404993, 5216957, 48, 22, 1233, 38, "shake_256"),
    "qTESLA-V": Constants(16801793, 5882578, 61, 23, 1554, 98, "shake_256"),
}
_NINTH_ROOT = 125596  # of qTESLA-II


def largest_response(alg: QTesla) -> int:
    return (1 << alg.response_bits - 1) - 1 - CONSTANTS[alg.name].margin


def verify(alg: QTesla, pk: bytes, msg: bytes, sig: bytes) -> bool:
    half = 1 << alg.response_bits - 1
    z = [(field + half) % (2 * half) - half for field in unpacked(sig[:-32], alg.response_bits)]
    short = max(map(abs, z)) <= largest_response(alg)
    return short and commitment(alg, pk, msg, z, sig[-32:]) == sig[-32:]


def commitment(alg: QTesla, pk: bytes, msg: bytes, z: Sequence[int], claimed: bytes) -> bytes:
    """The hash of the high bits of a z - t c, where c is the challenge of `claimed`."""
    q, _, _, dropped, _, _, xof = CONSTANTS[alg.name]
    forward, inverse = _transforms(alg)
    t = unpacked(pk[:-SEED_BYTES], alg.modulus_bits)
    z_hat, t_hat, c_hat = (
        forward @ (np.array(each) % q) % q for each in (z, t, _challenge(alg, claimed))
    )
    w = inverse @ ((_public(alg, pk[-SEED_BYTES:]) * z_hat - t_hat * c_hat) % q) % q
    high = ((w + q // 2) % q - q // 2 + (1 << dropped - 1) - 1) >> dropped
    digest = hashlib.new(xof, msg).digest(64)
    return hashlib.new(xof, high.astype(np.uint8).tobytes() + digest).digest(32)


def _groups(seed: bytes, size: int, first_blocks: int) -> Iterator[bytes]:
    for domain in itertools.count():
        length = (160 if size == 4 else _RATE) if domain else _RATE * first_blocks
        stream = cSHAKE128.new(seed, custom=domain.to_bytes(2, "little")).read(length)
        yield from (stream[start : start + size] for start in range(0, length, size))


def _public(alg: QTesla, seed: bytes) -> Numbers:
    constants = CONSTANTS[alg.name]
    groups = _groups(seed, -(-alg.modulus_bits // 8), constants.first_blocks)
    candidates = (int.from_bytes(group, "little") % 2**alg.modulus_bits for group in groups)
    return np.fromiter((each for each in candidates if each < constants.q), np.int64, alg.degree)


def _challenge(alg: QTesla, seed: bytes) -> list[int]:
    signs: dict[int, int] = {}
    groups = _groups(seed, 3, 1)
    while len(signs) < CONSTANTS[alg.name].weight:
        high, low, sign = next(groups)
        signs.setdefault((256 * high + low) & (alg.degree - 1), 1 - 2 * (sign % 2))
    return [signs.get(index, 0) for index in range(alg.degree)]


@cache
def _transforms(alg: QTesla) -> tuple[Numbers, Numbers]:
    """The transform and its inverse, as matrices."""
    q, root = CONSTANTS[alg.name][:2]

    def powers(base: int, order: int, exponents: Numbers) -> Numbers:
        return np.array([pow(base, each, q) for each in range(order)])[exponents % order]

    n = alg.degree
    if alg.name != "qTESLA-II":
        reversed_ = [int(f"{index:0{n.bit_length() - 1}b}"[::-1], 2) for index in range(n)]
        exponents = np.outer(2 * np.array(reversed_) + 1, np.arange(n))
        return powers(root, 2 * n, exponents), powers(root, 2 * n, -exponents.T) * pow(n, -1, q) % q
    in_x = np.outer(2 * np.arange(128) + 1, np.arange(128))
    in_y = np.outer([1, 2, 4, 5, 7, 8], np.arange(9))
    back = powers(_NINTH_ROOT, 9, -in_y.T)
    back = (back[:6] - back[[6, 7, 8, 6, 7, 8]]) * pow(1152, -1, q) % q
    return (
        np.kron(powers(_NINTH_ROOT, 9, in_y[:, :6]), powers(root, 256, in_x)) % q,
        np.kron(back, powers(root, 256, -in_x.T)) % q,
    )
