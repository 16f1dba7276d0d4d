"""Falcon on the bare ports: lengths, formats, broken packets, interrupts, and ML-DSA between."""

import random
from dataclasses import replace

import pytest

from signet.backends.sim.binding import Signal
from signet.backends.sim.simulator import Burst, Interrupt, Simulator
from signet.backends.transport import Packet
from signet.device import capabilities, protocol
from signet.flow.builder import Variant
from signet.spec.algorithms import FALCON, ML_DSA
from signet.spec.ports import BEAT_BYTES, Op, Status
from verification.support import builds, reference
from verification.support.falcon_reference import (
    FALCON_512,
    FALCON_1024,
    FORMATS,
    made_of,
    pqclean_verdict,
    shortest,
    signed,
)
from verification.support.reference import ML_DSA_44, flatten, flip

pytestmark = pytest.mark.falcon

STATUS_AFTER = {
    Signal.ABORT: Status.ABORTED,
    Signal.ZEROIZE: Status.ZEROIZED,
    Signal.RESET: Status.NONE,
}
STALLS = {
    "most": {"input_stalls": 0.9},
    "some": {"input_stalls": 0.3},
    "rare-and-long": {"input_stalls": 0.1, "longest_stall": 3000},
}


@pytest.fixture(params=FALCON, ids=str)
def alg(request):
    return request.param


def status_of(engine, command, data):
    """The harness itself checks that the whole packet was read, and that nothing came out."""
    return engine.execute(command, Packet(b"", [data])).status


def test_every_message_length_to_300(engine):
    for length in range(301):
        # The nonce and the message end a block of the sponge at 96 and 232.
        near_a_block = abs(length - 96) < 10 or abs(length - 232) < 10
        for alg in FALCON if near_a_block or length < 10 else [FALCON_512]:
            case = signed(alg, random.Random(length).randbytes(length))
            assert case.verdict(engine, case.signature(FORMATS[length % 3])), (alg.name, length)


@pytest.mark.falcon(odd=True)
def test_message_larger_than_any_buffer(engine, alg):
    case = signed(alg, bytes(range(251)) * 280)
    assert case.verdict(engine)
    assert not case._replace(msg=flip(case.msg, -1)).verdict(engine)


@pytest.mark.falcon(odd=True)
def test_valid_signature_of_every_length_class(engine, alg):
    padded, longest = alg.padded_signature_bytes, shortest(alg) + alg.degree // 4 - 1
    for length in (
        *range(shortest(alg), shortest(alg) + 9),
        *range(padded - 9, padded + 3),
        longest,
    ):
        case = signed(alg, length=length)
        sig = case.signature()
        assert len(sig) == length and pqclean_verdict(alg, case.pk, case.msg, sig)
        assert case.verdict(engine, sig) and case.verdict(engine, sig, "compressed"), length
        assert case.verdict(engine, sig, "padded") == (length == padded), length
        assert case.verdict(engine, case.signature("padded"), "padded") == (length <= padded)
        # One more zero is right only where it completes the padding.
        assert case.verdict(engine, sig + b"\0") == (length + 1 == padded), length
        assert not case.verdict(engine, sig[:-1]), length


@pytest.mark.parametrize("format", FORMATS)
def test_signature_cut_or_stretched_to_any_length(engine, alg, format):
    case = signed(alg)
    sig = case.signature(format)
    right = [len(case.signature(each)) for each in FORMATS if (each == "ct") == (format == "ct")]
    lengths = {*range(50), alg.longest_signature_bytes, alg.longest_signature_bytes + 1}
    lengths |= {len(case.signature(each)) + step for each in FORMATS for step in (-8, -1, 0, 1, 8)}
    # A narrow counter would take these for the right length.
    lengths |= {len(sig) + 2**bits for bits in range(8, 18)}
    for length in sorted(lengths):
        assert case.verdict(engine, sig[:length].ljust(length, b"\0")) == (length in right), length
    assert case.verdict(engine, sig)


@pytest.mark.falcon(odd=True)
def test_code_that_is_as_long_as_can_be_or_never_ends(engine, alg):
    case = signed(alg)
    longest = case._replace(s2=(-2047,) * alg.degree)
    assert len(longest.signature()) == alg.longest_signature_bytes
    assert not longest.verdict(engine)
    assert not longest.verdict(engine, longest.signature("ct"))
    for fill in (b"\0", b"\xff", b"\x80"):
        for length in (alg.padded_signature_bytes, alg.longest_signature_bytes):
            assert not case.verdict(engine, case.signature()[:41].ljust(length, fill))
    assert case.verdict(engine)


