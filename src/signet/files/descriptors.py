"""Names such as /dev/stdout, which stand for a file that is already open."""

import errno
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from signet.files.labels import STANDARD_STREAM

STDIN, STDOUT, STDERR = 0, 1, 2

_LINK = re.compile(r"(?:/dev|(/proc/\d+)(?:/task/\d+)?)/fd/(\d+)")
_MAX_LINKS = 40  # as in Linux


class Descriptor(NamedTuple):
    number: int
    is_ours: bool = True


def named_by(name: str, standard: int) -> Descriptor | None:
    """Return the descriptor that a name leads to, if any. `-` is the `standard` one."""
    found = Descriptor(standard) if name == STANDARD_STREAM else _follow(Path(name))
    # A closed stream's stand-in would read as an empty message, and swallow an output.
    for number, stream in enumerate((sys.__stdin__, sys.__stdout__, sys.__stderr__)):
        if stream is None and found == Descriptor(number):
            raise OSError(errno.EBADF, "it is closed")
    return found


def fill_closed_streams() -> None:
    """Put the null device in the place of each closed standard stream.

    Otherwise the next file to be opened would take its number and get its text, and `print`
    would send what is meant for standard error to standard output.
    """
    while (number := os.open(os.devnull, os.O_RDWR)) <= STDERR:
        os.set_inheritable(number, True)
    os.close(number)
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115


def _follow(path: Path) -> Descriptor | None:
    """Follow links one at a time, since resolving them all would lead past the descriptor."""
    for _ in range(_MAX_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if link := _LINK.fullmatch(str(path)):
            return Descriptor(int(link[2]), link[1] in (None, os.path.realpath("/proc/self")))
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
