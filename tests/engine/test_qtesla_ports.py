"""qTESLA on the bare ports: broken packets, interrupts, the wipe, and the other schemes between."""

import random
from dataclasses import replace

import pytest

from signet import Device, EngineError
from signet.backends.sim.binding import Signal
from signet.backends.sim.simulator import Burst, Interrupt
from signet.backends.transport import Packet
from signet.device import capabilities
from signet.spec.algorithms import FALCON, ML_DSA, QTESLA
from signet.spec.ports import BEAT_BYTES, Op, Status
from verification.support import falcon_reference, reference
from verification.support.builds import impatient
from verification.support.qtesla_reference import OPS, QTESLA_I, QTESLA_II, made, trivial
from verification.support.reference import ML_DSA_44, SEED, flatten

pytestmark = pytest.mark.qtesla

STATUS_AFTER = {
    Signal.ABORT: Status.ABORTED,
    Signal.ZEROIZE: Status.ZEROIZED,
    Signal.RESET: Status.NONE,
}
EVERY_OP = pytest.mark.parametrize("op", OPS, ids=reference.name)


@pytest.fixture
def case(build, engine):
    return made(engine, build, QTESLA_I)


@EVERY_OP
@pytest.mark.parametrize("alg", QTESLA, ids=str)
def test_packet_cut_short(build, engine, seed, alg, op):
    draw, case = random.Random(seed), made(engine, build, alg)
    command, packet = case._replace(msg=b"").request(op)
    data = flatten(packet)
    ends = [0, 1, 8, *(len(data) - less for less in (1, 8, 32)), *draw.sample(range(len(data)), 4)]
    for end in ends:
        reply = engine.execute(command, Packet(b"", [data[:end]]))
        assert (reply.status, reply.output) == (Status.INPUT_SHORT, b""), end
    case.run(engine, Op.VERIFY)


def test_packet_that_is_too_long(engine, case):
    for extra in (1, 8, 100):
        reply = engine.execute(case.request(Op.KEYGEN).command, Packet(b"", [SEED + bytes(extra)]))
        assert (reply.status, reply.output) == (Status.INPUT_LONG, b""), extra
    for op in OPS:
        command, packet = case._replace(msg=bytes(16)).request(op)
        reply = engine.execute_bursts(command, [Burst(flatten(packet), last_bytes=9)])
        assert (reply.status, reply.output) == (Status.INPUT_LONG, b""), op
    case.run(engine, Op.SIGN)


@EVERY_OP
def test_full_last_beat_may_be_followed_by_an_empty_one(engine, case, op):
    command, packet = case._replace(msg=bytes(BEAT_BYTES)).request(op)
    data = flatten(packet)
    usual = engine.execute(command, Packet(b"", [data]))
    reply = engine.execute_bursts(command, [Burst(data), Burst(b"whatever", last_bytes=0)])
    assert usual.status == (Status.INVALID if op == Op.VERIFY else Status.OK)
    assert (reply.status, reply.output) == (usual.status, usual.output)


@EVERY_OP
def test_mode_and_context_length_are_ignored(engine, case, op):
    for mode in range(4):
        command, packet = case.request(op)
        reply = engine.execute(replace(command, mode=mode, context_len=85 * mode or 1), packet)
        assert (reply.status, reply.output) == (Status.OK, case.output(op)), mode


@pytest.mark.qtesla(odd=True)
@EVERY_OP
def test_stalls(engine, seed, case, op):
    for chance, longest in ((0.9, 10), (0.3, 300), (0.02, 5000)):
        engine.set_noise(
            seed, input_stalls=chance, output_stalls=chance, longest_stall=longest, garbage=True
        )
        reply = case.run(engine, op)
        assert reply.cycles == reply.edges + 1


def test_every_other_command_is_refused(build, engine, case):
    reference.assert_refuses_what_it_lacks(build, engine)
    case.run(engine, Op.VERIFY)


@EVERY_OP
@pytest.mark.parametrize("signal", STATUS_AFTER, ids=reference.name)
def test_interrupt_at_any_time_then_the_same_answer(build, engine, seed, case, op, signal):
    draw = random.Random(seed)
    stopped = made(engine, build, draw.choice([QTESLA_I, QTESLA_II]))
    edges = stopped.run(engine, op).edges
    for cycle in (1, edges - draw.randrange(5, 100), *draw.sample(range(2, edges - 5), 2)):
        reply = engine.execute(*stopped.request(op), Interrupt(signal, cycle))
        assert reply.status == STATUS_AFTER[signal], cycle
        assert stopped.output(op).startswith(reply.output), cycle
        case.run(engine, draw.choice(OPS))


@pytest.mark.qtesla(odd=True)
def test_commands_in_any_order(build, engine, case):
    """Each of qTESLA's commands comes before and after each other kind."""

    def refusal(forged):
        def run():
            assert engine.execute(*forged.request(Op.VERIFY)).status == Status.INVALID

        return run

    ours = [lambda op=op: case.run(engine, op) for op in OPS]
    # The second z is out of range, which is found long before the end.
    ours += [
        refusal(case._replace(msg=b"")),
        refusal(case._replace(sig=b"\0\0\x10" + case.sig[3:])),
    ]
    others = [lambda alg=alg: trivial(alg, b"").run(engine, Op.VERIFY) for alg in QTESLA[1::2]]
    if build.has(FALCON):
        others.append(lambda: falcon_reference.signed(FALCON[0]).run(engine))
    for op in set(OPS).intersection(reference.ops_of(build)):
        exchange = reference.exchange(ML_DSA[op % 3], op)
        others.append(lambda exchange=exchange: exchange.run(engine))
    for one in ours:
        for other in others:
            one()
            other()
    for one in ours:
        for other in ours[2:]:
            one()
            other()


@pytest.mark.odd_builds
@EVERY_OP
def test_qtesla_unloads_a_key(build, engine, case, op):
    for loaded in (Op.SIGN_LOADED, Op.VERIFY_LOADED):
        if not capabilities.lack(build, loaded, ML_DSA_44):
            exchange = reference.exchange(ML_DSA_44, loaded)
            exchange.run(engine)
            case.run(engine, op)
            assert engine.execute(*exchange.request()).status == Status.NO_KEY


@pytest.mark.extended
@pytest.mark.parametrize("op", [Op.KEYGEN, Op.SIGN], ids=reference.name)
def test_last_allowed_attempt_succeeds_and_the_next_is_not_made(build, engine, case, op):
    def needing(attempts):
        for number in range(200):
            each = case._replace(seed=number.to_bytes(32), msg=bytes([number]))
            if (reply := engine.execute(*each.request(op))).attempts == attempts:
                return each, reply.output
        raise AssertionError(f"nothing takes {attempts} attempts")

    # The third failure is the limit. Key generation keeps two draws, and signing one attempt.
    allowed = 4 if op == Op.KEYGEN else 3
    (in_time, output), (too_late, _) = needing(allowed), needing(allowed + 1)
    simulator = impatient(build)
    reply = simulator.execute(*in_time.request(op))
    assert (reply.status, reply.attempts, reply.output) == (Status.OK, allowed, output)
    reply = simulator.execute(*too_late.request(op))
    assert (reply.status, reply.output) == (Status.ATTEMPT_LIMIT, b"")
    assert 3 <= reply.attempts <= allowed
    if op == Op.KEYGEN:
        with pytest.raises(EngineError, match="polynomials drawn were rejected"):
            Device(simulator, build).keygen(QTESLA_I, too_late.seed)
    simulator.close()