@pytest.mark.falcon(odd=True)
def test_code_that_only_one_rule_refuses(engine, alg):
    """A decoder without the rule would read the coefficients of a valid signature from each."""
    s2 = [1024, *signed(alg).s2[1:]]
    cases = (made_of(alg, b"", bytes(40), [0] * alg.degree, [*s2[:-1], last]) for last in range(9))
    case = next(filter(None, cases))
    sig = case.signature()
    assert case.verdict(engine, sig)
    wrong = {
        "a longer run of zeros": sig[:42] + bytes(2) + sig[42:],
        "a coefficient too many": case._replace(s2=(*case.s2, 1)).signature(),
        "a coefficient too few": case._replace(s2=case.s2[:-1]).signature(),
    }
    for at in range(1, 9):  # Each lies otherwise in its bytes.
        raised = [s + (-2048 if s < 0 else 2048) * (i == at) for i, s in enumerate(case.s2)]
        wrong[f"2048 more at {at}"] = case._replace(s2=raised).signature()
    # Without its stop bit, which is the code's last one, a further coefficient is stray bits.
    longer = case._replace(s2=(*case.s2, -1)).signature()
    wrong["stray bits"] = (longer[:-1] + bytes([longer[-1] & longer[-1] - 1])).rstrip(b"\0")
    assert [flaw for flaw, sig in wrong.items() if case.verdict(engine, sig)] == []


@pytest.mark.falcon(odd=True)
def test_format_that_is_named_is_the_only_one_accepted(engine, alg):
    case = signed(alg, length=alg.padded_signature_bytes - 5)
    for format in FORMATS:
        accepted = [f for f in ("any", *FORMATS) if case.verdict(engine, case.signature(format), f)]
        assert accepted == ["any", format]


def test_every_bit_of_both_headers_counts(engine, alg):
    case = signed(alg)
    for change in (3, *(1 << bit for bit in range(8))):  # 3 gives the other degree's.
        assert not case._replace(pk=bytes([case.pk[0] ^ change]) + case.pk[1:]).verdict(engine)
        for sig in map(case.signature, FORMATS):
            assert not case.verdict(engine, bytes([sig[0] ^ change]) + sig[1:])


@pytest.mark.falcon(odd=True)
def test_filler_and_context_length_are_ignored(engine, seed, alg):
    draw = random.Random(seed)
    for length in range(alg.padded_signature_bytes - 9, alg.padded_signature_bytes):
        case = signed(alg, length=length)
        for sig in map(case.signature, FORMATS if length % 8 == 0 else ["compressed"]):
            command, packet = case.request(sig)
            head = packet.head[:BEAT_BYTES]
            for segment in (case.pk, sig):
                head += segment + bytes(draw.randrange(1, 256) for _ in range(-len(segment) % 8))
            command = replace(command, context_len=draw.randrange(256))
            assert status_of(engine, command, head + case.msg) == Status.OK, length


def test_filler_does_not_complete_a_signature(engine, alg):
    for length in range(alg.padded_signature_bytes - 9, alg.padded_signature_bytes - 1):
        case = signed(alg, length=length)
        command, packet = case.request()
        if length % BEAT_BYTES != 1:  # So the packet has as many beats.
            data = (length - 1).to_bytes(BEAT_BYTES, "little") + flatten(packet)[BEAT_BYTES:]
            assert status_of(engine, command, data) == Status.INVALID, length


@pytest.mark.parametrize("length", [8, 96, 232])
def test_full_last_beat_may_be_followed_by_an_empty_one(engine, alg, length):
    command, packet = signed(alg, bytes(length)).request()
    bursts = [Burst(flatten(packet)), Burst(b"whatever", last_bytes=0)]
    assert engine.execute_bursts(command, bursts).status == Status.OK


