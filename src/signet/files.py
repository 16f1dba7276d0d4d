"""A command's files: inputs that stream, and outputs that appear whole or not at all."""

# A name is used as the user typed it, where pathlib would read '' as '.' and 'a/' as 'a'.
# ruff: noqa: PTH102, PTH112, PTH116, PTH123

import os
import shlex
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self, TextIO

from signet.errors import InputError

STANDARD_STREAM = "-"

_STDIN, _STDOUT = 0, 1
_OWNER_ONLY = 0o600

# Device and inode, or the full path of a file that does not exist yet.
_Identity = tuple[int, int] | Path


def quote(name: str | Path) -> str:
    """Return a name fit for a one-line message."""
    name = os.fspath(name)
    return shlex.quote(name) if name.isprintable() else repr(name)


def input_label(name: str) -> str:
    return "standard input" if name == STANDARD_STREAM else quote(name)


def output_label(name: str) -> str:
    return "standard output" if name == STANDARD_STREAM else quote(name)


@contextmanager
def _failing_as(action: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot {action}: {error.strerror or error}") from error


def open_input(name: str) -> BinaryIO:
    with _failing_as(f"read {input_label(name)}"):
        if name == STANDARD_STREAM:
            return open(_STDIN, "rb", closefd=False)
        return open(name, "rb")


def read_limited(name: str, limit: int) -> bytes:
    """Return a file's contents, or `limit` + 1 bytes of one that is too long."""
    with open_input(name) as stream, _failing_as(f"read {input_label(name)}"):
        return stream.read(limit + 1)


def size(stream: BinaryIO) -> int | None:
    """Return the size of a regular file, and None for a pipe or a device."""
    status = os.fstat(stream.fileno())
    return status.st_size if stat.S_ISREG(status.st_mode) else None


class StagedFile:
    """A file that is written beside its destination, and renamed once it is complete."""

    def __init__(self, name: str, *, secret: bool, replaces: bool) -> None:
        self._action = f"write {quote(name)}"
        self._destination = Path(name).resolve()
        self._secret = secret
        self._replaces = replaces
        # Only the owner can enter this folder, so a secret is never readable on its way.
        self._folder = Path(tempfile.mkdtemp(prefix=".signet-", dir=self._destination.parent))
        self.path = self._folder / f"new{Path(name).suffix}"

    def write(self, data: bytes) -> None:
        with _failing_as(self._action):
            self.path.write_bytes(data)

    def prepare(self, *, keep_old: bool) -> None:
        with _failing_as(self._action), self.path.open("ab") as stream:
            if self._secret:
                self.path.chmod(_OWNER_ONLY)
            os.fsync(stream.fileno())
            if self._replaces and keep_old:
                shutil.copy2(self._destination, self._folder / "old")

    def commit(self, undo: ExitStack) -> None:
        with _failing_as(self._action):
            if self._replaces:
                undo.callback(self._restore)
            else:
                # Claims the name, and fails if another program took it while the engine ran.
                self._destination.touch(_OWNER_ONLY, exist_ok=False)
                undo.callback(self._destination.unlink)
            self.path.replace(self._destination)

    def _restore(self) -> None:
        with suppress(OSError):
            (self._folder / "old").replace(self._destination)

    def clean_up(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


class HeldStream:
    """Standard output, a pipe or a device, which gets its bytes once the command has succeeded."""

    def __init__(self, name: str, stream: BinaryIO) -> None:
        self._action = f"write {output_label(name)}"
        self._stream = stream
        self._data = b""

    def write(self, data: bytes) -> None:
        self._data = data

    def commit(self) -> None:
        with _failing_as(self._action), self._stream:
            self._stream.write(self._data)


class Outputs:
    """The outputs of one command: each is checked when added, and all appear on success.

    Files are known by the options that name them, so that a message can name the options.
    """

    def __init__(self, inputs: Mapping[str, str | None], *, force: bool) -> None:
        self._force = force
        self._owners: dict[_Identity, str] = {}
        self._files: list[StagedFile] = []
        self._streams: list[HeldStream] = []
        self._cleanup = ExitStack()
        # The command's own words move to standard error if an output takes standard output.
        self.report: TextIO = sys.stdout
        self._note_inputs({option: name for option, name in inputs.items() if name is not None})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._cleanup:
            if failure is None:
                self._commit()

    def add(
        self, option: str, name: str, *, secret: bool = False, binary: bool = False
    ) -> StagedFile | HeldStream:
        """Add an output that may be a file, standard output, a pipe or a device."""
        with _failing_as(f"write {output_label(name)}"):
            status = _output_status(name)
            if status is None or not _is_stream(name, status):
                return self.add_file(option, name, secret=secret)
            self._claim(option, _identity(status))
            if os.path.samestat(status, os.fstat(_STDOUT)):
                self.report = sys.stderr
            is_stdout = name == STANDARD_STREAM
            stream = self._cleanup.enter_context(
                open(_STDOUT if is_stdout else name, "wb", closefd=not is_stdout)  # noqa: SIM115
            )
        if binary and stream.isatty():
            raise InputError(f"{option} is binary, and would garble the terminal: name a file")
        self._streams.append(HeldStream(name, stream))
        return self._streams[-1]

    def add_file(self, option: str, name: str, *, secret: bool = False) -> StagedFile:
        """Add an output that must be a regular file. A symbolic link is followed."""
        with _failing_as(f"write {output_label(name)}"):
            if not name:
                raise InputError(f"{option} needs a file name")
            status = _output_status(name)
            if name.endswith(("/", "/.")) or (status and stat.S_ISDIR(status.st_mode)):
                raise InputError(f"{option} needs a file, but {quote(name)} is a directory")
            if status and (name == STANDARD_STREAM or not stat.S_ISREG(status.st_mode)):
                raise InputError(f"{option} needs a regular file, not {output_label(name)}")
            self._claim(option, _identity(status) if status else Path(name).resolve())
            if os.path.lexists(name) and not self._force:
                raise InputError(f"{quote(name)} already exists: --force overwrites it")
            staged = StagedFile(name, secret=secret, replaces=status is not None)
        self._cleanup.callback(staged.clean_up)
        self._files.append(staged)
        return staged

    def add_folder(self, name: str) -> None:
        """Make sure of a folder for the files that follow; new ones are removed on failure."""
        with _failing_as(f"make the folder {quote(name)}"):
            for folder in [*map(str, reversed(Path(name).parents)), name]:
                if not os.path.isdir(folder):
                    os.mkdir(folder)
                    self._cleanup.callback(_remove_if_empty, Path(folder))

    def add_tree(self, folder: str, contents: Mapping[str, bytes]) -> None:
        self.add_folder(folder)
        for name, content in contents.items():
            path = Path(folder, name)
            self.add_folder(str(path.parent))
            self.add_file(quote(path), str(path)).write(content)

    def _note_inputs(self, inputs: Mapping[str, str]) -> None:
        readers: dict[_Identity, str] = {}
        for option, name in inputs.items():
            with _failing_as(f"read {input_label(name)}"):
                status = os.fstat(_STDIN) if name == STANDARD_STREAM else os.stat(name)
            identity = _identity(status)
            # The second reader of a stream would get nothing, and take that for an empty message.
            if _is_stream(name, status) and readers.setdefault(identity, option) != option:
                raise InputError(f"{readers[identity]} and {option} cannot read the same stream")
            # A terminal or a socket has two directions.
            if not (stat.S_ISCHR(status.st_mode) or stat.S_ISSOCK(status.st_mode)):
                self._owners[identity] = option

    def _claim(self, option: str, identity: _Identity) -> None:
        if identity in self._owners:
            raise InputError(f"{self._owners[identity]} and {option} are the same file")
        self._owners[identity] = option

    def _commit(self) -> None:
        for file in self._files:
            # Nothing can fail after the last rename, which spares a copy of an old trace.
            file.prepare(keep_old=file is not self._files[-1])
        # A stream cannot be taken back, but its failure can still spare the files.
        for stream in self._streams:
            stream.commit()
        with ExitStack() as undo:
            for file in self._files:
                file.commit(undo)
            undo.pop_all()


def _output_status(name: str) -> os.stat_result | None:
    try:
        return os.stat(_STDOUT if name == STANDARD_STREAM else name)
    except FileNotFoundError:
        return None


def _identity(status: os.stat_result) -> _Identity:
    return status.st_dev, status.st_ino


def _is_stream(name: str, status: os.stat_result) -> bool:
    return name == STANDARD_STREAM or stat.S_ISFIFO(status.st_mode) or stat.S_ISCHR(status.st_mode)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
