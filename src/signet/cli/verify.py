"""Verify files' signatures."""

from argparse import ArgumentParser, Namespace
from functools import partial

from signet import files, keys
from signet.algorithms import Algorithm, Falcon, MlDsa
from signet.cli import messages, operation, options
from signet.device import Device
from signet.loaded import Verifier
from signet.ports import SignatureFormat


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pub", required=True, metavar="FILE", help="the public key, or a certificate"
    )
    options.add_key_algorithm(parser)
    parser.add_argument(
        "--sig", metavar="FILE", help="the signature (default: FILE.sig for each FILE)"
    )
    parser.add_argument(
        "--sig-format",
        type=str.lower,
        choices=[each.name.lower() for each in SignatureFormat],
        help="accept a Falcon signature only in this format (default: any)",
    )
    options.add_message(parser)
    options.add_twice(parser)
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    batch = messages.items(args, "--sig", args.sig)
    inputs: dict[str, str | None] = {"--pub": args.pub}
    inputs |= {item.signature_role: item.signature for item in batch}
    inputs |= {item.message_role: item.message for item in batch}
    lines, verdicts = [], []
    messages.check_readable(batch)
    with files.Outputs(inputs, force=args.force) as outputs:
        trace = operation.add_trace(args, outputs)
        key = operation.read_key(keys.PublicKey, args.pub, args.alg)
        args.prehash = operation.check_options(
            key, args.context, args.prehash, args.mu, args.sig_format
        )
        sharing = 1 if args.twice else len(batch)  # A zeroize would unload the key.
        build = operation.build_for(args, sharing, key.algorithm)
        size = key.algorithm.longest_signature_bytes
        signatures = [files.read_limited(item.signature, size) for item in batch]
        with operation.open_build(args, build, trace) as device:
            verifier = None
            if sharing > 1 and device.preset.loads_keys and isinstance(key.algorithm, MlDsa):
                verifier = device.load_public_key(key.algorithm, key.raw)
                lines.append(operation.describe_load(verifier, device.preset))
            for item, signature in zip(batch, signatures, strict=True):
                verdicts.append(_verify(args, item, signature, device, key, verifier))
                details = _wrong_length(key.algorithm, signature)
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


def _verify(
    args: Namespace,
    item: messages.Item,
    signature: bytes,
    device: Device,
    key: keys.PublicKey,
    verifier: Verifier | None,
) -> bool:
    if item.message is None:
        return device.verify_mu(key.algorithm, key.raw, args.mu, signature, twice=args.twice)
    with_key = partial(
        device.verify, key.algorithm, key.raw, format=args.sig_format, twice=args.twice
    )
    verify = with_key if verifier is None else verifier.verify
    with messages.reading(item.message, "verifying") as message:
        return verify(message, signature, args.context or b"", args.prehash)


def _wrong_length(algorithm: Algorithm, signature: bytes) -> str | None:
    longest, fixed = algorithm.longest_signature_bytes, not isinstance(algorithm, Falcon)
    if len(signature) == longest or (len(signature) < longest and not fixed):
        return None
    expected = f"{longest:,}" if fixed else f"at most {longest:,}"
    found = "longer" if len(signature) > longest else f"{len(signature):,}"
    return f"{algorithm.with_article} signature is {expected} bytes, and this one is {found}"
