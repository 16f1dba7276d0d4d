"""The whole SoC in Verilator, over its UART pins. The tests share a board at its top rate."""

import hashlib
import io
import random
from dataclasses import replace

import pytest

from signet import Device
from signet.backends.soc import frames, link, transport
from signet.backends.soc.link import Answer, Link
from signet.backends.soc.simulator import Board, Led
from signet.backends.soc.transport import Kind, SerialTransport
from signet.backends.transport import Packet
from signet.device import SocDevice
from signet.flow.soc import design, firmware
from signet.measure.known_answers import cases
from signet.measure.known_answers import vectors as vector_files
from signet.spec import presets
from signet.spec.errors import (
    BadKeyError,
    CheckError,
    EngineError,
    LinkError,
    NoKeyError,
    SignetError,
)
from signet.spec.ports import Command, Op, Status
from tests.command_line import refuse, succeed
from verification.support import reference
from verification.support.reference import DETERMINISTIC, ML_DSA_44, ML_DSA_87, SEED

FASTEST = max(design.BAUD_RATES)
PK, SK = reference.keys(ML_DSA_44)
SHAKE = Command(Op.SHAKE256, 0)


@pytest.fixture(scope="module")
def board():
    with Board(design.engine(), baud=FASTEST, state_seed=1) as powered:
        yield powered


@pytest.fixture
def soc(board):
    board.set_baud(FASTEST)
    device = SocDevice(board)
    if device.kept_key is not None:
        device.forget_key()
    return device


def assert_hashes(serial, message=b"next", length=16):
    """The shortest command whose answer depends on every byte of its input."""
    reply = serial.execute(SHAKE, Packet(length.to_bytes(8, "little"), [message]))
    assert (reply.status, reply.output) == (Status.OK, hashlib.shake_256(message).digest(length))


def shortest(path, params, **fields):
    matching = [
        case
        for case in vector_files.read(path)
        if case.value("params", str) == params
        and all(case.value(name, type(value)) == value for name, value in fields.items())
    ]
    return min(matching, key=lambda case: len(case.data("msg", b"") + case.data("ctx", b"")))


def test_self_test_passes_and_the_engine_has_falcon_and_kernels(board, soc):
    assert board.leds == Led.READY
    assert soc.preset == design.engine() and soc.preset["Falcon"] and soc.preset["Kernels"]
    assert design.engine("compact").name == "compact+Falcon=1+Kernels=1"
    assert design.engine(None, {"Overlap": 2})["MatrixCores"] == presets.COMPACT["MatrixCores"]


@pytest.mark.parametrize(
    ("params", "interface"),
    [
        ("ML-DSA-44", "pure"),
        pytest.param("ML-DSA-65", "prehash", marks=pytest.mark.extended),
        pytest.param("ML-DSA-87", "mu", marks=pytest.mark.extended),
    ],
)
def test_nist_vectors(soc, vectors, params, interface):
    for case in (
        shortest(vectors / "mldsa-acvp-keygen.jsonl.gz", params),
        shortest(vectors / "mldsa-acvp-siggen.jsonl.gz", params, interface=interface),
        shortest(vectors / "mldsa-acvp-sigver.jsonl.gz", params, valid=False),
    ):
        assert cases.failure(case, soc) is None, case.name
    assert soc.traffic.retries == 0


@pytest.mark.parametrize(
    "params", ["Falcon-512", pytest.param("Falcon-1024", marks=pytest.mark.extended)]
)
def test_falcon_vectors(soc, vectors, params):
    path = vectors / "falcon-r3-formats.jsonl.gz"
    for case in (shortest(path, params, valid=True), shortest(path, params, valid=False)):
        assert cases.failure(case, soc) is None, case.name


def test_input_and_output_longer_than_a_frame(board, seed):
    message = random.Random(seed).randbytes(link.DATA_BYTES + 1)
    assert_hashes(SerialTransport(board), message, link.DATA_BYTES + 3)


