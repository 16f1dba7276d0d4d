"""Steps that the commands with keys and messages share."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

from tqdm import tqdm

from signet import files, keys
from signet.algorithms import Algorithm
from signet.cli import options
from signet.device import Device
from signet.errors import InputError
from signet.loaded import LoadedKey
from signet.presets import Preset
from signet.protocol import Readable

_Key = TypeVar("_Key", keys.PrivateKey, keys.PublicKey)


def read_key(kind: type[_Key], name: str, algorithm: Algorithm | None) -> _Key:
    data = files.read_limited(name, keys.MAX_FILE_BYTES)
    with blaming(name):
        return kind.decode(data, algorithm)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a file's name before a complaint about its contents."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{files.input_label(name)}: {error}") from error


def add_trace(args: Namespace, outputs: files.Outputs) -> Path | None:
    """A waveform shows the key and the message, so it is kept as a private key is."""
    if args.trace is None:
        return None
    return outputs.add_file("--trace", args.trace, secret=True).path


def open_device(args: Namespace, trace: Path | None = None) -> Device:
    return Device.open(args.device, preset=options.build(args), trace=trace)


def build_for(args: Namespace, messages: int) -> Preset:
    """Several messages share one loaded key, unless --param says otherwise."""
    return options.build(args, {"KeyCache": 1} if messages > 1 else {})


def describe_load(key: LoadedKey, build: Preset, *notes: str) -> str:
    details = ", ".join([f"once, on {build.name}", *notes])
    return f"loaded: {key.algorithm}, {key.load_cycles:,} cycles ({details})"


@contextmanager
def with_progress(stream: BinaryIO, verb: str) -> Iterator[Readable]:
    """Show a bar while a long file is read, if standard error is a terminal."""
    with tqdm.wrapattr(
        stream, "read", total=files.size(stream), desc=verb, disable=None, delay=0.5, leave=False
    ) as counted:
        yield cast(Readable, counted)


def scheme(args: Namespace, key: keys.PrivateKey | keys.PublicKey) -> str:
    if args.prehash is not None:
        return f"Hash{key.algorithm} with {args.prehash}"
    return f"{key.algorithm}" if args.mu is None else f"{key.algorithm} with external mu"


def attempts(device: Device) -> str:
    return f"{device.attempts} attempt{'' if device.attempts == 1 else 's'}"
