"""Signatures that fail exactly one of the verifier's checks, so that each check is needed."""

import copy
import itertools
import random
from functools import partial

import pytest

from verification.support import reference
from verification.support.reference import ML_DSA_44, flip

pytestmark = pytest.mark.every_preset

MESSAGE = b"hints"


def unbounded(alg, msg):
    """Return a signature that no bound held back, and its z of the largest size.

    The second is 0 if the signature has another flaw.
    """
    lenient = copy.copy(reference.scheme(alg))
    lenient.beta = 0
    pk, sk = reference.keys(alg)
    sig = lenient.sign(sk, msg, deterministic=True)
    z = lenient._unpack_sig(sig)[1]
    largest = max((value for row in range(alg.l) for value in z[row, 0].coeffs), key=abs)
    return sig, largest if lenient.verify(pk, msg, sig) else 0


def z_bound(alg):
    return reference.scheme(alg).gamma_1 - reference.scheme(alg).beta


def test_z_over_its_bound(device, alg):
    for msg in (b"%d" % number for number in itertools.count()):
        sig, largest = unbounded(alg, msg)
        if abs(largest) >= z_bound(alg):
            break
    assert not device.verify(alg, reference.keys(alg)[0], msg, sig)


# The messages come from a search.
@pytest.mark.parametrize(
    ("msg", "sign", "excess"), [(b"407", -1, -1), (b"69", -1, 0), (b"90", 1, -1), (b"1810", 1, 0)]
)
def test_z_at_its_bound(device, msg, sign, excess):
    sig, largest = unbounded(ML_DSA_44, msg)
    assert largest == sign * (z_bound(ML_DSA_44) + excess)
    assert device.verify(ML_DSA_44, reference.keys(ML_DSA_44)[0], msg, sig) == (excess < 0)


def swap_two_indices(indices, counts, omega):
    indices[0], indices[1] = indices[1], indices[0]


def repeat_an_index(indices, counts, omega):
    indices[:] = indices[:1] + indices[:-1]
    counts[:] = [count + 1 for count in counts]


def end_a_row_with_its_first_index(indices, counts, omega):
    indices[:] = [*indices[: counts[0]], indices[0], *indices[counts[0] : -1]]
    counts[:] = [count + 1 for count in counts]


def pad_just_after_the_indices(indices, counts, omega):
    indices[counts[-1]] = 1


def pad_at_the_end(indices, counts, omega):
    indices[-1] = 0x80


def let_counts_decrease(indices, counts, omega):
    counts[1] = counts[0] - 1


def count_one_too_many(indices, counts, omega):
    counts[-1] = omega + 1


def count_255(indices, counts, omega):
    counts[:] = [255] * len(counts)


@pytest.mark.parametrize(
    "damage",
    [
        swap_two_indices,
        repeat_an_index,
        end_a_row_with_its_first_index,
        pad_just_after_the_indices,
        pad_at_the_end,
        let_counts_decrease,
        count_one_too_many,
        count_255,
    ],
)
def test_malformed_hint(device, alg, damage):
    pk, sig = reference.keys(alg)[0], reference.sign(alg, MESSAGE)
    omega = reference.scheme(alg).omega
    start = len(sig) - omega - alg.k
    indices, counts = list(sig[start : start + omega]), list(sig[start + omega :])
    assert counts[0] >= 2 and counts[-1] < omega - 1, "the damage needs room"
    damage(indices, counts, omega)
    assert not device.verify(alg, pk, MESSAGE, sig[:start] + bytes(indices + counts))
    assert device.verify(alg, pk, MESSAGE, sig)


def test_count_out_of_range_when_every_hint_is_used(device):
    # With no padding left, a decoder that stops at omega would read the same hints.
    scheme, (pk, sk) = reference.scheme(ML_DSA_44), reference.keys(ML_DSA_44)
    msg = b"471"  # From a search.
    sig = scheme.sign(sk, msg, deterministic=True)
    assert sig[-1] == scheme.omega
    assert device.verify(ML_DSA_44, pk, msg, sig)
    for count in (0, scheme.omega + 1, scheme.omega + 128, 255):
        assert not device.verify(ML_DSA_44, pk, msg, sig[:-1] + bytes([count]))


def test_every_word_of_the_commitment_is_compared(device, alg):
    pk, sig = reference.keys(alg)[0], reference.sign(alg, MESSAGE)
    for offset in range(7, reference.scheme(alg).c_tilde_bytes, 8):
        assert not device.verify(alg, pk, MESSAGE, flip(sig, offset, 7))


def test_commitment_that_differs_in_one_word_from_the_hash(device, alg):
    """A commitment that is changed afterwards changes the whole hash. So the signer changes it."""
    scheme, (pk, sk) = reference.scheme(alg), reference.keys(alg)

    def signature(change):
        signer = copy.copy(scheme)
        # Of all that signing hashes, only mu and w1 together are so long.
        signer._h = lambda data, size: (change if len(data) > 500 else bytes)(scheme._h(data, size))
        return signer.sign(sk, MESSAGE, deterministic=True)

    assert device.verify(alg, pk, MESSAGE, signature(bytes))
    for word in range(scheme.c_tilde_bytes // 8):
        byte, bit = divmod(64 * word + (0, 63, 31, 32)[word % 4], 8)
        sig = signature(partial(flip, offset=byte, bit=bit))
        assert not device.verify(alg, pk, MESSAGE, sig), word


def test_any_changed_bit_is_refused(device, alg, seed):
    pk, sig = reference.keys(alg)[0], reference.sign(alg, MESSAGE)
    draw = random.Random(seed).randrange
    for _ in range(6):
        assert not device.verify(alg, flip(pk, draw(len(pk)), draw(8)), MESSAGE, sig)
        assert not device.verify(alg, pk, flip(MESSAGE, draw(len(MESSAGE)), draw(8)), sig)
        assert not device.verify(alg, pk, MESSAGE, flip(sig, draw(len(sig)), draw(8)))


def test_arbitrary_bytes_are_refused(device, alg, seed):
    for fill in (bytes, lambda size: b"\xff" * size, random.Random(seed).randbytes):
        assert not device.verify(alg, fill(alg.public_key_bytes), b"", fill(alg.signature_bytes))
