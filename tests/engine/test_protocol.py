"""The order of commands, and every error code of docs/ports.md, on the bare ports."""

import itertools
import random
from dataclasses import replace

import pytest

from signet import BadKeyError, EngineError
from signet.backends.sim.simulator import Burst
from signet.backends.transport import Packet
from signet.device import capabilities, protocol
from signet.spec.algorithms import DILITHIUM, ML_DSA, ML_DSA_FAMILY
from signet.spec.ports import Command, Mode, Op, Status
from verification.support import reference
from verification.support.bits import packed
from verification.support.reference import (
    DETERMINISTIC,
    ML_DSA_44,
    PLAIN_OPS,
    SEED,
    flatten,
    with_secret_coefficient,
)

pytestmark = pytest.mark.every_preset

# Dilithium runs ML-DSA's programs, so one of its levels is enough among the pairs.
KINDS = list(itertools.product([*ML_DSA, DILITHIUM[1]], PLAIN_OPS))
EVERY_ALG = pytest.mark.parametrize("alg", ML_DSA_FAMILY, ids=str)
EVERY_OP = pytest.mark.parametrize("op", PLAIN_OPS, ids=reference.name)
MESSAGE_OPS = pytest.mark.parametrize(
    "op", [Op.SIGN, Op.SIGN_FROM_SEED, Op.VERIFY], ids=reference.name
)


def assert_fails(engine, command, data, status):
    """The harness itself checks that the whole packet was read."""
    reply = engine.execute(command, Packet(b"", [data]))
    assert (reply.status, reply.output) == (status, b""), f"on {len(data)} bytes"


def assert_recovers(engine, op):
    reference.exchange(ML_DSA_44, op).run(engine)


@pytest.mark.every_preset(sample=True)
@pytest.mark.parametrize(("alg", "op"), KINDS, ids=[f"{alg}-{op.name}" for alg, op in KINDS])
def test_every_ordered_pair_of_commands(build, engine, alg, op):
    # A B A C A ... holds each pair with A in both orders, so earlier kinds need no repeat.
    exchange = reference.exchange(alg, op)
    exchange.run(engine)
    exchange.run(engine)
    for other_alg, other_op in KINDS[KINDS.index((alg, op)) + 1 :]:
        if not capabilities.lack(build, other_op, other_alg):
            reference.exchange(other_alg, other_op).run(engine)
            exchange.run(engine)


@pytest.mark.parametrize("op", [Op.KEYGEN, Op.CHECK_KEY], ids=reference.name)
@pytest.mark.parametrize("alg", [ML_DSA_44, DILITHIUM[0]], ids=str)
def test_mode_is_ignored_without_a_message(engine, alg, op):
    exchange = reference.exchange(alg, op)
    for mode in Mode:
        command, packet = exchange.request()
        exchange.check(engine.execute(replace(command, mode=mode, context_len=200), packet))


def test_context_length_is_ignored_without_a_context(engine):
    pk, sig = reference.keys(ML_DSA_44)[0], reference.sign(ML_DSA_44, b"m")
    mu = reference.scheme(ML_DSA_44).prehash_external_mu(pk, b"m")
    for segment in (protocol.internal_message(reference.pure(b"m")), protocol.external_mu(mu)):
        command, packet = protocol.verify(ML_DSA_44, pk, sig, segment)
        assert engine.execute(replace(command, context_len=200), packet).status == Status.OK


@EVERY_ALG
def test_invalid_signature(engine, alg):
    command, packet = reference.exchange(alg, Op.VERIFY).request()
    assert_fails(engine, command, flatten(packet) + b"!", Status.INVALID)
    assert_recovers(engine, Op.VERIFY)


@pytest.mark.every_preset(sample=True)
def test_bad_command(build, engine):
    reference.assert_refuses_what_it_lacks(build, engine)
    assert_recovers(engine, Op.VERIFY)


@MESSAGE_OPS
@pytest.mark.parametrize("alg", DILITHIUM, ids=str)
def test_dilithium_has_no_mode_with_a_prefix(engine, alg, op):
    command, packet = reference.exchange(alg, op).request()
    data = flatten(packet)
    for mode in (Mode.PURE, Mode.PREHASH):
        assert_fails(engine, replace(command, mode=mode), data, Status.BAD_COMMAND)


@pytest.mark.parametrize("alg", DILITHIUM, ids=str)
def test_dilithium_ignores_rnd(engine, alg):
    exchange = reference.exchange(alg, Op.SIGN)
    command, packet = exchange.request()
    exchange.check(engine.execute(command, Packet(packet.head[:-32] + SEED, packet.tail)))


@pytest.mark.needs(Op.SIGN)
@EVERY_ALG
def test_secret_out_of_range(engine, alg):
    s2, end = alg.l * 256, (alg.l + alg.k) * 256
    values = itertools.cycle(range(2 * alg.eta + 1, 2 ** (2 * alg.eta).bit_length()))
    for index in (0, 1, 2, 3, 21, s2 - 1, s2, end - 1):
        sk = with_secret_coefficient(alg, index, next(values))
        assert_fails(engine, Command(Op.CHECK_KEY, alg.code), sk, Status.BAD_KEY)
        packet = sk + DETERMINISTIC + bytes(500)
        assert_fails(engine, Command(Op.SIGN, alg.code, Mode.INTERNAL), packet, Status.BAD_KEY)
    assert_recovers(engine, Op.SIGN)


