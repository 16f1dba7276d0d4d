"""Verify files' signatures."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from signet import files
from signet.cli import cms, messages, operation, options, signature_file, trust
from signet.device import Device
from signet.device.loaded import Verifier
from signet.pki import keys
from signet.spec.algorithms import MlDsa
from signet.spec.errors import InputError
from signet.spec.ports import SignatureFormat


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--pub", metavar="FILE", help="the public key, or a certificate")
    options.add_key_algorithm(parser)
    parser.add_argument(
        "--sig",
        metavar="FILE",
        help="the signature: raw, hex or base64 (default: FILE.sig for each FILE)",
    )
    parser.add_argument(
        "--sig-format",
        type=str.lower,
        choices=[each.name.lower() for each in SignatureFormat],
        help="accept a Falcon signature only in this format (default: any)",
    )
    options.add_message(parser)
    options.add_twice(parser)
    parser.add_argument(
        "--cms", action="store_true", help="the signature is CMS, and --ca takes the place of --pub"
    )
    parser.add_argument("--out", metavar="FILE", help="for --cms, write the content if it is valid")
    trust.configure(parser)
    options.add_json(parser)
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    if args.cms:
        return cms.verify(args)
    if stray := [name for name in (*trust.OPTIONS, "out", "json") if getattr(args, name)]:
        raise InputError(f"--{stray[0].replace('_', '-')} needs --cms, or 'signet verify-cert'")
    if args.pub is None:
        raise InputError("the following arguments are required: --pub")
    batch, lines = _select(args)
    inputs: dict[str, str | None] = {"--pub": args.pub}
    inputs |= {item.signature_role: item.signature for item in batch}
    inputs |= {item.message_role: item.message for item in batch}
    verdicts = []
    messages.check_readable(batch)
    with files.Outputs(inputs, force=args.force) as outputs:
        trace = operation.add_trace(args, outputs)
        key = operation.read_key(keys.PublicKey, args.pub, args.alg)
        lines += [f"note: {note}" for note in key.notes]
        args.prehash = operation.check_options(
            key, args.context, args.prehash, args.mu, args.sig_format
        )
        messages.check_digest(args)
        sharing = 1 if args.twice else len(batch)  # A zeroize would unload the key.
        build = operation.build_for(args, sharing, key.algorithm)
        signatures = [signature_file.read(item.signature, key.algorithm) for item in batch]
        with operation.open_build(args, build, trace) as device:
            verifier = None
            if sharing > 1 and device.preset.loads_keys and isinstance(key.algorithm, MlDsa):
                verifier = device.load_public_key(key.algorithm, key.raw)
                lines.append(operation.describe_load(verifier, device.preset))
            for item, signature in zip(batch, signatures, strict=True):
                verdicts.append(_verify(args, item, signature, device, key, verifier))
                details = signature_file.explain(key.algorithm, signature)
                details = (
                    details or f"{operation.scheme(args, key.algorithm)}, {device.cycles:,} cycles"
                )
                if args.twice and verdicts[-1]:
                    details += " (twice)"
                if item.message is not None and len(batch) > 1:
                    details = f"{files.quote(item.message)}: {details}"
                lines.append(f"{'valid' if verdicts[-1] else 'invalid'}: {details}")

    if len(batch) > 1:
        lines.append(f"{verdicts.count(True)} valid, {verdicts.count(False)} invalid")
    operation.warn_if_withdrawn([key.algorithm])
    print(*lines, sep="\n")
    return all(verdicts)


def _select(args: Namespace) -> tuple[list[messages.Item], list[str]]:
    """Return the messages to verify, and a line for a file that is passed over.

    `*` also names the signatures, and perhaps the public key. Those are messages only if they
    have signatures of their own.
    """
    batch = messages.items(args, "--sig", args.sig)
    if args.sig is not None:
        return batch, []
    unsigned = {item for item in batch if not os.path.lexists(item.signature)}
    signatures = unsigned & messages.named_signatures(batch)
    key = {item for item in unsigned if item.message and Path(item.message) == Path(args.pub)}
    rest = [item for item in batch if item not in signatures and item not in key]
    for item in rest:
        name = item.message or ""
        if item in unsigned and name.endswith(messages.SUFFIX) and os.path.lexists(name):
            raise InputError(
                f"{files.quote(name)} has no signature of its own, and "
                f"{files.quote(name.removesuffix(messages.SUFFIX))} is not among the files"
            )
    if key and rest:
        return rest, [f"skipped: {files.quote(args.pub)} is the public key, and has no signature"]
    return rest or batch, []


def _verify(
    args: Namespace,
    item: messages.Item,
    signature: bytes,
    device: Device,
    key: keys.PublicKey,
    verifier: Verifier | None,
) -> bool:
    if args.mu is not None:
        return device.verify_mu(key.algorithm, key.raw, args.mu, signature, twice=args.twice)
    with_key = partial(
        device.verify, key.algorithm, key.raw, format=args.sig_format, twice=args.twice
    )
    verify = with_key if verifier is None else verifier.verify
    with messages.contents(args, item, "verifying") as message:
        return verify(message, signature, args.context or b"", args.prehash)
