"""Verify a file's signature."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from signet import files, keys
from signet.algorithms import Algorithm
from signet.cli import operation, options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--pub", required=True, metavar="FILE", help="the public key")
    parser.add_argument("--sig", required=True, metavar="FILE", help="the signature")
    options.add_message(parser)
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    operation.check_message_options(args)
    inputs = {"--pub": args.pub, "--sig": args.sig, "--in": args.message}
    with (
        files.Outputs(inputs, force=args.force) as outputs,
        nullcontext() if args.message is None else files.open_input(args.message) as stream,
    ):
        trace = operation.add_trace(args, outputs)
        key = operation.read_key(keys.PublicKey, args.pub)
        signature = files.read_limited(args.sig, key.algorithm.signature_bytes)
        with operation.open_device(args, trace) as device:
            if stream is None:
                valid = device.verify_mu(key.algorithm, key.raw, args.mu, signature)
            else:
                with operation.with_progress(stream, "verifying") as message:
                    valid = device.verify(
                        key.algorithm,
                        key.raw,
                        message,
                        signature,
                        args.context or b"",
                        args.prehash,
                    )
            cycles = device.cycles

    details = _wrong_length(key.algorithm, signature)
    details = details or f"{operation.scheme(args, key)}, {cycles:,} cycles"
    print(f"{'valid' if valid else 'invalid'}: {details}")
    return valid


def _wrong_length(algorithm: Algorithm, signature: bytes) -> str | None:
    expected = algorithm.signature_bytes
    if len(signature) == expected:
        return None
    found = "longer" if len(signature) > expected else f"{len(signature):,}"
    return f"an {algorithm} signature is {expected:,} bytes, and this one is {found}"
