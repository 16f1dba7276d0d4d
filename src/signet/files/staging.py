"""Outputs wait under no name until the command has succeeded, and then appear together.

So a command that is stopped during its work leaves nothing beside its outputs, even if it is
killed. Staging folders exist only within `commit`, which holds signals back.
"""

import io
import os
import select
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from signet.files.labels import failing_as, output_label

# Windows has only the first two.
_STOPS = "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"
STOP_SIGNALS = tuple(getattr(signal, name) for name in _STOPS if hasattr(signal, name))

_OWNER_ONLY = 0o600


class Output:
    """The contents of one output, which are given to `write` or written to `path`."""

    def __init__(self, name: str, folder: Path | None, *, secret: bool) -> None:
        self._action = f"write {output_label(name)}"
        self._suffix = Path(name).suffix
        self._folder = folder
        self._secret = secret
        self._contents: BinaryIO = io.BytesIO()
        self._cleanup = ExitStack()

    def write(self, data: bytes) -> None:
        self._contents = io.BytesIO(data)

    @cached_property
    def path(self) -> Path:
        """A link to an unnamed file, for a writer that picks its format by the name's suffix."""
        with failing_as(self._action), signals_held():
            keep = self._cleanup.enter_context
            self._contents = keep(tempfile.TemporaryFile(dir=self._folder))  # noqa: SIM115
            link = Path(keep(tempfile.TemporaryDirectory()), f"new{self._suffix}")
            link.symlink_to(f"/dev/fd/{self._contents.fileno()}")
        return link

    def clean_up(self) -> None:
        self._cleanup.close()

    def _copy_to(self, descriptor: int) -> None:
        """Use no buffer, which would have to be flushed after a failure or a signal."""
        self._contents.seek(0)
        while piece := self._contents.read(1 << 20):
            while piece:
                piece = piece[os.write(descriptor, piece) :]


class StagedFile(Output):
    """A file that is written beside its destination, and renamed once it is complete."""

    def __init__(self, name: str, *, secret: bool, replaces: bool) -> None:
        self._destination = Path(name).resolve()
        self._replaces = replaces
        super().__init__(name, self._destination.parent, secret=secret)
        # Find out before any work whether the folder can be written.
        with signals_held():
            tempfile.TemporaryFile(dir=self._folder).close()

    def prepare(self, staging: ExitStack, *, keep_old: bool) -> None:
        with failing_as(self._action):
            # Only the owner can enter this folder, so a secret is never readable on its way.
            folder = Path(tempfile.mkdtemp(prefix=".signet-", dir=self._folder))
            staging.callback(shutil.rmtree, folder, ignore_errors=True)
            self._new, self._old = folder / "new", folder / "old"
            with self._new.open("wb") as stream:
                if self._secret:
                    self._new.chmod(_OWNER_ONLY)
                self._copy_to(stream.fileno())
                os.fsync(stream.fileno())
            if self._replaces and keep_old:
                shutil.copy2(self._destination, self._old)

    def commit(self, undo: ExitStack) -> None:
        with failing_as(self._action):
            if self._replaces:
                undo.callback(self._restore)
            else:
                # Claims the name, and fails if another program took it while the engine ran.
                self._destination.touch(_OWNER_ONLY, exist_ok=False)
                undo.callback(self._destination.unlink)
            self._new.replace(self._destination)

    def _restore(self) -> None:
        with suppress(OSError):
            self._old.replace(self._destination)


class HeldStream(Output):
    """An open file, a pipe or a device, which gets its bytes once the command has succeeded."""

    def __init__(self, name: str, stream: BinaryIO, *, secret: bool = False) -> None:
        super().__init__(name, None, secret=secret)
        self._stream = stream

    def wait_for_room(self) -> None:
        if hasattr(select, "poll"):  # Windows cannot wait for a file.
            poll = select.poll()
            poll.register(self._stream, select.POLLOUT)
            poll.poll()

    def commit(self) -> None:
        with failing_as(self._action), self._stream:
            if self._secret and hasattr(os, "fchmod"):
                os.fchmod(self._stream.fileno(), _OWNER_ONLY)
            self._copy_to(self._stream.fileno())


def commit(files: Sequence[StagedFile], streams: Sequence[HeldStream]) -> None:
    # Waiting for a slow reader must stay open to signals.
    for stream in streams:
        stream.wait_for_room()
    with ExitStack() as staging:
        received = staging.enter_context(signals_held()) if files else []
        for file in files:
            # Nothing can fail after the last rename, which spares a copy of an old trace.
            file.prepare(staging, keep_old=file is not files[-1])
            if received:
                raise KeyboardInterrupt
        # A stream cannot be taken back, but its failure can still spare the files.
        for stream in streams:
            stream.commit()
        with ExitStack() as undo:
            for file in files:
                file.commit(undo)
            undo.pop_all()


@contextmanager
def signals_held() -> Iterator[list[int]]:
    """Collect the signals that stop a command, and deliver them at the end of the block.

    A signal mask would not do: another thread would take the signal, and its handler would run.
    """
    received: list[int] = []

    def deliver() -> None:
        for number in received:
            signal.raise_signal(number)

    with ExitStack() as restore:
        restore.callback(deliver)
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                if (handler := signal.getsignal(number)) not in (signal.SIG_IGN, None):
                    restore.callback(signal.signal, number, handler)
                    signal.signal(number, lambda caught, _: received.append(caught))
        yield received
