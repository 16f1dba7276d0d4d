"""The server firmware, under sanitizers: noise, damaged frames and requests out of order.

Only a sound frame gets a reply. No reply calls a signature valid that is not, or has a part of the
kept key. Each case ends with a known answer.
"""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from signet.backends.soc import frames
from signet.backends.soc.link import DATA_BYTES, REPLY, REQUEST, Answer
from signet.backends.soc.transport import Kind
from signet.spec.algorithms import ML_DSA
from signet.spec.ports import Command, Op, Status
from verification.fuzz.campaign import Case, expect
from verification.fuzz.mutation import damaged, resized
from verification.support import hosted_firmware, reference

_ALG = ML_DSA[0]
_KEPT_SEED = bytes(range(100, 132))


class _Request(NamedTuple):
    kind: int
    command: Command = Command(0, 0)
    data: bytes = b""
    last: bool = True

    def frame(self, sequence: int) -> bytes:
        header = REQUEST.pack(sequence % 2**32, self.kind, self.last, *astuple(self.command))
        return frames.encode(header + self.data)


_KEEP = _Request(Kind.KEEP, Command(0, _ALG.code), _KEPT_SEED)


@contextmanager
def target() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        program = hosted_firmware.build(Path(folder))
        with closing(hosted_firmware.Firmware(program)) as line:
            yield partial(case, line)


def case(line: Any, draw: Random) -> str:
    sequence, outcome = draw.choice([draw.getrandbits(32), 2**32 - 2]), "dropped"
    previous, verifying = b"", False
    for request in _disturbed(draw, _conversation(draw)):
        sequence += draw.choice([1] * 20 + [0, 2])
        stream = request.frame(sequence)
        if draw.randrange(8) == 0:
            stream = draw.choice([damaged, resized, _among_noise])(draw, stream)
        for reply in _exchange(line, stream):
            if reply[:4] == previous[:4]:
                expect(reply, previous, "the reply to a repeated sequence number")
                continue
            if request.kind != Kind.INPUT:
                verifying = request.kind == Kind.START and request.command.op == Op.VERIFY
            previous, outcome = reply, _judge(request, reply, verifying)

    msg, length = draw.randbytes(draw.randrange(40)), (32).to_bytes(8, "little")
    probe = _Request(Kind.START, Command(Op.SHAKE128, 0), length + msg)
    digests = [each[REPLY.size :] for each in _exchange(line, probe.frame(draw.getrandbits(32)))]
    expect(digests, [hashlib.shake_128(msg).digest(32)], "the known answer")
    return outcome


def _conversation(draw: Random) -> list[_Request]:
    """What an orderly host might send. No signature in it is valid."""
    sign, verify = Command(Op.SIGN, _ALG.code), Command(Op.VERIFY, _ALG.code)
    pk, kept_pk = reference.keys(_ALG)[0], reference.keys(_ALG, _KEPT_SEED)[0]
    sk, rest = reference.keys(_ALG)[1], bytes(32) + b"a message"
    forged = reference.flatten(reference.exchange(_ALG, Op.VERIFY).request().packet)
    forged, cut = bytes(64) + forged[64:], draw.randrange(len(forged))
    long_hash = draw.choice([DATA_BYTES, DATA_BYTES + 1, 2**32 - 1]).to_bytes(8, "little")
    return draw.choice(
        [
            [_any_request(draw) for _ in range(4)],
            [_any_request(draw) for _ in range(4)],
            [
                _Request(Kind.START, verify, forged[:cut], False),
                _Request(Kind.INPUT, data=forged[cut:]),
            ],
            [_Request(Kind.START, Command(Op.SHAKE128, 0), long_hash), _Request(Kind.OUTPUT)],
            [_Request(Kind.HOLD, sign, sk + rest), _Request(Kind.RELEASE, verify, pk + rest[32:])],
            [
                _Request(Kind.FORGET),
                _KEEP,
                _Request(Kind.HOLD_KEPT, sign, rest),
                _Request(Kind.RELEASE, verify, kept_pk + rest[32:]),
            ],
            [
                _Request(Kind.FORGET),
                _KEEP,
                _Request(
                    Kind.START_KEPT,
                    Command(draw.randrange(16), _ALG.code),
                    rest[: draw.choice([0, 41])],
                ),
            ],
        ]
    )


def _any_request(draw: Random) -> _Request:
    fields = (draw.randrange(draw.choice([size] * 7 + [256])) for size in (16, 16, 4, 1))
    length = draw.choice([0, 0, 31, 32, 32, draw.randrange(300), DATA_BYTES + draw.randint(-1, 1)])
    kind = draw.choice([*Kind, 0, draw.randrange(256)])
    return _Request(kind, Command(*fields), draw.randbytes(length), draw.randrange(4) > 0)


def _disturbed(draw: Random, requests: list[_Request]) -> list[_Request]:
    at, other = draw.randrange(len(requests)), _any_request(draw)
    request = requests[at]
    if request is _KEEP:  # Under another kind, it would ask for the kept key's twin.
        return requests
    changes = [
        [],
        [request],
        [other, request],
        [request, request],
        [request._replace(kind=other.kind)],
        [request._replace(command=other.command)],
        [request._replace(last=not request.last)],
        [request._replace(data=draw.choice([damaged, resized])(draw, request.data))],
    ]
    return [*requests[:at], *draw.choice(changes), *requests[at + 1 :]]


def _among_noise(draw: Random, frame: bytes) -> bytes:
    alphabet = draw.choice([b"\xc0\xdb\xdc\xdd\x00", bytes(range(256)), b"\xdb", b"a"])
    noise = bytes(draw.choices(alphabet, k=draw.choice([1, 20, 3 * DATA_BYTES])))
    runt = frames.encode(draw.randbytes(draw.randrange(REQUEST.size)))
    return b"".join(draw.sample([noise, runt, frame, frame], 3))


def _exchange(line: Any, stream: bytes) -> list[bytes]:
    """The host's parser, with zlib's CRC, says which frames are sound."""
    line.write(stream + frames.END)
    asked = [
        payload
        for payload in filter(None, map(frames.decode, stream.split(frames.END)))
        if 0 <= len(payload) - REQUEST.size <= DATA_BYTES
    ]
    answer, line.heard = line.read(), b""
    replies = list(filter(None, map(frames.decode, answer.split(frames.END))))
    expect(answer, b"".join(map(frames.encode, replies)), "the firmware's frames")
    expect([each[:4] for each in replies], [each[:4] for each in asked], "the requests answered")
    return replies


def _judge(request: _Request, reply: bytes, verifying: bool) -> str:
    _, answer, status, *_ = REPLY.unpack_from(reply)
    data, sk = reply[REPLY.size :], reference.keys(_ALG, _KEPT_SEED)[1]
    secrets = _KEPT_SEED + sk[32:64] + sk[128:]
    leaked = any(secrets[start : start + 16] in data for start in range(0, len(secrets), 16))
    expect(leaked, False, "a part of the kept key in a reply")
    expect(verifying and status == Status.OK, False, "an invalid signature's validity")
    if status not in (Status.NONE, Status.OK):
        expect(data, b"", f"the data with status {status}")
    expect(answer == Answer.DRIVER_FAILED, False, f"a driver's failure at {request.kind}")
    if request.kind == Kind.RELEASE and data:
        pk, msg = request.data[: _ALG.public_key_bytes], request.data[_ALG.public_key_bytes :]
        expect(reference.scheme(_ALG).verify(pk, msg, data), True, "a released signature")
        return "released"
    return Answer(answer).name.lower().replace("_", " ")