def test_packet_cut_short_at_any_beat(engine, seed, alg):
    draw, case = random.Random(seed), signed(alg)
    requests = [case.request(case.signature(format)) for format in FORMATS]
    for beat in range(len(requests[-1].packet.head) // BEAT_BYTES + 1):
        command, packet = draw.choice(requests)
        data = packet.head[: beat * BEAT_BYTES + draw.choice([0, draw.randrange(BEAT_BYTES)])]
        assert status_of(engine, command, data) == Status.INPUT_SHORT, len(data)
        if beat % 32 == 0:
            case.run(engine)
    for command, packet in requests:
        for data in (packet.head, packet.head[:-1]):
            assert status_of(engine, command, data) == Status.INPUT_SHORT, len(data)
    case.run(engine)


@pytest.mark.falcon(odd=True)
def test_length_that_the_packet_does_not_hold(engine, alg):
    case = signed(alg)
    command, packet = case.request()
    rest = flatten(packet)[BEAT_BYTES:]
    for length in (2**64 - 1, *(len(case.signature()) + 2**bits for bits in range(6, 64, 3))):
        data = length.to_bytes(BEAT_BYTES, "little") + rest
        # The engine does not count as far as a length that no signature has.
        allowed = [Status.INPUT_SHORT, *[Status.INVALID] * (length >= 4096)]
        assert status_of(engine, command, data) in allowed, length
    case.run(engine)


def test_byte_count_over_eight(engine):
    case = signed(FALCON_512, bytes(16))
    command, packet = case.request()
    data = flatten(packet)
    for count in (9, 15):
        reply = engine.execute_bursts(command, [Burst(data, last_bytes=count)])
        assert reply.status == Status.INPUT_LONG
    case.run(engine)


def test_every_other_command_is_refused(build, engine):
    reference.assert_refuses_what_it_lacks(build, engine)
    signed(FALCON_512).run(engine)


@pytest.mark.falcon(odd=True)
@pytest.mark.parametrize("pattern", STALLS)
def test_stalls(engine, seed, alg, pattern):
    engine.set_noise(seed, garbage=True, **STALLS[pattern])
    case = signed(alg, bytes(range(200)))
    for format in FORMATS:
        reply = case.run(engine, format)
        assert reply.cycles == reply.edges + 1
        assert not case.verdict(engine, flip(case.signature(format), 300))


@pytest.mark.falcon(odd=True)
@pytest.mark.parametrize("signal", STATUS_AFTER, ids=reference.name)
def test_interrupt_at_any_time_then_a_known_answer(engine, seed, alg, signal):
    draw, case = random.Random(seed), signed(alg)
    edges = case.run(engine).edges
    for cycle in (1, draw.randrange(2, 100), *draw.sample(range(1, edges - 5), 6)):
        reply = engine.execute(*case.request(), Interrupt(signal, cycle))
        assert reply.status == STATUS_AFTER[signal], cycle
        signed(draw.choice(FALCON)).run(engine, draw.choice(FORMATS))
    # As the command ends either may win, but a forgery must not slip through.
    forged = case._replace(msg=flip(case.msg, 0))
    edges = engine.execute(*forged.request()).edges
    for cycle in range(edges - 4, edges + 1):
        reply = engine.execute(*forged.request(), Interrupt(signal, cycle))
        assert reply.status in (STATUS_AFTER[signal], Status.INVALID)
        case.run(engine)


def test_no_wipe_follows_a_verdict(engine):
    for sig in (signed(FALCON_512).signature(), b""):
        signed(FALCON_512).verdict(engine, sig)
        assert engine.wait_ready() == 0


def assert_any_order_works(build, engine):
    """Each Falcon case, valid or not, comes before and after each other command."""

    def falcon(alg, format):
        return lambda: signed(alg).run(engine, format)

    def refusal(alg, sig):
        def run():
            assert not signed(alg).verdict(engine, sig)

        return run

    falcons = [falcon(FALCON_512, "compressed"), falcon(FALCON_1024, "ct")]
    falcons += [refusal(FALCON_1024, flip(signed(FALCON_1024).signature(), 1))]
    falcons += [refusal(FALCON_512, signed(FALCON_512).signature()[:99])]
    others = [falcon(FALCON_512, "ct"), falcon(FALCON_1024, "compressed"), *falcons]
    for index, op in enumerate(reference.ops_of(build)):
        exchange = reference.exchange(ML_DSA[index % 3], op, b"")
        if build["MaxAttempts"] > 1:
            others.append(lambda exchange=exchange: exchange.run(engine))
    for one in falcons:
        for other in others:
            one()
            other()
        one()


@pytest.mark.falcon(odd=True)
def test_commands_in_any_order(build, engine):
    assert_any_order_works(build, engine)


@pytest.mark.falcon(odd=True)
def test_falcon_unloads_a_key(build, engine):
    for op in (Op.SIGN_LOADED, Op.VERIFY_LOADED):
        exchange = reference.exchange(ML_DSA_44, op)
        lacking = capabilities.lack(build, op, ML_DSA_44)
        if not lacking:
            exchange.run(engine)
        signed(FALCON_1024).run(engine)
        status = engine.execute(*exchange.request()).status
        assert status == (Status.BAD_COMMAND if lacking else Status.NO_KEY)


def test_commands_in_any_order_on_compact(seed):
    engine = Simulator(builds.EVERYTHING, Variant(strict=True), state_seed=seed)
    engine.set_noise(seed, garbage=True)
    assert_any_order_works(builds.EVERYTHING, engine)
    reference.assert_refuses_what_it_lacks(builds.EVERYTHING, engine)
    pk, sig = reference.keys(ML_DSA_44)[0], reference.sign(ML_DSA_44, b"")
    request = protocol.verify(ML_DSA_44, pk, sig, protocol.external_message(b"!", b"", None))
    assert engine.execute(*request).status == Status.INVALID
    engine.close()
