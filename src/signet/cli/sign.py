"""Sign a file."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from signet import files, keys
from signet.algorithms import RND_BYTES
from signet.cli import operation, options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--key", required=True, metavar="FILE", help="the private key")
    parser.add_argument("--out", required=True, metavar="FILE", help="the signature to write")
    options.add_message(parser)
    parser.add_argument(
        "--deterministic",
        action="store_true",
        help="give the same signature every time (default: hedged with fresh random bytes)",
    )
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    operation.check_message_options(args)
    rnd = bytes(RND_BYTES) if args.deterministic else None
    with (
        files.Outputs({"--key": args.key, "--in": args.message}, force=args.force) as outputs,
        nullcontext() if args.message is None else files.open_input(args.message) as stream,
    ):
        signature_file = outputs.add("--out", args.out, binary=True)
        trace = operation.add_trace(args, outputs)
        key = _checked_key(args)
        with operation.open_device(args, trace) as device:
            if stream is None:
                signature = device.sign_mu(key.algorithm, key.raw, args.mu, rnd)
            else:
                with operation.with_progress(stream, "signing") as message:
                    signature = device.sign(
                        key.algorithm, key.raw, message, args.context or b"", rnd, args.prehash
                    )
            cycles, details = device.cycles, operation.attempts(device)
        signature_file.write(signature)

    if key.expanded is None:
        details += ", key expanded from its seed"
    print(
        f"signed: {operation.scheme(args, key)}, {cycles:,} cycles ({details}); "
        f"signature in {files.output_label(args.out)}",
        file=outputs.report,
    )
    return True


def _checked_key(args: Namespace) -> keys.PrivateKey:
    key = operation.read_key(keys.PrivateKey, args.key)
    if key.can_be_inconsistent:
        # A device of its own keeps the check out of the trace.
        with operation.open_device(args) as device, operation.blaming(args.key):
            key.check(device)
    return key
