"""How a message names a file. Nothing in a name may start a line or steer the terminal."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from signet.spec.errors import InputError

STANDARD_STREAM = "-"


def printable(text: str) -> str:
    """Spell out each character that a terminal would obey instead of showing."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def quote(name: str | Path) -> str:
    """Return a name fit for a one-line message."""
    name = os.fspath(name)
    return shlex.quote(name) if name.isprintable() else repr(name)


def input_label(name: str) -> str:
    return "standard input" if name == STANDARD_STREAM else quote(name)


def output_label(name: str) -> str:
    return "standard output" if name == STANDARD_STREAM else quote(name)


@contextmanager
def failing_as(action: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot {action}: {error.strerror or error}") from error
