"""The kernel commands on the engine's ports, against hashlib and dilithium-py."""

import hashlib
import io
import random
import struct

import pytest
from dilithium_py.ml_dsa import ML_DSA_87 as SCHEME

from signet import Device, EngineError, InputError
from signet.backends.sim.binding import Signal
from signet.backends.sim.simulator import Burst, Interrupt
from signet.backends.transport import Packet
from signet.spec.algorithms import ML_DSA
from signet.spec.ports import KERNELS, Command, Mode, Op, Status
from verification.support import reference
from verification.support.reference import ML_DSA_44, flatten

Q = 8380417
RING = SCHEME.R
SHAKES = {Op.SHAKE128: (hashlib.shake_128, 168), Op.SHAKE256: (hashlib.shake_256, 136)}
OPERANDS = {Op.ADD: 8, Op.NTT: 1, Op.INVERSE_NTT: 1, Op.POINTWISE: 2}

EVERY_KERNEL = pytest.mark.parametrize("kernel", KERNELS, ids=reference.name)
EVERY_SHAKE = pytest.mark.parametrize("kernel", SHAKES, ids=reference.name)
ARITHMETIC = pytest.mark.parametrize("kernel", OPERANDS, ids=reference.name)

pytestmark = pytest.mark.kernels


def encode(polynomials):
    return b"".join(struct.pack("<256I", *(c % Q for c in each)) for each in polynomials)


def arithmetic(kernel, operands):
    if kernel == Op.ADD:
        half = len(operands) // 2
        pairs = zip(operands[:half], operands[half:], strict=True)
        return [(RING(a) + RING(b)).coeffs for a, b in pairs]
    if kernel == Op.NTT:
        return [RING(list(operands[0])).to_ntt().coeffs]
    transformed = [RING(list(each), is_ntt=True) for each in operands]
    if kernel == Op.INVERSE_NTT:
        return [transformed[0].from_ntt().coeffs]
    return [(transformed[0] * transformed[1]).coeffs]


def polynomials(draw, count):
    return [[draw.randrange(Q) for _ in range(256)] for _ in range(count)]


def shake(kernel, msg, length):
    request = Command(kernel, 0), Packet(length.to_bytes(8, "little"), [msg])
    return request, SHAKES[kernel][0](msg).digest(length) if 0 < length < 2**32 else None


def example(kernel, draw):
    """A request, and its output."""
    if kernel in SHAKES:
        return shake(kernel, draw.randbytes(draw.randrange(400)), draw.randrange(1, 400))
    if kernel == Op.EXPAND_A:
        rho, row, column = draw.randbytes(32), draw.randrange(8), draw.randrange(8)
        entry = RING.rejection_sample_ntt_poly(rho, row, column)
        command = Command(kernel, 0, Mode.PURE, 16 * row + column)
        return (command, Packet(b"", [rho])), encode([entry.coeffs])
    operands = polynomials(draw, OPERANDS[kernel])
    request = Command(kernel, 0, draw.randrange(4)), Packet(b"", [encode(operands)])
    return request, encode(arithmetic(kernel, operands))


def check(engine, request, expected):
    reply = engine.execute(*request)
    assert reply.status == Status.OK
    assert reply.output == expected
    return reply


def test_every_ordered_pair_with_and_without_stalls(engine, seed):
    draw = random.Random(seed)
    for first in KERNELS:
        for second in KERNELS:
            stalls = draw.choice([0, 0.5])
            engine.set_noise(seed, input_stalls=stalls, output_stalls=stalls, garbage=True)
            check(engine, *example(first, draw))
            assert check(engine, *example(second, draw)).waited == 0, "a wipe came between"


@EVERY_SHAKE
def test_shake_at_every_alignment_of_input_and_output(engine, seed, kernel):
    draw, rate = random.Random(seed), SHAKES[kernel][1]
    for length in range(2 * rate + 10):
        check(engine, *shake(kernel, draw.randbytes(length), 2 * rate + 10 - length))
    check(engine, *shake(kernel, draw.randbytes(5000), 70_001))


@EVERY_SHAKE
@pytest.mark.parametrize("length", [0, 2**32, 2**63 + 8])
def test_shake_refuses_a_length(engine, seed, kernel, length):
    # An engine that took the length would send gigabytes.
    reply = engine.execute(*shake(kernel, b"message", length)[0], Interrupt(Signal.ABORT, 10_000))
    assert (reply.status, reply.output) == (Status.BAD_OPERAND, b"")
    check(engine, *example(kernel, random.Random(seed)))


def test_expand_a_gives_the_matrix_of_a_key(engine):
    rho = reference.keys(reference.ML_DSA_87)[0][:32]
    matrix = SCHEME._expand_matrix_from_seed(rho)
    for row in range(8):
        for column in range(7):
            request = Command(Op.EXPAND_A, 2, Mode.PURE, 16 * row + column), Packet(b"", [rho])
            check(engine, request, encode([matrix[row, column].coeffs]))


@pytest.mark.parametrize("entry", [0x08, 0x80])
def test_expand_a_has_eight_rows_and_columns(engine, entry):
    reply = engine.execute(Command(Op.EXPAND_A, 0, Mode.PURE, entry), Packet(b"", [bytes(32)]))
    assert reply.status == Status.BAD_COMMAND


