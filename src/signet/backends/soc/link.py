"""Requests and replies over a serial line that may lose, damage or add bytes (docs/soc.md)."""

import secrets
import struct
from enum import IntEnum
from typing import NamedTuple, Protocol

from signet.backends.soc import frames
from signet.spec.errors import LinkError
from signet.spec.ports import Command

DATA_BYTES = 8192
TRIES = 4

REQUEST = struct.Struct("<IB?4B2x")
REPLY = struct.Struct("<IBBHQI")

_NO_COMMAND = Command(0, 0)
# Every byte of the longest frame may be escaped.
_LONGEST_FRAME = 2 * len(frames.encode(bytes(REPLY.size + DATA_BYTES)))
# For a line that is never silent and never answers. A first request may find the longest reply
# to another host on its way, at the lowest rate. Later ones may run in a simulator.
_FIRST_SECONDS, _LATER_SECONDS = 20, 600


class Line(Protocol):
    name: str
    baud: int

    def write(self, data: bytes) -> None: ...

    def read(self) -> bytes:
        """Return the bytes that arrive next, or none after a silence of several heartbeats."""

    def now(self) -> float:
        """Seconds, from any origin."""

    def close(self) -> None: ...


class Answer(IntEnum):
    DONE = 0x80
    MORE_INPUT = 0x81
    MORE_OUTPUT = 0x82
    BAD_REQUEST = 0x83
    OUT_OF_ORDER = 0x84
    SELF_TEST_FAILED = 0x85
    DRIVER_FAILED = 0x86
    KEY_EXISTS = 0x87


class Response(NamedTuple):
    answer: Answer
    status: int
    attempts: int
    cycles: int
    service_cycles: int
    data: bytes


class Traffic(NamedTuple):
    """Totals over answered requests."""

    line_bytes: int = 0  # of each request and its reply, once
    service_cycles: int = 0
    seconds: float = 0
    retries: int = 0


_ANSWERS = frozenset(Answer)
_REFUSALS = {
    Answer.BAD_REQUEST: "refused a request as malformed",
    Answer.OUT_OF_ORDER: "has lost the running command: it may have been reset",
    Answer.SELF_TEST_FAILED: "failed its self-test, and runs no command",
    Answer.DRIVER_FAILED: "has a fault: its driver returned -{status}",
    Answer.KEY_EXISTS: "already keeps a key",
}


class Link:
    """One request at a time, sent again until its reply arrives whole."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.traffic = Traffic()
        self.answering = False  # whether the last request had a reply
        # A reply to an earlier host must not pass for ours.
        self._sequence = secrets.randbits(32)

    def ask(
        self, kind: int, data: bytes = b"", command: Command = _NO_COMMAND, last: bool = True
    ) -> Response:
        self._sequence = (self._sequence + 1) % 2**32
        fields = (command.op, command.alg, command.mode, command.context_len)
        frame = frames.encode(REQUEST.pack(self._sequence, kind, last, *fields) + data)
        start = self.line.now()
        deadline = start + (_LATER_SECONDS if self.traffic.line_bytes else _FIRST_SECONDS)
        payload, tries = None, 0
        while payload is None:
            if tries == TRIES or self.line.now() > deadline:
                self.answering = False
                raise LinkError(
                    f"{self.line.name} does not answer at {self.line.baud:,} baud: "
                    "check the cable, the bitstream and the switches"
                )
            self.line.write(frame)
            payload, tries = self._await_reply(deadline), tries + 1

        self.answering = True
        _, answer, *counters = REPLY.unpack_from(payload)
        response = Response._make([Answer(answer), *counters, payload[REPLY.size :]])
        line_bytes = len(frame) + len(frames.encode(payload))
        added = (line_bytes, response.service_cycles, self.line.now() - start, tries - 1)
        self.traffic = Traffic._make(a + b for a, b in zip(self.traffic, added, strict=True))
        if refusal := _REFUSALS.get(response.answer):
            raise LinkError(f"{self.line.name} {refusal.format(status=response.status)}")
        return response

    def _await_reply(self, deadline: float) -> bytes | None:
        """Skip heartbeats, damaged frames and old replies, until ours comes or the line is idle."""
        pending = b""
        while self.line.now() <= deadline and (data := self.line.read()):
            *complete, pending = (pending[-_LONGEST_FRAME:] + data).split(frames.END)
            for payload in filter(None, map(frames.decode, complete)):
                if len(payload) >= REPLY.size:
                    sequence, answer, *_ = REPLY.unpack_from(payload)
                    if sequence == self._sequence and answer in _ANSWERS:
                        return payload
        return None
