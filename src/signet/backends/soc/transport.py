"""Carries the engine's commands to the SoC's firmware (docs/soc.md)."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from signet.backends.soc.link import DATA_BYTES, Answer, Line, Link
from signet.backends.transport import Packet, Reply
from signet.schemes import COMMANDS
from signet.spec.errors import LinkError, SignetError
from signet.spec.parameters import PARAMETERS
from signet.spec.ports import Command, Status

VERSION = 1

_IDENTITY = struct.Struct("<HHIII")
_NO_KEY = 0xFF


class Kind(IntEnum):
    HELLO = 1
    START = 2
    INPUT = 3
    OUTPUT = 4
    CANCEL = 5
    KEEP = 6
    START_KEPT = 7
    FORGET = 8
    HOLD = 9
    HOLD_KEPT = 10
    RELEASE = 11


@dataclass(frozen=True)
class KeyCommand(Command):
    """A command on a key that the firmware keeps, or on a signature that it holds."""

    kind: Kind = Kind.START_KEPT


class Identity(NamedTuple):
    parameters: dict[str, int]  # the engine's
    kept_alg: int | None


class SerialTransport:
    def __init__(self, line: Line) -> None:
        self.link = Link(line)
        self._closed = False

    def hello(self) -> Identity:
        """End and wipe whatever an earlier host left in the engine."""
        data = self._open_link().ask(Kind.HELLO).data
        if len(data) != _IDENTITY.size or _IDENTITY.unpack(data)[0] != VERSION:
            raise LinkError(f"{self.link.line.name} has firmware of another version of Signet")
        _, kept_alg, *words = _IDENTITY.unpack(data)
        registers = dict(zip(("CAPABILITY", "BUILD", "LIMITS"), words, strict=True))
        parameters = {each.name: each.shown.read(registers) for each in PARAMETERS}
        return Identity(parameters, None if kept_alg == _NO_KEY else kept_alg)

    def execute(self, command: Command, packet: Packet) -> Reply:
        link = self._open_link()
        kind = command.kind if isinstance(command, KeyCommand) else Kind.START
        try:
            for data, last in _pieces(packet):
                response = link.ask(kind, data, command, last)
                if response.answer != Answer.MORE_INPUT:
                    break
                kind = Kind.INPUT
            output = [response.data]
            while response.answer == Answer.MORE_OUTPUT:
                response = link.ask(Kind.OUTPUT)
                output.append(response.data)
        except BaseException:
            self._cancel()
            raise
        if _gives_private_key(command) and not isinstance(command, KeyCommand):
            self._cancel()  # The firmware holds its last reply, and this one is a private key.
        if response.status > max(Status):
            raise LinkError(f"{link.line.name} gave an unknown status, {response.status}")
        status = Status(response.status)
        if status == Status.OK and not last:
            raise LinkError(f"{link.line.name} ended a command before it had all of the input")
        whole = b"".join(output) if status == Status.OK else b""
        return Reply(status, whole, response.cycles, response.attempts)

    def forget(self) -> None:
        self._open_link().ask(Kind.FORGET)

    def wait_ready(self) -> int:
        """The wipe is over before the next request can arrive, and the host never sees it."""
        return 0

    def zeroize(self) -> None:
        self.hello()

    def close(self) -> None:
        self._closed = True
        self.link.line.close()

    def _open_link(self) -> Link:
        if self._closed:
            raise SignetError("the device is closed")
        return self.link

    def _cancel(self) -> None:
        if self.link.answering:
            with suppress(SignetError):
                self.link.ask(Kind.CANCEL)


def _gives_private_key(command: Command) -> bool:
    descriptor = COMMANDS.get((command.op, command.alg))
    return descriptor is not None and any("sk" in part.places for part in descriptor.gives)


def _pieces(packet: Packet) -> Iterator[tuple[bytes, bool]]:
    """Cut a packet into the data of requests, and say of each whether it is the last."""
    pending = bytearray()
    for piece in chain([packet.head], packet.tail):
        pending += piece
        while len(pending) > DATA_BYTES:
            yield bytes(pending[:DATA_BYTES]), False
            del pending[:DATA_BYTES]
    yield bytes(pending), True
