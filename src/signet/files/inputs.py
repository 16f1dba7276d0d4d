"""The files that a command reads."""

# A name is used as the user typed it, where pathlib would read '' as '.' and 'a/' as 'a'.
# ruff: noqa: PTH123

import os
import stat
from typing import BinaryIO

from signet.files import descriptors
from signet.files.descriptors import STDIN
from signet.files.labels import STANDARD_STREAM, failing_as, input_label


def open_input(name: str) -> BinaryIO:
    with failing_as(f"read {input_label(name)}"):
        descriptors.named_by(name, STDIN)  # Refuses a closed stream.
        if name == STANDARD_STREAM:
            return open(STDIN, "rb", closefd=False)
        return open(name, "rb")


def read_limited(name: str, limit: int) -> bytes:
    """Return a file's contents, or `limit` + 1 bytes of one that is too long."""
    with open_input(name) as stream, failing_as(f"read {input_label(name)}"):
        return stream.read(limit + 1)


def size(stream: BinaryIO) -> int | None:
    """Return the size of a regular file, and None for a pipe or a device."""
    status = os.fstat(stream.fileno())
    return status.st_size if stat.S_ISREG(status.st_mode) else None
