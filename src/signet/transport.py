"""What a device needs from whatever carries its commands to an engine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from signet.ports import UNITS, Command, Status


@dataclass(frozen=True)
class Reply:
    """The engine's output packet and counters for one command."""

    status: Status = Status.NONE
    output: bytes = field(default=b"", repr=False)
    cycles: int = 0
    attempts: int = 0
    busy: Mapping[str, int] = field(default_factory=lambda: dict.fromkeys(UNITS, 0))


class Transport(Protocol):
    def execute(self, command: Command, packet: Iterable[bytes]) -> Reply:
        """Run a command on an input packet, which arrives in pieces of any size.

        An exception, from `packet` or otherwise, leaves the engine able to take the next command.
        """

    def wait_ready(self) -> int:
        """Let a wipe finish, and return the cycles that it took."""

    def close(self) -> None: ...
