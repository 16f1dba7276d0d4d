"""The simulated board behind a pseudo-terminal, where any program can use it as a serial port."""

import os
import select
import threading
import tty
from contextlib import suppress

from signet.backends.soc.simulator import Board

_READ_BYTES = 1 << 16
_POLL_SECONDS = 0.1


class Terminal:
    def __init__(self, board: Board) -> None:
        self._board = board
        # Holding the host's end open too lets hosts come and go.
        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        self.path = os.ttyname(self._far)

    def serve(self, stop: threading.Event) -> None:
        """Carry bytes both ways. Simulated time stands still while the line is silent."""
        while not stop.is_set():
            if select.select([self._near], [], [], _POLL_SECONDS if self._board.silent else 0)[0]:
                self._board.write(os.read(self._near, _READ_BYTES))
            if not self._board.silent and (received := self._board.step()):
                # As on a real port, what no host reads is lost.
                with suppress(BlockingIOError):
                    os.write(self._near, received)

    def close(self) -> None:
        os.close(self._near)
        os.close(self._far)
