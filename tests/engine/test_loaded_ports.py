"""Loaded keys on the bare ports: what keeps a key, what unloads it, and what is left of it."""

import itertools
import random
from dataclasses import replace

import pytest

from signet.backends.sim.binding import Signal
from signet.backends.sim.simulator import Interrupt
from signet.backends.transport import Packet
from signet.spec.algorithms import ML_DSA_FAMILY
from signet.spec.ports import Command, Mode, Op, Status
from verification.support import reference
from verification.support.builds import impatient
from verification.support.reference import LOADED_BY, ML_DSA_44, ML_DSA_65, flatten

pytestmark = pytest.mark.key_cache

USES = pytest.mark.parametrize("op", LOADED_BY, ids=reference.name)
SIGNS = pytest.mark.needs(Op.SIGN_LOADED)


def assert_no_key(engine, alg, op):
    """The harness itself checks that no input was read."""
    reply = engine.execute(*reference.exchange(alg, op).request())
    assert (reply.status, reply.output) == (Status.NO_KEY, b"")


def status_of(engine, command, data):
    return engine.execute(command, Packet(b"", [data])).status


@USES
@pytest.mark.parametrize("alg", ML_DSA_FAMILY, ids=str)
def test_one_load_serves_many_messages(engine, alg, op):
    reference.exchange(alg, op).prepare(engine)
    for attempts in (1, 4, 2, 1):
        msg = reference.message_with_attempts(alg, attempts)
        reply = reference.exchange(alg, op, msg).repeat(engine)
        assert reply.attempts == (attempts if op == Op.SIGN_LOADED else 0)


def test_commands_that_it_lacks(build, engine):
    reference.assert_refuses_what_it_lacks(build, engine)


@USES
def test_no_key_after_power_up(engine, op):
    assert_no_key(engine, ML_DSA_44, op)
    assert engine.wait_ready() == 0


@USES
def test_key_of_another_algorithm_is_no_key_and_stays(build, engine, op):
    exchange = reference.exchange(ML_DSA_44, op)
    exchange.prepare(engine)
    for alg in ML_DSA_FAMILY[1:]:
        if alg in build.algorithms:
            assert_no_key(engine, alg, op)
    exchange.repeat(engine)


@SIGNS
def test_key_of_the_other_kind_is_no_key(engine):
    for loaded, used in itertools.permutations(LOADED_BY):
        reference.exchange(ML_DSA_44, loaded).prepare(engine)
        assert_no_key(engine, ML_DSA_44, used)


@USES
def test_another_command_unloads_the_key_and_waits_for_a_private_ones_wipe(build, engine, op):
    whole_wipe = engine.wait_ready()
    for other in reference.ops_of(build):
        if other not in LOADED_BY:
            reference.exchange(ML_DSA_44, op).run(engine)
            engine.wait_ready()
            waited = reference.exchange(ML_DSA_65, other).run(engine).waited
            assert waited >= whole_wipe if op == Op.SIGN_LOADED else waited == 0
            assert_no_key(engine, ML_DSA_44, op)


@USES
@pytest.mark.parametrize("signal", [Signal.ZEROIZE, Signal.RESET], ids=reference.name)
def test_zeroize_and_reset_unload_the_key_at_any_time(engine, seed, op, signal):
    draw = random.Random(seed).randrange
    exchange = reference.exchange(ML_DSA_44, op)
    edges = exchange.run(engine).edges
    for cycle in (0, 1, draw(edges), draw(edges), edges - 1):
        exchange.prepare(engine)
        engine.execute(*exchange.request(), Interrupt(signal, cycle))
        assert_no_key(engine, ML_DSA_44, op)
    # In the wipe that spares the key, and after it.
    for elapsed in (0, draw(1000), 3000):
        exchange.run(engine)
        engine.pulse(Signal.NONE, elapsed)
        engine.pulse(signal)
        assert_no_key(engine, ML_DSA_44, op)


@USES
def test_abort_keeps_the_key(engine, seed, alg, op):
    exchange = reference.exchange(alg, op)
    edges = exchange.run(engine).edges
    for cycle in (1, 2, edges - 5, *random.Random(seed).sample(range(1, edges - 5), 5)):
        reply = engine.execute(*exchange.request(), Interrupt(Signal.ABORT, cycle))
        assert reply.status == Status.ABORTED
        exchange.repeat(engine)


@USES
def test_errors_keep_the_key(engine, alg, op):
    exchange = reference.exchange(alg, op)
    exchange.prepare(engine)
    command, packet = exchange.request()
    mu = replace(command, mode=Mode.MU)
    for wrong, data, status in [
        (command, b"", Status.INPUT_SHORT),
        (command, packet.head[:-8], Status.INPUT_SHORT),
        (replace(command, context_len=9), packet.head + bytes(8), Status.INPUT_SHORT),
        (mu, packet.head + bytes(200), Status.INPUT_LONG),
        (replace(command, alg=15), packet.head, Status.BAD_COMMAND),
    ]:
        assert status_of(engine, wrong, data) == status
        exchange.repeat(engine)


def test_invalid_signatures_keep_the_key(engine, alg):
    exchange = reference.exchange(alg, Op.VERIFY_LOADED)
    exchange.prepare(engine)
    command, packet = exchange.request()
    good = flatten(packet)
    last_hint_count = alg.signature_bytes - 1
    for data in (good + b"!", reference.flip(good, last_hint_count, 7), b"\xff" * len(good)):
        assert status_of(engine, command, data) == Status.INVALID
        exchange.repeat(engine)


@SIGNS
def test_attempt_limit_keeps_the_key(build):
    simulator = impatient(build)
    in_time, too_late = (
        reference.exchange(ML_DSA_44, Op.SIGN_LOADED, reference.message_with_attempts(ML_DSA_44, n))
        for n in (3, 4)
    )
    in_time.prepare(simulator)
    assert simulator.execute(*too_late.request()).status == Status.ATTEMPT_LIMIT
    in_time.repeat(simulator)


@SIGNS
def test_bad_key_does_not_load_and_the_old_one_is_gone(engine, alg):
    for index in (0, (alg.l + alg.k) * 256 - 1):
        reference.exchange(alg, Op.LOAD_PRIVATE_KEY).run(engine)
        sk = reference.with_secret_coefficient(alg, index, 2 * alg.eta + 1)
        assert status_of(engine, Command(Op.LOAD_PRIVATE_KEY, alg.code), sk) == Status.BAD_KEY
        assert_no_key(engine, alg, Op.SIGN_LOADED)


@USES
def test_load_that_fails_leaves_no_key(engine, seed, op):
    load = reference.exchange(ML_DSA_44, LOADED_BY[op])
    command, packet = load.request()
    key = flatten(packet)
    for data, status in ((key[:-8], Status.INPUT_SHORT), (key + b"!", Status.INPUT_LONG)):
        edges = load.run(engine).edges
        assert status_of(engine, command, data) == status
        assert_no_key(engine, ML_DSA_44, op)
    for cycle in (1, random.Random(seed).randrange(1, edges - 5), edges - 5):
        load.run(engine)
        reply = engine.execute(*load.request(), Interrupt(Signal.ABORT, cycle))
        assert reply.status == Status.ABORTED
        assert_no_key(engine, ML_DSA_44, op)