def test_errors_are_the_engines_own(soc):
    with pytest.raises(BadKeyError, match="out of range"):
        soc.sign(ML_DSA_44, reference.with_secret_coefficient(ML_DSA_44, 0, 7), b"")
    with pytest.raises(EngineError, match="no loaded keys"):
        soc.load_public_key(ML_DSA_44, PK)


def test_kept_key_signs_for_the_next_host_until_it_is_forgotten(board, soc):
    assert soc.keep_key(ML_DSA_44, SEED)[0] == PK
    assert Led.KEY in board.leds
    with pytest.raises(LinkError, match="already keeps a key"):
        soc.keep_key(ML_DSA_44)

    later = SocDevice(board)
    key = later.kept_key
    assert key.sign(b"kept", b"ctx", DETERMINISTIC) == reference.sign(ML_DSA_44, b"kept", b"ctx")
    assert SK in board.ram()
    later.zeroize()
    assert_no_secret(board)
    assert later.kept_key is None and Led.KEY not in board.leds
    for stale in (key, soc.kept_key):
        with pytest.raises(NoKeyError):
            stale.sign(b"")


def test_signature_leaves_only_after_its_check_and_ram_keeps_no_other(board, soc):
    key, sig = soc.keep_key(ML_DSA_44, SEED)[1], reference.sign(ML_DSA_44, b"held")
    with pytest.raises(CheckError):
        key.sign(b"held", rnd=DETERMINISTIC, verify=reference.flip(PK, 0))
    assert sig[:32] not in board.ram() and sig[1000:1032] not in board.ram()
    assert key.sign(b"held", rnd=DETERMINISTIC, verify=PK) == sig


def test_expanded_key_is_checked_before_it_is_kept(board, soc):
    with pytest.raises(BadKeyError, match="inconsistent"):
        soc.keep_key(ML_DSA_44, SK[:-1] + bytes([SK[-1] ^ 1]))
    assert SocDevice(board).kept_key is None
    assert_no_secret(board)
    pk, key = soc.keep_key(ML_DSA_44, SK)
    assert pk == key.public_key() == PK


def test_kept_key_serves_no_command_that_could_reveal_it(board, soc):
    soc.keep_key(ML_DSA_44, SEED)
    host = Link(board)
    for op in set(Op) - {Op.SIGN, Op.CHECK_KEY}:
        with pytest.raises(LinkError, match="malformed"):
            host.ask(Kind.START_KEPT, command=Command(op, ML_DSA_44.code))
    other = host.ask(Kind.START_KEPT, bytes(32), Command(Op.SIGN, ML_DSA_44.code + 1))
    assert (other.status, other.data) == (Status.NO_KEY, b"")


def assert_no_secret(board):
    ram = board.ram()
    secrets = SK[32:64] + SK[128:] + SEED
    assert not [i for i in range(0, len(secrets), 4) if secrets[i : i + 16].ljust(16) in ram]


def test_ram_holds_no_key_after_a_command(board, soc):
    assert soc.keygen(ML_DSA_44, SEED) == (PK, SK)
    assert_no_secret(board)
    assert soc.sign(ML_DSA_44, SK, b"", rnd=DETERMINISTIC) == reference.sign(ML_DSA_44, b"")
    assert_no_secret(board)


def test_reset_ends_the_command_and_erases_the_kept_key(board, soc):
    soc.keep_key(ML_DSA_44, SEED)
    host = Link(board)
    assert host.ask(Kind.START, bytes([1] * 8), SHAKE, last=False).answer == Answer.MORE_INPUT
    board.press_reset()
    assert_no_secret(board)
    with pytest.raises(LinkError, match="lost the running command"):
        host.ask(Kind.INPUT)
    assert_hashes(SerialTransport(board))


