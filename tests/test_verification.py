"""Signatures that fail exactly one of the verifier's checks, so that each check is needed."""

import copy
import random

import pytest
import reference
from reference import ML_DSA_44, flip

pytestmark = pytest.mark.every_preset

MESSAGE = b"hints"


def unbounded_signatures(alg):
    """Yield signatures that would verify but for the bound on z, with their distance from it."""
    scheme = reference.scheme(alg)
    bound = scheme.gamma_1 - scheme.beta
    lenient = copy.copy(scheme)
    lenient.beta = 0
    pk, sk = reference.keys(alg)
    for number in range(5000):
        msg = b"%d" % number
        sig = lenient.sign(sk, msg, deterministic=True)
        z = scheme._unpack_sig(sig)[1]
        largest = max((value for row in range(alg.l) for value in z[row, 0].coeffs), key=abs)
        yield abs(largest) - bound, msg, sig, lambda msg=msg, sig=sig: lenient.verify(pk, msg, sig)


def first_at(alg, accept):
    return next(
        (msg, sig)
        for excess, msg, sig, sound in unbounded_signatures(alg)
        if accept(excess) and sound()
    )


def test_z_over_its_bound(device, alg):
    msg, sig = first_at(alg, lambda excess: excess >= 0)
    assert not device.verify(alg, reference.keys(alg)[0], msg, sig)


@pytest.mark.parametrize(("excess", "valid"), [(-1, True), (0, False)])
def test_z_at_its_bound(device, excess, valid):
    msg, sig = first_at(ML_DSA_44, lambda found: found == excess)
    assert device.verify(ML_DSA_44, reference.keys(ML_DSA_44)[0], msg, sig) == valid


def swap_two_indices(indices, counts, omega):
    indices[0], indices[1] = indices[1], indices[0]


def repeat_an_index(indices, counts, omega):
    indices[:] = indices[:1] + indices[:-1]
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
    messages = (b"%d" % number for number in range(5000))
    signed = ((msg, scheme.sign(sk, msg, deterministic=True)) for msg in messages)
    msg, sig = next((msg, sig) for msg, sig in signed if sig[-1] == scheme.omega)
    assert device.verify(ML_DSA_44, pk, msg, sig)
    for count in (0, scheme.omega + 1, scheme.omega + 128, 255):
        assert not device.verify(ML_DSA_44, pk, msg, sig[:-1] + bytes([count]))


def test_every_word_of_the_commitment_is_compared(device, alg):
    pk, sig = reference.keys(alg)[0], reference.sign(alg, MESSAGE)
    for offset in range(7, reference.scheme(alg).c_tilde_bytes, 8):
        assert not device.verify(alg, pk, MESSAGE, flip(sig, offset, 7))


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
