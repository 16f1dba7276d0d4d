"""Abort, zeroize and reset at any time, and the wipe that follows them."""

import random
import re
from pathlib import Path

import pytest

from signet.backends.sim.binding import Signal
from signet.backends.sim.simulator import Interrupt
from signet.backends.transport import Packet
from signet.device import protocol
from signet.spec.ports import Command, Op, Status
from verification.support import reference
from verification.support.builds import impatient
from verification.support.reference import DETERMINISTIC, ML_DSA_44, PLAIN_OPS, SEED

pytestmark = pytest.mark.every_preset(sample=True)

PORTS_PAGE = (Path(__file__).parents[2] / "docs" / "ports.md").read_text()
WIPE_CYCLES = int(re.search(r"It takes ([\d,]+) cycles", PORTS_PAGE)[1].replace(",", ""))
BRIEF_WIPE_CYCLES = int(re.search(r"takes only (\d+) cycles", PORTS_PAGE)[1])

STATUS_AFTER = {
    Signal.ABORT: Status.ABORTED,
    Signal.ZEROIZE: Status.ZEROIZED,
    Signal.RESET: Status.NONE,
}

EVERY_OP = pytest.mark.parametrize("op", PLAIN_OPS, ids=reference.name)
QUICK_OPS = pytest.mark.parametrize("op", [Op.KEYGEN, Op.VERIFY], ids=reference.name)
EVERY_SIGNAL = pytest.mark.parametrize("signal", STATUS_AFTER, ids=reference.name)


@EVERY_OP
@EVERY_SIGNAL
def test_interrupt_at_random_cycles_then_a_known_answer(build, engine, seed, op, signal):
    draw = random.Random(seed)
    exchange = reference.exchange(draw.choice(build.algorithms), op)
    whole = exchange.run(engine)
    early, late = draw.randrange(2, 300), whole.edges - draw.randrange(5, 200)
    for cycle in (1, early, late, *(draw.randrange(1, whole.edges - 5) for _ in range(4))):
        reply = engine.execute(*exchange.request(), Interrupt(signal, cycle))
        assert reply.status == STATUS_AFTER[signal], cycle
        assert whole.output.startswith(reply.output), cycle
        reference.exchange(ML_DSA_44, draw.choice(reference.ops_of(build))).run(engine)


@QUICK_OPS
@EVERY_SIGNAL
def test_interrupt_as_the_command_ends(engine, op, signal):
    exchange = reference.exchange(ML_DSA_44, op)
    whole = exchange.run(engine)
    for cycle in range(whole.edges - 4, whole.edges + 1):
        reply = engine.execute(*exchange.request(), Interrupt(signal, cycle))
        if reply.status != STATUS_AFTER[signal]:
            exchange.check(reply)
        if signal != Signal.ABORT:
            assert engine.wait_ready() > 0, "no wipe followed"
        exchange.run(engine)


@EVERY_SIGNAL
@QUICK_OPS
def test_interrupt_while_the_streams_stall(engine, seed, op, signal):
    draw = random.Random(seed)
    exchange = reference.exchange(ML_DSA_44, op)
    unstalled = exchange.run(engine).edges
    engine.set_noise(seed, input_stalls=1, output_stalls=1, garbage=True)
    for _ in range(6):
        reply = engine.execute(*exchange.request(), Interrupt(signal, draw.randrange(1, unstalled)))
        assert reply.status == STATUS_AFTER[signal]
        exchange.run(engine)


@EVERY_SIGNAL
@QUICK_OPS
def test_signal_as_the_command_is_accepted(engine, op, signal):
    exchange = reference.exchange(ML_DSA_44, op)
    reply = engine.execute(*exchange.request(), Interrupt(signal, 0))
    assert reply.status == (Status.OK if signal == Signal.ABORT else STATUS_AFTER[signal])
    exchange.run(engine)


def test_abort_without_a_command_is_ignored(engine):
    exchange = reference.exchange(ML_DSA_44, Op.VERIFY)
    exchange.run(engine)
    engine.pulse(Signal.ABORT, 3)
    engine.pulse(Signal.NONE, 5)
    assert exchange.run(engine).waited == 0


@EVERY_OP
def test_wipe_follows_every_command_that_holds_a_secret(build, engine, op):
    reference.exchange(ML_DSA_44, op).run(engine)
    brief = build.name == "fast" and op != Op.CHECK_KEY
    cycles = BRIEF_WIPE_CYCLES if brief else WIPE_CYCLES
    assert engine.wait_ready() == (0 if op == Op.VERIFY else cycles)


def test_wipe_follows_reset_and_zeroize_but_not_a_refused_command(engine):
    assert engine.wait_ready() == WIPE_CYCLES
    engine.execute(Command(15, 15), Packet(b"", []))
    assert engine.wait_ready() == 0
    engine.pulse(Signal.ZEROIZE)
    assert engine.wait_ready() == WIPE_CYCLES
    engine.pulse(Signal.ZEROIZE, 3 * WIPE_CYCLES)
    assert engine.wait_ready() > 0


@EVERY_OP
def test_command_offered_during_the_wipe_waits(engine, seed, op):
    exchange = reference.exchange(ML_DSA_44, op)
    engine.wait_ready()
    unhindered = exchange.run(engine)
    engine.pulse(Signal.RESET)
    elapsed = random.Random(seed).randrange(WIPE_CYCLES)
    engine.pulse(Signal.NONE, elapsed)
    reply = exchange.run(engine)
    assert reply.waited == WIPE_CYCLES - elapsed
    assert reply.cycles == unhindered.cycles


@EVERY_SIGNAL
@QUICK_OPS
def test_signal_during_the_wipe(engine, seed, op, signal):
    exchange = reference.exchange(ML_DSA_44, op)
    for elapsed in (0, random.Random(seed).randrange(WIPE_CYCLES), WIPE_CYCLES - 1):
        exchange.run(engine)
        if op == Op.VERIFY:  # No wipe follows it by itself.
            engine.pulse(Signal.ZEROIZE)
        engine.pulse(Signal.NONE, elapsed)
        engine.pulse(signal)
    exchange.run(engine)


@pytest.mark.every_preset
@pytest.mark.needs(Op.SIGN)
def test_last_allowed_attempt_succeeds_and_the_next_is_not_made(build):
    simulator = impatient(build)
    in_time, too_late = (reference.message_with_attempts(ML_DSA_44, n) for n in (3, 4))
    assert reference.exchange(ML_DSA_44, Op.SIGN, in_time).run(simulator).attempts == 3
    message = protocol.external_message(too_late, b"", None)
    reply = simulator.execute(*protocol.sign(ML_DSA_44, SEED, DETERMINISTIC, message))
    assert (reply.status, reply.attempts, reply.output) == (Status.ATTEMPT_LIMIT, 3, b"")
