"""The files that a command writes, each checked before any work starts."""

# A name is used as the user typed it, where pathlib would read '' as '.' and 'a/' as 'a'.
# ruff: noqa: PTH102, PTH112, PTH116, PTH123

import errno
import io
import os
import stat
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, Self, TextIO

from signet.files import descriptors, staging
from signet.files.descriptors import STDERR, STDIN, STDOUT, Descriptor
from signet.files.labels import STANDARD_STREAM, failing_as, input_label, output_label, quote
from signet.files.staging import HeldStream, Output, StagedFile
from signet.spec.errors import InputError

# Device and inode, or the full path of a file that does not exist yet.
_Identity = tuple[int, int] | Path


class Outputs:
    """The outputs of one command: each is checked when added, and all appear on success.

    Files are known by the options that name them, so that a message can name the options.
    """

    def __init__(self, inputs: Mapping[str, str | None], *, force: bool) -> None:
        self._force = force
        self._owners: dict[_Identity, str] = {}
        self._files: list[StagedFile] = []
        self._streams: list[HeldStream] = []
        self._taken: set[Descriptor | None] = set()
        self._cleanup = ExitStack()
        self._note_inputs({option: name for option, name in inputs.items() if name is not None})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                staging.commit(self._files, self._streams)
        finally:
            with staging.signals_held():
                self._cleanup.close()

    @property
    def report(self) -> TextIO:
        """Where the command's own words go, so that they are mixed into no output."""
        if Descriptor(STDOUT) not in self._taken:
            return sys.stdout
        return io.StringIO() if Descriptor(STDERR) in self._taken else sys.stderr

    def add(self, option: str, name: str, *, secret: bool = False, binary: bool = False) -> Output:
        """Add an output that may be a file, standard output, a pipe or a device."""
        with failing_as(f"write {output_label(name)}"):
            descriptor, status = descriptors.named_by(name, STDOUT), _output_status(name)
            if status is None or not (descriptor or _is_stream(name, status)):
                return self.add_file(option, name, secret=secret)
            self._claim(option, _identity(status))
            self._taken.add(descriptor)
            if _is_standard_output(status):
                self._taken.add(Descriptor(STDOUT))
            stream = self._cleanup.enter_context(_open_stream(name, descriptor))
        if binary and stream.isatty():
            raise InputError(f"{option} is binary, and would garble the terminal: name a file")
        held = HeldStream(name, stream, secret=secret and not _is_stream(name, status))
        self._cleanup.callback(held.clean_up)
        self._streams.append(held)
        return held

    def add_file(self, option: str, name: str, *, secret: bool = False) -> Output:
        """Add an output that must be a regular file. A symbolic link is followed."""
        with failing_as(f"write {output_label(name)}"):
            if not name:
                raise InputError(f"{option} needs a file name")
            status = _output_status(name)
            if name.endswith(("/", "/.")) or (status and stat.S_ISDIR(status.st_mode)):
                raise InputError(f"{option} needs a file, but {quote(name)} is a directory")
            if status and (name == STANDARD_STREAM or not stat.S_ISREG(status.st_mode)):
                raise InputError(f"{option} needs a regular file, not {output_label(name)}")
            if status and descriptors.named_by(name, STDOUT):
                if _is_standard_output(status):
                    raise InputError(f"{option} needs a regular file, not standard output")
                return self.add(option, name, secret=secret)
            self._claim(option, _identity(status) if status else Path(name).resolve())
            if os.path.lexists(name) and not self._force:
                raise InputError(f"{quote(name)} already exists: --force overwrites it")
            staged = StagedFile(name, secret=secret, replaces=status is not None)
        self._cleanup.callback(staged.clean_up)
        self._files.append(staged)
        return staged

    def add_folder(self, name: str) -> None:
        """Make sure of a folder for the files that follow; new ones are removed on failure."""
        with failing_as(f"make the folder {quote(name)}"), staging.signals_held():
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
            with failing_as(f"read {input_label(name)}"):
                status = os.fstat(STDIN) if name == STANDARD_STREAM else os.stat(name)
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


def _open_stream(name: str, descriptor: Descriptor | None) -> BinaryIO:
    """Write to our own descriptor itself: opening its name again would lose its position."""
    if descriptor is None or not descriptor.is_ours:
        return open(name, "ab")
    try:
        os.write(descriptor.number, b"")
    except OSError as error:
        if error.errno == errno.EBADF:
            raise OSError("it is open only for reading") from None
    return open(descriptor.number, "wb", closefd=False)


def _output_status(name: str) -> os.stat_result | None:
    try:
        return os.stat(STDOUT if name == STANDARD_STREAM else name)
    except FileNotFoundError:
        return None


def _identity(status: os.stat_result) -> _Identity:
    return status.st_dev, status.st_ino


def _is_standard_output(status: os.stat_result) -> bool:
    return os.path.samestat(status, os.fstat(STDOUT))


def _is_stream(name: str, status: os.stat_result) -> bool:
    return name == STANDARD_STREAM or stat.S_ISFIFO(status.st_mode) or stat.S_ISCHR(status.st_mode)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
