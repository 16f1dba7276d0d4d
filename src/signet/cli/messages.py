"""The messages that `sign` and `verify` are given, and the file of each one's signature."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from signet import files
from signet.cli import operation
from signet.device import prehash
from signet.device.prehash import Digest
from signet.device.protocol import Readable
from signet.spec.errors import InputError

SUFFIX = ".sig"


class Item(NamedTuple):
    message: str | None  # None for an external mu or a digest
    signature: str
    # What an error calls each: its option, if it had one to itself.
    message_role: str
    signature_role: str


def items(args: Namespace, option: str, signature: str | None) -> list[Item]:
    """Pair the message with `signature`, the value of `option`, or else each FILE with FILE.sig."""
    names = list(dict.fromkeys(args.messages + args.files))
    _check_source(args, names)
    if signature is not None:
        if len(names) > 1:
            raise InputError(
                f"{option} names one signature, but there are {len(names)} files: "
                f"without it, each FILE has FILE{SUFFIX}"
            )
        return [Item(names[0] if names else None, signature, "--in", option)]
    if not names or files.STANDARD_STREAM in names:
        source = "standard input" if names else "--mu" if args.digest is None else "--digest"
        raise InputError(f"{source} needs {option}, as it has no name to add {SUFFIX} to")
    return [
        Item(name, name + SUFFIX, f"the file {label}", f"the signature of {label}")
        for name, label in zip(names, map(files.quote, names), strict=True)
    ]


def named_signatures(batch: Sequence[Item]) -> set[Item]:
    """Return the items that are another item's signature, as `*` names them beside their files."""
    signatures = {Path(item.signature) for item in batch}
    return {
        item
        for item in batch
        if item.message and Path(item.message) in signatures and os.path.lexists(item.message)
    }


def check_digest(args: Namespace) -> None:
    """Call this once the key has had its say on the pre-hash."""
    if args.digest is not None:
        if args.prehash is None:
            raise InputError("--digest needs --prehash, to name the hash function that made it")
        prehash.lookup(args.prehash).encode(Digest(args.digest))


def check_readable(batch: Sequence[Item]) -> None:
    """Refuse a bad name before any work. Opening a pipe twice would lose its contents."""
    for item in batch:
        if item.message is not None and not Path(item.message).is_fifo():
            files.open_input(item.message).close()


@contextmanager
def reading(name: str, verb: str) -> Iterator[Readable]:
    with files.open_input(name) as stream, operation.with_progress(stream, verb) as message:
        yield message


@contextmanager
def contents(args: Namespace, item: Item, verb: str) -> Iterator[Readable | Digest]:
    if item.message is None:
        yield Digest(args.digest)
    else:
        with reading(item.message, verb) as message:
            yield message


def _check_source(args: Namespace, names: list[str]) -> None:
    if args.digest is not None:
        if names or args.mu is not None:
            other = "a file" if names else "--mu"
            raise InputError(f"--digest stands for the message, so it is not allowed with {other}")
    elif args.mu is None:
        if not names:
            raise InputError("there is no message: give a FILE, --in, --digest or --mu")
    elif names:
        raise InputError("--mu stands for the message, so it is not allowed with a file")
    elif args.context is not None or args.prehash is not None:
        raise InputError("--mu already covers the context and any pre-hash: leave those out")