def test_malformed_requests_are_refused(board, soc):
    host = Link(board)
    for kind, data, command in [
        (0, b"", SHAKE),
        (0xFF, b"", SHAKE),
        (Kind.START, b"", replace(SHAKE, op=16)),
        (Kind.START, b"", replace(SHAKE, alg=16)),
        (Kind.START, b"", replace(SHAKE, mode=4)),
        (Kind.KEEP, bytes(33), Command(0, 0)),
        (Kind.KEEP, b"", Command(0, 3)),
    ]:
        with pytest.raises(LinkError, match="malformed"):
            host.ask(kind, data, command)
    with pytest.raises(LinkError, match="lost the running command"):
        host.ask(Kind.OUTPUT)
    assert_hashes(SerialTransport(board))


class Faulty:
    """The board's line, with `fault` applied once to the middle of the nth frame in a direction."""

    def __init__(self, board, direction, nth, fault):
        self.board, self.fault = board, fault
        self.name, self.baud, self.now = board.name, board.baud, board.now
        self.frames_left = {direction: nth}
        self.received = b""

    def write(self, data):
        self.board.write(self.passing("request", data))

    def read(self):
        """Hand over a whole frame at a time."""
        frame = b""
        while not (frame.strip(frames.END) and frame.endswith(frames.END)):
            if not (data := self.board.read()):
                return frame
            frame += data
        return self.passing("reply", frame.lstrip(frames.END))

    def passing(self, direction, frame):
        if direction not in self.frames_left:
            return frame
        self.frames_left[direction] -= 1
        return self.fault(frame, len(frame) // 2) if self.frames_left[direction] == 0 else frame


FAULTS = {
    "lost": lambda frame, at: frame[:at] + frame[at + 1 :],
    "damaged": lambda frame, at: frame[:at] + bytes([frame[at] ^ 0x10]) + frame[at + 1 :],
    "extra": lambda frame, at: frame[:at] + frames.END + frame[at:],
    "end lost": lambda frame, at: frame[:-1],
}


@pytest.mark.parametrize("direction", ["request", "reply"])
@pytest.mark.parametrize("fault", FAULTS)
def test_faulty_byte_costs_one_retry(board, soc, monkeypatch, direction, fault):
    """The frame is in mid-message, so running it twice or never would change the digest."""
    monkeypatch.setattr(transport, "DATA_BYTES", 16)
    serial = SerialTransport(Faulty(board, direction, 2, FAULTS[fault]))
    assert_hashes(serial, bytes(range(30)))
    assert serial.link.traffic.retries == 1
    # A retry can complete a request that lacked its end, and then draws a second reply.
    assert_hashes(serial)


def test_line_that_damages_everything_gives_an_error(board, soc):
    line = Faulty(board, None, 0, None)
    line.write = lambda frame: board.write(FAULTS["damaged"](frame, 3))
    with pytest.raises(LinkError, match="does not answer"):
        SerialTransport(line).hello()
    assert_hashes(SerialTransport(board))


@pytest.mark.parametrize("when", ["in mid-frame", "between frames", "before the reply"])
def test_next_host_works_after_one_that_died(board, soc, when):
    last = when == "before the reply"
    header = link.REQUEST.pack(1, Kind.START, last, Op.SHAKE256, 0, 0, 0)
    frame = frames.encode(header + (300).to_bytes(8, "little") + SK[32:64])
    board.write(frame[:-9] if when == "in mid-frame" else frame)
    while board.read().strip(frames.END) == b"" and not board.silent:
        pass
    serial = SerialTransport(board)
    serial.hello()
    assert_no_secret(board)
    assert_hashes(serial)


def test_message_that_cannot_be_read_leaves_the_device_usable(board, soc, monkeypatch):
    class Failing(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise OSError("the disk failed")
            return super().read(size)

    monkeypatch.setattr(transport, "DATA_BYTES", 64)
    with pytest.raises(OSError, match="the disk failed"):
        soc.sign(ML_DSA_44, SEED, Failing(bytes(20)))
    assert_hashes(SerialTransport(board))


@pytest.mark.parametrize(
    "baud",
    [
        pytest.param(baud, marks=[pytest.mark.extended] * (baud < 200_000))
        for baud in design.BAUD_RATES
    ],
)
def test_every_setting_of_the_switches(board, baud):
    board.set_baud(baud)
    host = Link(board)
    assert host.ask(Kind.CANCEL).answer == Answer.DONE
    on_the_line = host.traffic.line_bytes * 10 / baud
    assert host.traffic.retries == 0
    assert host.traffic.seconds == pytest.approx(on_the_line, rel=0.05, abs=2e-5)


@pytest.mark.parametrize("error", [-0.03, 0.03])
def test_host_whose_clock_is_off(board, error):
    board.set_baud(design.DEFAULT_BAUD, design.DEFAULT_BAUD * (1 + error))
    serial = SerialTransport(board)
    assert_hashes(serial, bytes(range(256)), 64)
    assert serial.link.traffic.retries == 0


def test_glitch_on_the_line_is_no_byte(board):
    """The glitch falls inside a frame, which one more byte would spoil."""
    board.set_baud(design.DEFAULT_BAUD)

    def write(frame):
        for data, speed in (frame[:3], 1), (b"\xff", 20):
            board.set_baud(board.baud, speed * board.baud)
            board.write(data)
            end = board.cycles + 4 * design.byte_cycles(board.baud)
            while board.cycles < end:
                board.step()
        board.set_baud(board.baud)
        board.write(frame[3:])

    line = Faulty(board, None, 0, None)
    line.write = write
    serial = SerialTransport(line)
    assert_hashes(serial)
    assert serial.link.traffic.retries == 0


def test_host_at_another_rate_gets_an_error(board):
    board.set_baud(design.DEFAULT_BAUD, 1_000_000)
    with pytest.raises(LinkError, match="the switches"):
        SerialTransport(board).hello()
    board.set_baud(design.DEFAULT_BAUD)
    assert_hashes(SerialTransport(board))


def test_failed_self_test_lights_the_fault_and_refuses_commands():
    image = firmware.image("server")
    known = reference.keys(ML_DSA_44, bytes(32))[0]
    assert known in image
    with Board(design.engine(), image.replace(known, known[:-1] + b"?"), FASTEST) as faulty:
        assert faulty.leds == Led.FAULT
        with pytest.raises(LinkError, match="failed its self-test"):
            assert_hashes(SerialTransport(faulty))


@pytest.mark.extended
def test_soc_around_tiny():
    with Device.open(f"soc@{FASTEST}", preset="tiny") as tiny:
        assert tiny.preset.name == "tiny+Falcon=1+Kernels=1"
        pk, key = tiny.keep_key(ML_DSA_44, SEED)
        assert pk == PK
        assert key.sign(b"", rnd=DETERMINISTIC) == reference.sign(ML_DSA_44, b"")
    with pytest.raises(SignetError, match="closed"):
        key.sign(b"")


@pytest.mark.extended
def test_smallest_soc_at_level_5():
    alg, (pk, sk) = ML_DSA_87, reference.keys(ML_DSA_87)
    with Device.open("soc", preset="nano", params={"Falcon": 0, "Kernels": 0}) as nano:
        assert nano.keygen(alg, SEED) == (pk, sk)
        key = nano.keep_key(alg, SEED)[1]
        signature = key.sign(b"m", rnd=DETERMINISTIC, verify=pk)
        assert signature == reference.sign(alg, b"m")
        assert nano.verify(alg, pk, b"m", signature) and not nano.verify(alg, pk, b"n", signature)
        ram = nano.line.ram()
    assert len(ram) == 32 * 1024 and nano.traffic.retries == 0
    assert not any(ram[-1024:-896]), "the stack is nearly full"


def test_ram_that_is_too_small_for_the_firmware(tmp_path):
    refuse(tmp_path, "soc export --ram 32 --out soc", cause="needs 64 KiB")
    succeed(tmp_path, "soc export --ram 32 --param Falcon=0 --out soc")
    assert "RamKiB = 32" in (tmp_path / "soc/soc/signet_soc.sv").read_text()
    assert (tmp_path / "soc/server.hex").read_text() == firmware.path("small_server").read_text()
