"""What a device needs from whatever carries its commands to an engine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from signet.spec.ports import UNITS, Command, Status


class Packet(NamedTuple):
    """An input packet. Its last segment may have any length, and arrives in pieces of any size."""

    head: bytes  # whole beats
    tail: Iterable[bytes]


@dataclass(frozen=True)
class Reply:
    """The engine's output packet and counters for one command."""

    status: Status = Status.NONE
    output: bytes = field(default=b"", repr=False)
    cycles: int = 0
    attempts: int = 0
    busy: Mapping[str, int] = field(default_factory=lambda: dict.fromkeys(UNITS, 0))


class Transport(Protocol):
    def execute(self, command: Command, packet: Packet) -> Reply:
        """Run a command. After any exception, the engine is still able to take the next."""

    def wait_ready(self) -> int:
        """Let a wipe finish, and return the cycles that it took."""

    def zeroize(self) -> None:
        """Start a wipe that spares nothing."""

    def close(self) -> None: ...
