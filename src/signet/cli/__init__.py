"""The `signet` command: runs a subcommand, and turns however it ends into an exit status."""

import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from signet import files
from signet.cli import parser
from signet.files import descriptors, staging
from signet.spec.errors import CheckError, FaultError, SignetError, WeakPrehashWarning

_FAILED, _ERROR, _FAULT = 1, 2, 3
_SIGNALLED = 128  # plus the signal's number, as shells report it
_SIGPIPE = 13  # Windows lacks the name.


def main(argv: Sequence[str] | None = None) -> int:
    try:
        descriptors.fill_closed_streams()
        with _unwinding_on(*staging.STOP_SIGNALS), _plain_warnings():
            args = parser.build().parse_args(argv)
            succeeded = args.run(args)
            print(end="", flush=True)
        return 0 if succeeded else _FAILED
    except KeyboardInterrupt:
        return _SIGNALLED + signal.SIGINT
    except BrokenPipeError:
        return _SIGNALLED + _SIGPIPE
    except Exception as error:  # Python's own status, 1, would read as "invalid signature".
        if sys.flags.dev_mode:
            raise
        _complain("signet:", _describe(error))
        return _FAULT if isinstance(error, CheckError | FaultError) else _ERROR
    finally:
        _drop_unwritable_output()


def _complain(prefix: str, text: str) -> None:
    """Print one line. It may quote a file or an argument, which must not steer the terminal."""
    with suppress(OSError):
        print(prefix, *map(files.printable, text.splitlines()), file=sys.stderr)


def _describe(error: Exception) -> str:
    if isinstance(error, SignetError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        subject = "" if error.filename is None else f"{files.quote(str(error.filename))}: "
        return subject + error.strerror
    return f"internal error (PYTHONDEVMODE=1 shows where): {type(error).__name__}: {error}"


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """Print each warning once, without Python's file name and line of source."""
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            _complain("warning:", str(message))

    with warnings.catch_warnings(action="always", category=WeakPrehashWarning):
        warnings.showwarning = show
        yield


@contextmanager
def _unwinding_on(*signals: signal.Signals) -> Iterator[None]:
    """Make these signals exit as Ctrl-C does, so that the engine is closed and new folders go."""
    fatal = [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(_SIGNALLED + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _drop_unwritable_output() -> None:
    """Python flushes again on exit, and would complain and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
