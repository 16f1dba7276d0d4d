"""Each masked unit against hashlib, dilithium-py or pytrivium."""

import hashlib

import numpy as np
import pytest
from dilithium_py.utilities.utils import check_norm_bound, high_bits

from signet.backends.sim.binding import SimulationError
from signet.microcode.isa import Factor, Mac, Ntt, Transform
from signet.schemes.mldsa.masked.isa import (
    SAMPLE_ADDR,
    SAMPLE_WORDS,
    Carry,
    MaskedLoad,
    MaskedMove,
    MaskedStore,
    Rounding,
    Secret,
)
from signet.spec.algorithms import Q
from verification.leakage.units.bench import ANY_LEVEL, Script, from_pairs
from verification.leakage.units.shares import RESULT, Splitter, packed

INVERSE = Ntt(Transform.INVERSE)


@pytest.fixture
def split(units, generator):
    return Splitter(units, generator)


def words(generator, count):
    return generator.integers(2**64, size=count, dtype=np.uint64)


def opened_after_loading(script, load):
    """The polynomial goes through both transforms, as nothing else leads to the result bank."""
    script.run(load, Ntt(Transform.TO_VECTOR, load.target)).matrix([1] * 256)
    return script.run(Mac(Factor.MATRIX, finish=1), INVERSE).open(0)


@pytest.mark.parametrize("stall_seed", [0, 1])
def test_words_leave_in_new_shares_and_whole(units, split, generator, stall_seed):
    secret = words(generator, 40)
    first, second = split.boolean(secret)
    kinds = Carry.SEND, Carry.SEND_SECOND, Carry.OPEN
    script = Script().receive(7, first, second).run(*(MaskedMove(kind, 7, 40) for kind in kinds))
    sent, sent_second, whole = units.run(ANY_LEVEL, script, stall_seed=stall_seed).output.reshape(
        3, -1
    )
    assert (sent ^ sent_second).tolist() == whole.tolist() == secret.tolist()
    assert not {*sent, *sent_second} & {*first, *second, *secret}


def test_plain_words_are_split(units, generator):
    secret = words(generator, 4)
    script = Script().feed(Carry.RECEIVE, 0, secret)
    script.run(MaskedMove(Carry.SEND, 0, 4), MaskedMove(Carry.OPEN, 0, 4))
    share, whole = units.run(ANY_LEVEL, script).output.reshape(2, -1)
    assert whole.tolist() == secret.tolist() and not {*share} & {*secret}


@pytest.mark.parametrize("end", [Carry.END, Carry.NONCE, Carry.RETRY_NONCE], ids=str)
def test_shake256(units, split, generator, end):
    tail = {Carry.END: b"", Carry.NONCE: b"\x08\x07", Carry.RETRY_NONCE: b"\x0a\x87"}[end]
    for shared, public, squeezes in [
        (4, 0, (4, 8, 4)),
        (4, 12, (17, 1)),
        (1, 3, (80,)),
        (8, 0, (68,)),
    ]:
        secret, known = words(generator, shared), words(generator, public)
        script = (
            Script().receive(0, *split.boolean(secret)).run(MaskedMove(Carry.ABSORB, 0, shared))
        )
        if public:
            script.feed(Carry.ABSORB_PUBLIC, 0, known)
        script.run(MaskedMove(end, value=0x708))
        for count in squeezes:
            script.run(MaskedMove(Carry.SQUEEZE, 100, count), MaskedMove(Carry.OPEN, 100, count))
        output = units.run(ANY_LEVEL, script, nonce=0x8002, stall_seed=public).output.tobytes()
        message = secret.tobytes() + known.tobytes() + tail
        assert output == hashlib.shake_256(message).digest(8 * sum(squeezes))


@pytest.mark.parametrize("format", [Secret.MASK, Secret.KEY, Secret.MINUS_KEY], ids=str)
def test_decoding(units, split, generator, alg, format):
    offset, bits, largest = alg.eta, alg.secret_bits, 2 * alg.eta
    if format is Secret.MASK:
        offset, bits, largest = alg.gamma1, alg.mask_bits, 2 * alg.gamma1 - 1
    fields = np.array([0, largest, *generator.integers(largest + 1, size=252), largest, 0])
    # What follows the span is out of range, and must not count.
    stored = np.append(packed(fields, bits), np.full(2, 2**64 - 1, np.uint64))
    script = Script().receive(9, *split.boolean(stored))
    outcome = units.run(alg, opened_after_loading(script, MaskedLoad(format, target=3, addr=9)))
    sign = -1 if format is Secret.MINUS_KEY else 1
    assert from_pairs(outcome.output).tolist() == (sign * (offset - fields) % Q).tolist()
    assert not outcome.refusals


def test_key_out_of_range_is_refused(units, split, alg):
    for place in (0, 101, 255):
        for field in range(2 * alg.eta + 1, 2**alg.secret_bits):
            stored = packed(field * (np.arange(256) == place), alg.secret_bits)
            script = Script().receive(0, *split.boolean(stored)).run(MaskedLoad(Secret.KEY))
            assert units.run(alg, script).refusals == 1


