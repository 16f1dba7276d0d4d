"""Sign files."""

from argparse import ArgumentParser, Namespace
from functools import partial

from signet import files, keys
from signet.algorithms import RND_BYTES
from signet.cli import messages, operation, options
from signet.device import Device
from signet.loaded import Signer
from signet.presets import Preset


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--key", required=True, metavar="FILE", help="the private key")
    options.add_key_algorithm(parser)
    parser.add_argument(
        "--out", metavar="FILE", help="the signature to write (default: FILE.sig for each FILE)"
    )
    options.add_message(parser)
    parser.add_argument(
        "--deterministic",
        action="store_true",
        help="give the same signature every time (default: ML-DSA is hedged with random bytes)",
    )
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    batch = messages.items(args, "--out", args.out)
    build = operation.build_for(args, len(batch))
    inputs = {"--key": args.key} | {item.message_role: item.message for item in batch}
    lines = []
    with files.Outputs(inputs, force=args.force) as outputs:
        messages.check_readable(batch)
        signatures = [outputs.add(i.signature_role, i.signature, binary=True) for i in batch]
        trace = operation.add_trace(args, outputs)
        key = _checked_key(args, build)
        expansion = ["key expanded from its seed"] if key.expanded is None else []
        with Device.open(args.device, build, trace) as device:
            signer = None
            if len(batch) > 1 and build.loads_keys:
                signer = device.load_private_key(key.algorithm, key.raw)
                lines.append(operation.describe_load(signer, build, *expansion))
                expansion = []
            for item, signature in zip(batch, signatures, strict=True):
                signature.write(_sign(args, item, device, key, signer))
                details = ", ".join([operation.attempts(device), *expansion])
                lines.append(
                    f"signed: {operation.scheme(args, key)}, {device.cycles:,} cycles ({details}); "
                    f"signature in {files.output_label(item.signature)}"
                )

    # Only now do the files exist.
    print(*lines, sep="\n", file=outputs.report)
    return True


def _sign(
    args: Namespace,
    item: messages.Item,
    device: Device,
    key: keys.PrivateKey,
    signer: Signer | None,
) -> bytes:
    rnd = bytes(RND_BYTES) if args.deterministic else None
    if item.message is None:
        return device.sign_mu(key.algorithm, key.raw, args.mu, rnd)
    sign = partial(device.sign, key.algorithm, key.raw) if signer is None else signer.sign
    with messages.reading(item.message, "signing") as message:
        return sign(message, args.context or b"", rnd, args.prehash)


def _checked_key(args: Namespace, build: Preset) -> keys.PrivateKey:
    key = operation.read_key(keys.PrivateKey, args.key, args.alg)
    if key.can_be_inconsistent:
        # A device of its own keeps the check out of the trace.
        with Device.open(args.device, build) as device, operation.blaming(args.key):
            key.check(device)
    return key
