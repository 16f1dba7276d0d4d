"""A serial port, as a line to the SoC."""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

import serial

from signet import files
from signet.spec.errors import InputError, LinkError

# Thousands of heartbeats on a board, and several from a simulation behind a pseudo-terminal.
SILENCE_SECONDS = 2.0
# The longest frame at the lowest rate takes 17.
_WRITE_SECONDS = 30.0


class Port:
    def __init__(self, path: str, baud: int) -> None:
        self.name, self.baud = files.quote(path), baud
        with self._failing_as("open the device"):
            self._port = serial.Serial(
                path, baud, timeout=SILENCE_SECONDS, write_timeout=_WRITE_SECONDS, exclusive=True
            )

    def write(self, data: bytes) -> None:
        with self._failing_as("write to"):
            self._port.write(data)

    def read(self) -> bytes:
        with self._failing_as("read from"):
            return self._port.read(self._port.in_waiting or 1)

    def now(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        self._port.close()

    @contextmanager
    def _failing_as(self, action: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None)
            if number is None and error.__context__:  # Of termios's, pyserial keeps only the text.
                number = next((n for n in error.__context__.args if isinstance(n, int)), None)
            if number == errno.ENOENT:
                raise InputError(
                    f"unknown device {self.name}: it is not sim or soc, and there is no such port"
                ) from error
            cause = _CAUSES.get(number) or (os.strerror(number) if number else str(error))
            raise LinkError(f"cannot {action} {self.name}: {cause}") from error


_CAUSES: dict[int | None, str] = {
    errno.ENOTTY: "it is not a serial port",
    errno.EAGAIN: "another program is using it",
}