@pytest.mark.parametrize("kept", [255, 256])
def test_sampling_may_use_its_last_half_byte_and_no_more(units, split, alg, kept):
    nibbles = [15] * (16 * SAMPLE_WORDS - kept) + [1] * kept
    script = Script().receive(SAMPLE_ADDR, *split.boolean(packed(nibbles, 4)))
    assert units.run(alg, script.run(MaskedLoad(Secret.SAMPLE))).refusals == 256 - kept


def near(centres, generator):
    """Polynomials with every value close to the centres, and random ones to fill up."""
    values = (np.add.outer(centres, np.arange(-2, 3)) % Q).ravel()
    values = np.append(values, generator.integers(Q, size=512 - len(values) % 256))
    return generator.permutation(values).reshape(-1, 256)


@pytest.mark.parametrize("masks", [True, False])
def test_high_parts(units, generator, alg, masks):
    split = Splitter(units, generator, masks)
    rows = near(np.arange(0, Q, alg.gamma2), generator)
    script = Script()
    for i, row in enumerate(rows):
        split.plant(script, RESULT, i, row)
    for i in range(len(rows)):
        script.start(MaskedStore(Rounding.HIGH, i, row=i + 4, addr=50 * i + 3))
    outcome = units.run(alg, script.join().open(1, row=5))
    highs = [[high_bits(int(w), 2 * alg.gamma2, Q) for w in row] for row in rows]
    for i, row in enumerate(highs):
        expected = packed(row, alg.high_bits).tolist()
        assert outcome.w1[50 * i + 3 :][: len(expected)].tolist() == expected
    assert from_pairs(outcome.output).tolist() == rows[1].tolist()
    assert from_pairs(outcome.output >> np.uint64(46), 6).tolist() == highs[1]
    assert not outcome.rejections


@pytest.mark.parametrize("format", [Rounding.CHECK_LOW, Rounding.CHECK_Z], ids=str)
def test_bounds(units, split, generator, alg, format):
    bound = (alg.gamma1 if format is Rounding.CHECK_Z else alg.gamma2) - alg.tau * alg.eta
    centres = 2 * alg.gamma2 * generator.permutation(np.arange(256) % (Q // alg.gamma2 // 2))
    script = Script()
    split.plant(script, RESULT, 0, centres)
    units.run(alg, script.run(MaskedStore(Rounding.HIGH, row=2)))

    edges = [0, bound - 1, 1 - bound, bound, -bound, Q // 2]
    for value in [*(np.full(256, edge) for edge in edges), *near([bound, -bound], generator)]:
        script = Script()
        split.plant(script, RESULT, 1, (value + centres * (format is Rounding.CHECK_LOW)) % Q)
        outcome = units.run(alg, script.run(MaskedStore(format, 1, row=2)))
        assert outcome.rejections == sum(check_norm_bound(int(x), bound, Q) for x in value)


def mirrored(data):
    """The library numbers the bits of a byte from the other end."""
    return np.packbits(np.unpackbits(np.frombuffer(data, np.uint8)), bitorder="little").tobytes()


def test_masks_are_triviums_stream(unseeded, generator):
    pytrivium = pytest.importorskip("pytrivium")
    seed = generator.integers(2**32, size=4)
    unseeded.run(ANY_LEVEL, Script().entropy(seed).draw().idle(20))
    masks = next(each for each in unseeded.registers if "u_generated" in each.name)
    shown, material = int.from_bytes(masks.data, "little"), seed.astype("<u4").tobytes()
    for number in range(masks.width // 64):
        iv = material[10:] + number.to_bytes(4, "little")
        cipher = pytrivium.Trivium()
        cipher.initialize([*mirrored(material[:10])], [*mirrored(iv)])
        cipher.update(2)
        stream = b"".join(word.to_bytes(4, "big") for word in cipher.finalize())
        assert shown >> 64 * number & 2**64 - 1 == int.from_bytes(mirrored(stream), "big")


@pytest.mark.parametrize(
    "before",
    [
        Script(),
        Script().entropy([1, 2, 3]).draw(),
        Script().entropy([1, 2, 3, 4]).draw().wipe().draw(),
    ],
    ids=["no-entropy", "too-little", "used-before"],
)
@pytest.mark.parametrize(
    "instruction", [MaskedMove(Carry.END), MaskedLoad(), MaskedStore()], ids=type
)
def test_nothing_runs_without_a_fresh_seed(unseeded, before, instruction):
    unseeded.run(ANY_LEVEL, before)
    with pytest.raises(SimulationError, match="hang"):
        unseeded.run(ANY_LEVEL, Script().run(instruction))


def test_stuck_source_never_gives_a_seed(unseeded):
    def state(script):
        outcome = unseeded.run(ANY_LEVEL, script)
        return outcome.has_seed, outcome.stuck

    for word in (0, 2**32 - 1, 12345):
        assert state(Script().entropy([word] * 9)) == (False, True)
    assert state(Script().entropy([1, 2, 3, 4]).wipe()) == (True, False)
    assert state(Script().draw().entropy([1, 2, 3, 4] * 3)) == (False, True)
    assert state(Script().entropy([5, 6, 7, 8])) == (True, False)
