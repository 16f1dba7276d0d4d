"""Generate a key, sign a file and verify it, or verify a certificate, counting the cycles."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from signet import files
from signet.cli import demo_client, demo_text, operation, options
from signet.device.protocol import Readable
from signet.flow import sources
from signet.pki import keys
from signet.spec.algorithms import ALGORITHMS, ML_DSA, QTESLA
from signet.spec.errors import InputError
from signet.spec.presets import SWITCHES, Preset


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
    options.add_algorithm(parser, ALGORITHMS, default=None)
    options.add_device(parser)
    options.add_force(parser)


def run(args: Namespace) -> bool:
    build, args.alg = options.build_and_algorithm(args)
    if build.operations_of(args.alg) == ("verify",):
        return demo_client.run(args, build)
    if args.alg not in QTESLA:
        _require_every_operation(build)
    name = str(next(sources.RTL.rglob(f"{sources.TOP}.sv"))) if args.file is None else args.file
    paths = _paths(demo_text.SUGGESTED_FOLDER if args.keep is None else args.keep, name, args)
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
            key_file.write(results.private.encode(keys.choose_form(args.alg, encoding)))
            pub_file.write(results.public.encode())
            signature_file.write(results.signature)
    if results.as_expected:
        _explain_checking(args, paths)
    return results.as_expected


def _require_every_operation(build: Preset) -> None:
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
    with operation.open_device(args, algorithms=[alg]) as device:
        source = ", the engine's own source" if args.file is None else ""
        demo_text.show_title(alg, device)
        print(f"  File    {files.quote(Path(name).name)}{source} ({size:,} bytes)\n", flush=True)

        public, private = keys.generate(device, alg)
        demo_text.show_step(
            "1. Generate a key pair", device, f"{len(public.raw):,}-byte public key"
        )

        file.seek(0)
        with operation.with_progress(file, "signing") as message:
            signature = device.sign(alg, private.raw, message)
        outcome = f"{len(signature):,}-byte signature, {operation.attempts(device)}"
        demo_text.show_step("2. Sign the file", device, outcome)

        file.seek(0)
        with operation.with_progress(file, "verifying") as message:
            accepted = device.verify(alg, public.raw, message, signature)
        demo_text.show_step("3. Verify the file", device, demo_text.acceptance(accepted))

        file.seek(0)
        with operation.with_progress(file, "verifying") as message:
            fooled = device.verify(alg, public.raw, _FirstBitFlipped(message), signature)
        change = "one bit differs" if size else "one byte longer"
        outcome = demo_text.refusal(fooled)
        demo_text.show_step("4. Verify a changed copy", device, f"{outcome} ({change})")

    print(f"\n{demo_text.COUNTING}")
    return _Results(public, private, signature, accepted and not fooled)


def _explain_checking(args: Namespace, paths: _Paths) -> None:
    pub, message, signature = map(demo_text.operand, paths[1:])
    if args.alg not in ML_DSA:  # OpenSSL has no other.
        checker = "'signet verify'"
        command = f"signet verify --alg {args.alg} --pub {pub}"
        operands = f"--in {message} --sig {signature}"
    else:
        checker = "OpenSSL 3.5 or later"
        command = f"openssl pkeyutl -verify -rawin -pubin -inkey {pub}"
        operands = f"-in {message} -sigfile {signature}"
    if args.keep is None:
        print(f"To check its work with {checker}, keep the files:\n")
        again = ["signet", "demo", "--keep", demo_text.SUGGESTED_FOLDER]
        again += [] if args.alg.name == options.DEFAULT_ALGORITHM else ["--alg", args.alg.name]
        again += [] if args.file is None else [demo_text.operand(args.file)]
        print(f"  {' '.join(again)}")
    else:
        print(f"The files are in {files.quote(args.keep)}. {checker} checks them:\n")
    print(f"  {command} \\\n      {operands}")
