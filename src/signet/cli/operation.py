"""Steps that the commands with keys and messages share."""

import sys
from argparse import Namespace
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

from tqdm import tqdm

from signet import files
from signet.cli import options
from signet.device import SIMULATED, Device, KeptKey, SocDevice, address, connect, protocol
from signet.device.loaded import LoadedKey
from signet.device.protocol import Readable
from signet.pki import keys
from signet.pki.identifiers import Scheme
from signet.spec.algorithms import QTESLA, QTESLA_WARNING, Algorithm, MlDsa
from signet.spec.errors import InputError
from signet.spec.ports import Mode
from signet.spec.presets import Preset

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


def open_device(
    args: Namespace, trace: Path | None = None, algorithms: Collection[Algorithm] = ()
) -> Device:
    return open_build(args, options.build(args, algorithms=algorithms), trace)


def open_build(args: Namespace, build: Preset, trace: Path | None = None) -> Device:
    """A board has its own build, which only --preset and --param can contradict."""
    if args.device == "sim":
        return Device.open(preset=build, trace=trace)
    return Device.open(args.device, args.preset, trace, options.parameters(args))


def present_build(args: Namespace) -> Preset:
    """Only a board has to be asked."""
    if address(args.device)[0] in ("sim", SIMULATED):
        return options.build(args)
    with open_port(args) as device:
        return device.preset


def open_port(args: Namespace) -> SocDevice:
    """Open a device that outlives this command."""
    if address(args.device)[0] in ("sim", SIMULATED):
        raise InputError(
            "a kept key needs a --device that is a serial port: 'signet soc serve' simulates one"
        )
    trace = getattr(args, "trace", None)
    return connect(args.device, args.preset, trace, options.parameters(args))


def kept_key(device: SocDevice) -> KeptKey:
    if device.kept_key is None:
        raise InputError("the device keeps no key: 'signet soc keep' gives it one")
    return device.kept_key


def build_for(args: Namespace, messages: int, algorithm: Algorithm) -> Preset:
    """Several messages share one loaded key, if the algorithm, the build and --param allow."""
    build = options.build(args, algorithms=[algorithm])
    if messages > 1 and build.operations and not build["Masked"] and isinstance(algorithm, MlDsa):
        return options.build(args, {"KeyCache": 1})
    return build


def check_options(
    key: keys.PublicKey,
    context: bytes | None,
    prehash: str | None,
    mu: bytes | None = None,
    format: str | None = None,
) -> str | None:
    """Refuse what the key's algorithm lacks before a device is opened, and return the pre-hash."""
    prehash = key.choose_prehash(prehash)
    check_message(key.algorithm, context, prehash, mu, format)
    return prehash


def check_message(
    algorithm: Algorithm,
    context: bytes | None,
    prehash: str | None,
    mu: bytes | None,
    format: str | None = None,
) -> None:
    mode = Mode.MU if mu is not None else Mode.PURE if prehash is None else Mode.PREHASH
    protocol.check_options(algorithm, mode, len(context or b""), format)


def warn_if_withdrawn(algorithms: Collection[Algorithm | None]) -> None:
    if any(algorithm in QTESLA for algorithm in algorithms):
        print(f"warning: {QTESLA_WARNING}", file=sys.stderr)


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


def scheme(args: Namespace, algorithm: Algorithm) -> str:
    if args.mu is not None:
        return f"{algorithm} with external mu"
    return str(Scheme(algorithm, args.prehash))


def attempts(device: Device) -> str:
    return f"{device.attempts} attempt{'' if device.attempts == 1 else 's'}"
