"""Generate a key, sign a file and verify it, counting the cycles."""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from signet import files, keys, sources
from signet.cli import operation, options
from signet.device import Device
from signet.errors import InputError
from signet.presets import SWITCHES, Preset
from signet.protocol import Readable

_BOLD, _GREEN, _RED = "1", "32", "31"
_SUGGESTED_FOLDER = "signet-demo"


class _Results(NamedTuple):
    public: keys.PublicKey
    private: keys.PrivateKey
    signature: bytes
    as_expected: bool


class _Paths(NamedTuple):
    """Where a kept demo's files are."""

    key: str
    pub: str
    message: str
    signature: str


class _FirstBitFlipped:
    """A changed copy of a file, made as it is read. An empty file gains a byte instead."""

    def __init__(self, stream: Readable) -> None:
        self._stream = stream
        self._changed = False

    def read(self, size: int, /) -> bytes:
        if self._changed:
            return self._stream.read(size)
        self._changed = True
        return bytes([int.from_bytes(self._stream.read(1)) ^ 1])


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="the file to sign (default: the engine's own top-level SystemVerilog)",
    )
    parser.add_argument("--keep", metavar="DIR", help="save the keys and the signature in DIR")
    options.add_algorithm(parser)
    options.add_device(parser)
    options.add_force(parser)


def run(args: Namespace) -> bool:
    _require_every_operation(options.build(args))
    name = str(next(sources.RTL.rglob(f"{sources.TOP}.sv"))) if args.file is None else args.file
    paths = _paths(_SUGGESTED_FOLDER if args.keep is None else args.keep, name, args)
    with files.Outputs({"FILE": name}, force=args.force) as outputs, files.open_input(name) as file:
        if name == files.STANDARD_STREAM or files.size(file) is None:
            raise InputError("the demo reads its file three times, so it needs a regular file")
        if args.keep is None:
            results = _perform(args, file, name)
        else:
            outputs.add_folder(args.keep)
            key_file = outputs.add_file("the private key", paths.key, secret=True)
            pub_file = outputs.add_file("the public key", paths.pub)
            signature_file = outputs.add_file("the signature", paths.signature)
            if args.file is None:
                outputs.add_file("its copy", paths.message).write(file.read())
            results = _perform(args, file, name)
            encoding = keys.choose_format(args.alg, None)
            key_file.write(results.private.encode(keys.usual_form(encoding)))
            pub_file.write(results.public.encode())
            signature_file.write(results.signature)
    if results.as_expected:
        _explain_checking(args, paths)
    return results.as_expected


def _require_every_operation(build: Preset) -> None:
    if build.operations == ("verify",):
        raise InputError(
            f"{build.name} only verifies, and the demo also generates a key and signs: "
            f"try 'signet verify' or 'signet bench' on it"
        )
    if missing := [f"{switch}=0" for switch in SWITCHES.values() if not build[switch]]:
        raise InputError(
            f"the demo generates a key, signs and verifies, but {build.name} has "
            + " and ".join(missing)
        )


def _paths(folder: str, name: str, args: Namespace) -> _Paths:
    copy = Path(folder, Path(name).name)
    message = str(copy) if args.file is None else name
    encoding = keys.choose_format(args.alg, None)
    key, pub = (str(Path(folder, f"{stem}.{encoding}")) for stem in ("key", "pub"))
    return _Paths(key, pub, message, f"{copy}.sig")


def _perform(args: Namespace, file: BinaryIO, name: str) -> _Results:
    alg, size = args.alg, files.size(file)
    with operation.open_device(args) as device:
        source = ", the engine's own source" if args.file is None else ""
        print(_styled(f"Signet: {alg} in hardware", _BOLD))
        print(f"  Engine  {device.preset.name}, its SystemVerilog simulated cycle by cycle")
        print(f"  File    {files.quote(Path(name).name)}{source} ({size:,} bytes)\n", flush=True)

        public, private = keys.generate(device, alg)
        _show("1. Generate a key pair", device, f"{len(public.raw):,}-byte public key")

        file.seek(0)
        with operation.with_progress(file, "signing") as message:
            signature = device.sign(alg, private.raw, message)
        outcome = f"{len(signature):,}-byte signature, {operation.attempts(device)}"
        _show("2. Sign the file", device, outcome)

        file.seek(0)
        with operation.with_progress(file, "verifying") as message:
            accepted = device.verify(alg, public.raw, message, signature)
        outcome = _styled("valid", _GREEN) if accepted else _styled("FAILED: invalid", _RED)
        _show("3. Verify the file", device, outcome)

        file.seek(0)
        with operation.with_progress(file, "verifying") as message:
            fooled = device.verify(alg, public.raw, _FirstBitFlipped(message), signature)
        change = "one bit differs" if size else "one byte longer"
        outcome = _styled("FAILED: valid", _RED) if fooled else _styled("refused", _GREEN)
        _show("4. Verify a changed copy", device, f"{outcome} ({change})")

    print("\nThe engine counts its own cycles, input and output included.")
    return _Results(public, private, signature, accepted and not fooled)


def _show(step: str, device: Device, outcome: str) -> None:
    cycles = _styled(f"{device.cycles:>11,}", _BOLD)
    print(f"  {step:<24}{cycles} cycles  {outcome}", flush=True)


def _explain_checking(args: Namespace, paths: _Paths) -> None:
    pub, message, signature = (shlex.quote(_operand(path)) for path in paths[1:])
    if args.alg.round3:  # OpenSSL has no Dilithium.
        checker = "'signet verify'"
        command = f"signet verify --alg {args.alg} --pub {pub}"
        operands = f"--in {message} --sig {signature}"
    else:
        checker = "OpenSSL 3.5 or later"
        command = f"openssl pkeyutl -verify -rawin -pubin -inkey {pub}"
        operands = f"-in {message} -sigfile {signature}"
    if args.keep is None:
        print(f"To check its work with {checker}, keep the files:\n")
        again = ["signet", "demo", "--keep", _SUGGESTED_FOLDER]
        again += [] if args.alg.name == options.DEFAULT_ALGORITHM else ["--alg", args.alg.name]
        again += [] if args.file is None else [_operand(args.file)]
        print(f"  {shlex.join(again)}")
    else:
        print(f"The files are in {files.quote(args.keep)}. {checker} checks them:\n")
    print(f"  {command} \\\n      {operands}")


def _operand(name: str) -> str:
    """Keep a command from taking a file's name for an option."""
    return f"./{name}" if name.startswith("-") else name


def _styled(text: str, code: str) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return f"\033[{code}m{text}\033[0m"
    return text
