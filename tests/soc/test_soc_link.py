"""The serial protocol without the SoC: both frame parsers, and a host on a line gone wrong."""

import random
import subprocess
from pathlib import Path

import pytest

from signet.backends.soc import frames, link
from signet.backends.soc.transport import SerialTransport
from signet.flow.soc import firmware
from signet.flow.toolchain import VERILATOR
from signet.spec.errors import LinkError

LONGEST = 40
SPECIAL = b"\xc0\xdb\xdc\xdd\x00\xff"


@pytest.fixture(scope="module")
def reframe(tmp_path_factory):
    program = tmp_path_factory.mktemp("frames") / "reframe"
    files = [Path(__file__).parent / "reframe.c", firmware.FOLDER / "frame.c"]
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    VERILATOR.run(
        "cc", [*firmware.WARNINGS, *sanitizers, "-I", firmware.FOLDER, "-o", program, *files]
    )
    return program


@pytest.fixture(params=["firmware", "host"])
def parse(request, reframe):
    """Return the sound payloads in a stream of bytes."""

    def on_host(stream):
        return list(filter(None, map(frames.decode, stream.split(frames.END)[:-1])))

    def in_firmware(stream):
        result = subprocess.run([reframe, str(LONGEST)], input=stream, capture_output=True)
        assert result.returncode == 0, result.stderr.decode()
        payloads = on_host(result.stdout)
        assert result.stdout == b"".join(map(frames.encode, payloads))
        return payloads

    return in_firmware if request.param == "firmware" else on_host


def test_frame_is_slip_with_the_standard_crc():
    assert frames.encode(b"123456789") == b"\xc0123456789\x26\x39\xf4\xcb\xc0"
    assert frames.encode(b"\xc0\xdb").startswith(b"\xc0\xdb\xdc\xdb\xdd")


def test_any_payload_survives(parse, seed):
    rng = random.Random(seed)
    payloads = [
        bytes(rng.choices(alphabet, k=length))
        for length in range(1, LONGEST + 1)
        for alphabet in [SPECIAL, range(256)] * 20
    ]
    assert parse(b"".join(map(frames.encode, payloads))) == payloads


def test_every_lost_damaged_or_extra_byte_drops_its_frame_and_no_other(parse):
    body = frames.encode(SPECIAL + b"payload" + SPECIAL)[1:-1]
    faulty = [body[:i] + body[i + 1 :] for i in range(len(body))]
    faulty += [body[:i] for i in range(len(body))]
    for i in range(len(body)):
        for byte in (bytes([value]) for value in range(256)):
            faulty += [body[:i] + byte + body[i + 1 :]] * (byte != body[i : i + 1])
            faulty += [body[:i] + byte + body[i:]] * (i != 0 or byte != frames.END)
    faulty += [body + bytes([value]) for value in range(256) if value != frames.END[0]]
    stream = b"".join(frames.END + each + frames.encode(b"next") for each in faulty)
    assert parse(stream) == [b"next"] * len(faulty)


def test_noise_is_never_a_frame(parse, seed):
    rng = random.Random(seed)
    noise = rng.randbytes(200_000) + bytes(rng.choices(SPECIAL, k=200_000))
    assert parse(noise + frames.encode(b"after")) == [b"after"]


@pytest.mark.parametrize("parse", ["firmware"], indirect=True)
def test_frame_past_the_buffer_is_dropped(parse):
    fits = bytes(LONGEST)
    overrun = frames.encode(fits)[:-1] + b"more" + frames.END
    stream = [frames.encode(bytes(LONGEST + 1)), overrun, frames.encode(bytes(5000))]
    assert parse(b"".join(stream) + frames.encode(fits)) == [fits]


class Stranger:
    """A line to something that answers each frame with `answer(frame)`, then repeats `chatter`."""

    name, baud = "the port", 9600

    def __init__(self, answer=lambda frame: b"", chatter=b""):
        self.answer, self.chatter = answer, chatter
        self.pending, self.writes, self.seconds = b"", 0, 0

    def write(self, data):
        self.writes += 1
        self.pending += self.answer(data)

    def read(self):
        self.seconds += 1
        data, self.pending = self.pending, b""
        return data or self.chatter

    def now(self):
        return self.seconds


def reply_to(frame, data=b"", offset=0):
    sequence = link.REQUEST.unpack_from(frames.decode(frame[1:-1]))[0]
    header = link.REPLY.pack((sequence + offset) % 2**32, link.Answer.DONE, 1, 0, 0, 0)
    return frames.encode(header + data)


@pytest.mark.parametrize(
    "stranger",
    [
        {},
        {"answer": lambda frame: frame},
        {"answer": lambda frame: reply_to(frame, offset=-1)},
        {"chatter": b"$GPGGA\r\n"},
        {"chatter": frames.END},
    ],
    ids=["silent", "echo", "stale", "chatter", "heartbeats"],
)
def test_host_gives_up_on_what_is_no_soc(stranger):
    line = Stranger(**stranger)
    with pytest.raises(LinkError, match="the port does not answer at 9,600 baud"):
        link.Link(line).ask(1, bytes(32))
    assert line.writes <= link.TRIES and line.seconds < 30


def test_host_passes_over_an_earlier_hosts_reply():
    line = Stranger(lambda frame: reply_to(frame, b"old", offset=7) + reply_to(frame, b"new"))
    assert link.Link(line).ask(1).data == b"new"


def test_other_firmware_is_refused():
    line = Stranger(lambda frame: reply_to(frame, b"\x02" + bytes(15)))
    with pytest.raises(LinkError, match="another version"):
        SerialTransport(line).hello()