@pytest.mark.parametrize("level", ML_DSA, ids=str)
def test_add_takes_vectors_of_k(engine, seed, level):
    operands = polynomials(random.Random(seed), 2 * level.k)
    request = Command(Op.ADD, level.code), Packet(b"", [encode(operands)])
    check(engine, request, encode(arithmetic(Op.ADD, operands)))


@ARITHMETIC
def test_extreme_coefficients(engine, seed, kernel):
    draw, extremes = random.Random(seed), [0, 1, 2**15 - 1, 2**15, Q // 2, Q - 2, Q - 1]
    for values in ([0], [Q - 1], extremes, extremes):
        operands = [draw.choices(values, k=256) for _ in range(OPERANDS[kernel])]
        request = Command(kernel, 0), Packet(b"", [encode(operands)])
        check(engine, request, encode(arithmetic(kernel, operands)))


@ARITHMETIC
def test_a_coefficient_out_of_range_gives_no_output(engine, seed, kernel):
    draw = random.Random(seed)
    (command, packet), expected = example(kernel, draw)
    good = flatten(packet)
    places = (0, len(good) - 4, 4 * draw.randrange(len(good) // 4), 4)
    for place, value in zip(places, (Q, Q, 2**23, 2**32 - 1), strict=True):
        bad = good[:place] + value.to_bytes(4, "little") + good[place + 4 :]
        reply = engine.execute(command, Packet(b"", [bad]))
        assert (reply.status, reply.output) == (Status.BAD_OPERAND, b"")
    check(engine, (command, packet), expected)


@pytest.mark.parametrize("kernel", [Op.EXPAND_A, *OPERANDS], ids=reference.name)
def test_packet_of_another_length(engine, seed, kernel):
    (command, packet), expected = example(kernel, random.Random(seed))
    whole = flatten(packet)
    for data, status in (
        (whole[:-1], Status.INPUT_SHORT),
        (whole[:-8], Status.INPUT_SHORT),
        (b"", Status.INPUT_SHORT),
        (whole + b"\0", Status.INPUT_LONG),
    ):
        reply = engine.execute(command, Packet(b"", [data]))
        assert (reply.status, reply.output) == (status, b"")
    assert engine.execute_bursts(command, [Burst(whole + bytes(8), 0)]).output == expected


@EVERY_SHAKE
def test_shake_needs_a_beat_after_its_length(engine, kernel):
    reply = engine.execute_bursts(Command(kernel, 0), [Burst((32).to_bytes(8, "little"), 8)])
    assert (reply.status, reply.output) == (Status.INPUT_SHORT, b"")


@EVERY_KERNEL
def test_abort_then_a_known_answer(engine, seed, kernel):
    draw = random.Random(seed)
    request, expected = example(kernel, draw)
    edges = check(engine, request, expected).edges
    for _ in range(4):
        reply = engine.execute(*request, Interrupt(Signal.ABORT, draw.randrange(1, edges - 5)))
        assert reply.status == Status.ABORTED
        assert expected.startswith(reply.output)
        check(engine, request, expected)


@EVERY_KERNEL
def test_kernels_and_other_commands_leave_each_other_nothing(build, engine, seed, kernel):
    """A kernel waits for the wipe after a secret, and its output is a function of its input."""
    draw = random.Random(seed)
    for op in set(reference.ops_of(build)) - set(KERNELS):
        reference.exchange(ML_DSA_44, op).run(engine)
        reply = check(engine, *example(kernel, draw))
        public = op in (Op.VERIFY, Op.LOAD_PUBLIC_KEY, Op.VERIFY_LOADED)
        assert (reply.waited == 0) == public, op


@pytest.mark.parametrize("bits", [256, 384, 512])
def test_sha3_at_every_length_around_its_blocks(engine, seed, bits):
    draw, rate = random.Random(seed), 200 - bits // 4
    for length in (*range(10), *range(rate - 9, rate + 10), 2 * rate - 1, 2 * rate, 1000):
        msg = draw.randbytes(length)
        # Another rate and suffix come between, and the mode and context must not count.
        assert engine.execute(*shake(Op.SHAKE128, msg, 9)[0]).output == shake(9, msg, 9)[1]
        command = Command(bits // 128 - 2, 3, draw.randrange(4), draw.randrange(256))
        reply = engine.execute(command, Packet(b"", [msg]))
        assert reply.status == Status.OK and engine.wait_ready() == 0
        assert reply.output == hashlib.new(f"sha3_{bits}", msg).digest()


def test_sha3_in_python(device):
    msg = bytes(range(256)) * 300
    assert device.hash("sha3_512", io.BytesIO(msg)) == hashlib.sha3_512(msg).digest()
    assert device.hash("SHA3-256", b"") == hashlib.sha3_256().digest()
    with pytest.raises(InputError, match="choose from SHA3-256, SHA3-384, SHA3-512"):
        device.hash("SHA-256", msg)
    with Device.open() as plain, pytest.raises(EngineError, match="compact has no hash commands"):
        plain.hash("SHA3-256", msg)