@pytest.mark.needs(Op.SIGN)
def test_device_reports_a_secret_out_of_range(device):
    with pytest.raises(BadKeyError, match="out of range"):
        device.sign(ML_DSA_44, with_secret_coefficient(ML_DSA_44, 0, 5), b"")


@EVERY_OP
@EVERY_ALG
def test_input_short(engine, seed, alg, op):
    command, packet = reference.exchange(alg, op).request()
    fixed = packet.head or flatten(packet)
    draw = random.Random(seed).randrange
    lengths = {0, 1, 8, 31, len(fixed) - 8, len(fixed) - 1, *(draw(len(fixed)) for _ in range(6))}
    for length in sorted(lengths):
        assert_fails(engine, command, fixed[:length], Status.INPUT_SHORT)
    assert_recovers(engine, op)


@MESSAGE_OPS
def test_message_segment_missing_or_shorter_than_its_context(engine, op):
    command, packet = reference.exchange(ML_DSA_44, op).request()
    assert_fails(engine, command, packet.head, Status.INPUT_SHORT)
    for mode in (Mode.PURE, Mode.PREHASH):
        for context_len, length in [(1, 0), (8, 7), (9, 8), (255, 254)]:
            short = replace(command, mode=mode, context_len=context_len)
            reply = engine.execute(short, Packet(packet.head, [bytes(length)]))
            assert (reply.status, reply.output) == (Status.INPUT_SHORT, b""), (context_len, length)
    assert_recovers(engine, op)


@MESSAGE_OPS
def test_mu_of_another_length(engine, op):
    command, packet = reference.exchange(ML_DSA_44, op).request()
    command = replace(command, mode=Mode.MU)
    for length in (1, 56, 63):
        assert_fails(engine, command, packet.head + bytes(length), Status.INPUT_SHORT)
    for length in (65, 72, 1000):
        assert_fails(engine, command, packet.head + bytes(length), Status.INPUT_LONG)
    assert_recovers(engine, op)


@pytest.mark.parametrize("op", [Op.KEYGEN, Op.CHECK_KEY], ids=reference.name)
def test_input_long(engine, seed, op):
    engine.set_noise(seed, input_stalls=0.2, garbage=True)
    command, packet = reference.exchange(ML_DSA_44, op).request()
    for extra in (1, 8, 9, 50_000):
        assert_fails(engine, command, flatten(packet) + bytes(extra), Status.INPUT_LONG)
    assert_recovers(engine, op)


@pytest.mark.needs(Op.KEYGEN)
def test_byte_count_counts_only_on_the_last_beat(engine, seed):
    """On the others it is garbage, and so at times 0, as on an empty beat that ends a packet."""
    engine.set_noise(seed, input_stalls=0.5, garbage=True)
    for _ in range(64):
        assert_fails(engine, Command(Op.KEYGEN, 0), SEED + bytes(16), Status.INPUT_LONG)


@EVERY_OP
def test_byte_count_over_eight(engine, op):
    command, packet = reference.exchange(ML_DSA_44, op, bytes(16)).request()
    data = flatten(packet)
    for count in (9, 15):
        reply = engine.execute_bursts(command, [Burst(data, last_bytes=count)])
        assert (reply.status, reply.output) == (Status.INPUT_LONG, b"")
    assert_recovers(engine, op)


@pytest.fixture(scope="module")
def hopeless_key():
    """A key whose t0 is all extremes, so that nearly every attempt needs too many hints."""
    draw = random.Random(0).choice
    t0 = packed([draw([0, 2**13 - 1]) for _ in range(ML_DSA_44.k * 256)], 13)
    return reference.keys(ML_DSA_44)[1][: -len(t0)] + t0


@pytest.mark.needs(Op.SIGN)
def test_attempt_limit(device, hopeless_key):
    msg = b"0"
    assert reference.sign_counting(ML_DSA_44, hopeless_key, msg) == (None, 821)
    # The harness fails a command that ends with this status after any output.
    with pytest.raises(EngineError, match="every signing attempt was rejected") as raised:
        device.sign(ML_DSA_44, hopeless_key, msg, rnd=DETERMINISTIC)
    assert raised.value.status == Status.ATTEMPT_LIMIT
    assert device.attempts == 821
    assert device.keygen(ML_DSA_44, SEED) == reference.keys(ML_DSA_44)


@pytest.mark.needs(Op.SIGN)
def test_signature_after_hundreds_of_attempts(device, hopeless_key):
    msg = b"11"
    sig, attempts = reference.sign_counting(ML_DSA_44, hopeless_key, msg)
    assert sig and attempts > 256
    assert device.sign(ML_DSA_44, hopeless_key, msg, rnd=DETERMINISTIC) == sig
    assert device.attempts == attempts
