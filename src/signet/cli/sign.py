"""Sign files."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from signet import files
from signet.cli import cms, messages, operation, options, signer
from signet.device import Device
from signet.device.loaded import Signer
from signet.pki import keys
from signet.spec.algorithms import RND_BYTES, Algorithm, MlDsa
from signet.spec.errors import InputError
from signet.spec.presets import Preset


def configure(parser: ArgumentParser) -> None:
    signer.add_key(parser)
    options.add_key_algorithm(parser)
    parser.add_argument(
        "--out", metavar="FILE", help="the signature to write (default: FILE.sig for each FILE)"
    )
    options.add_message(parser)
    signer.add_deterministic(parser)
    parser.add_argument(
        "--verify",
        action="store_true",
        help="against faults, have the engine verify each signature before it is written",
    )
    parser.add_argument(
        "--pub",
        metavar="FILE",
        help="--verify under this public key or certificate (default: derived from the key)",
    )
    parser.add_argument("--cms", action="store_true", help="write a detached CMS SignedData")
    parser.add_argument(
        "--cert", metavar="FILE", help="for --cms, the signer's certificate and any above it"
    )
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    if args.cms:
        return cms.sign(args)
    if args.cert is not None:
        raise InputError("--cert needs --cms")
    batch, lines = _select(args)
    inputs = {"--key": args.key, "--pub": args.pub}
    inputs |= {item.message_role: item.message for item in batch}
    verifying = args.verify or args.pub is not None
    with files.Outputs(inputs, force=args.force) as outputs:
        messages.check_readable(batch)
        signatures = [outputs.add(i.signature_role, i.signature, binary=True) for i in batch]
        trace = operation.add_trace(args, outputs)
        sharing = 1 if verifying else len(batch)  # A verification would unload the key.
        signing = _with_kept_key(args) if args.kept_key else _with_key(args, sharing, trace, lines)
        with signing as how:
            verify = _public_key(args, how) if verifying else False
            notes = [*how.notes, *["verified"] * verifying]
            for item, signature in zip(batch, signatures, strict=True):
                signature.write(_sign(args, item, how, verify))
                details = ", ".join([operation.attempts(how.device), *notes])
                scheme = operation.scheme(args, how.algorithm)
                lines.append(
                    f"signed: {scheme}, {how.device.cycles:,} cycles "
                    f"({details}); signature in {files.output_label(item.signature)}"
                )

    operation.warn_if_withdrawn([args.alg])
    # Only now do the files exist.
    print(*lines, sep="\n", file=outputs.report)
    return True


def _select(args: Namespace) -> tuple[list[messages.Item], list[str]]:
    """Return the messages to sign, and a line for each old signature that `*` also names."""
    batch = messages.items(args, "--out", args.out)
    old = messages.named_signatures(batch) if args.out is None else set()
    return [item for item in batch if item not in old], [
        f"skipped: {files.quote(item.message)} is another file's signature"
        for item in batch
        if item in old and item.message
    ]


class _Signing(NamedTuple):
    device: Device
    algorithm: Algorithm
    key: Signer | bytes  # in the device, or sent with each message
    notes: list[str]


@contextmanager
def _with_key(
    args: Namespace, count: int, trace: Path | None, lines: list[str]
) -> Iterator[_Signing]:
    key = operation.read_key(keys.PrivateKey, args.key, args.alg)
    args.prehash = key.choose_prehash(args.prehash)
    operation.check_message(key.algorithm, args.context, args.prehash, args.mu)
    messages.check_digest(args)
    build = operation.build_for(args, count, key.algorithm)
    _check_key(args, build, key)
    expansion = ["key expanded from its seed"] if key.expanded is None else []
    with operation.open_build(args, build, trace) as device:
        if count > 1 and device.preset.loads_keys and isinstance(key.algorithm, MlDsa):
            loaded = device.load_private_key(key.algorithm, key.raw)
            lines.append(operation.describe_load(loaded, device.preset, *expansion))
            yield _Signing(device, key.algorithm, loaded, [])
        else:
            yield _Signing(device, key.algorithm, key.raw, expansion)


@contextmanager
def _with_kept_key(args: Namespace) -> Iterator[_Signing]:
    messages.check_digest(args)
    with operation.open_port(args) as device:
        key = operation.kept_key(device)
        if args.alg not in (None, key.algorithm):
            raise InputError(f"the device keeps {key.algorithm.with_article} key, not {args.alg}")
        yield _Signing(device, key.algorithm, key, ["kept key"])


def _public_key(args: Namespace, how: _Signing) -> bytes | bool:
    """True has the engine derive it."""
    if args.pub is not None:
        key = operation.read_key(keys.PublicKey, args.pub, how.algorithm)
        # Otherwise a signature would be called verified that 'signet verify' then refuses.
        if args.mu is None and key.choose_prehash(args.prehash) != args.prehash:
            raise InputError(f"--pub is for {key.scheme}: sign with --prehash {key.prehash}")
        return key.raw
    if not isinstance(how.algorithm, MlDsa):
        raise InputError(f"--verify needs --pub for {how.algorithm}: it cannot be derived")
    return True


def _sign(args: Namespace, item: messages.Item, how: _Signing, verify: bool | bytes) -> bytes:
    rnd = bytes(RND_BYTES) if args.deterministic else None
    device, algorithm, key, _ = how
    if args.mu is not None:
        sign_mu = (
            key.sign_mu if isinstance(key, Signer) else partial(device.sign_mu, algorithm, key)
        )
        return sign_mu(args.mu, rnd, verify=verify)
    sign = key.sign if isinstance(key, Signer) else partial(device.sign, algorithm, key)
    with messages.contents(args, item, "signing") as message:
        return sign(message, args.context or b"", rnd, args.prehash, verify=verify)


def _check_key(args: Namespace, build: Preset, key: keys.PrivateKey) -> None:
    if key.can_be_inconsistent:
        # A device of its own keeps the check out of the trace.
        with operation.open_build(args, build) as device, operation.blaming(args.key):
            key.check(device)
