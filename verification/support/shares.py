"""Splits keys into two shares, and joins them."""

import os

from signet.spec.algorithms import K_BYTES, RHO_BYTES
from verification.support import reference
from verification.support.reference import SEED


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def shared_seed():
    mask = os.urandom(len(SEED))
    return xor(SEED, mask) + os.urandom(len(SEED)) + mask


def add_to_secrets(alg, sk, share):
    s1, t0, end = reference.s1_offset(alg), reference.t0_offset(alg), RHO_BYTES + K_BYTES
    addend = bytes(RHO_BYTES) + share[:K_BYTES] + bytes(s1 - end) + share[K_BYTES:]
    return xor(sk[:t0], addend) + sk[t0:]


def shared_key(alg, sk):
    mask = os.urandom(alg.second_share_bytes)
    return add_to_secrets(alg, sk, mask) + mask


def joined_key(alg, shares):
    return add_to_secrets(alg, shares[: alg.private_key_bytes], shares[alg.private_key_bytes :])
