"""Generate a key pair."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from signet import files
from signet.cli import operation, options
from signet.pki import keys
from signet.spec import algorithms
from signet.spec.algorithms import ML_DSA_FAMILY, QTESLA, SEED_BYTES
from signet.spec.errors import InputError


def configure(parser: ArgumentParser) -> None:
    options.add_algorithm(parser, ML_DSA_FAMILY + QTESLA)
    parser.add_argument("--key", required=True, metavar="FILE", help="the private key to write")
    parser.add_argument("--pub", metavar="FILE", help="the public key to write")
    parser.add_argument(
        "--seed",
        type=options.hex_of_length(SEED_BYTES),
        metavar="HEX",
        help=f"derive the key from these {SEED_BYTES} bytes (default: fresh random bytes)",
    )
    parser.add_argument(
        "--key-form",
        type=str.lower,
        choices=get_args(keys.Form),
        help="what the private key's file holds (default: seed, or expanded in a raw file)",
    )
    options.add_format(parser)
    options.add_pairwise_test(parser)
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    algorithms.with_private_keys(args.alg)
    encoding = keys.choose_format(args.alg, args.format)
    form, binary = keys.choose_form(args.alg, encoding, args.key_form), encoding != "pem"
    if args.alg in QTESLA and args.pub is None:
        raise InputError(f"{args.alg} needs --pub: its public key cannot be derived later")
    with files.Outputs({}, force=args.force) as outputs:
        key_file = outputs.add("--key", args.key, secret=True, binary=binary)
        pub_file = None if args.pub is None else outputs.add("--pub", args.pub, binary=binary)
        trace = operation.add_trace(args, outputs)
        with operation.open_device(args, trace, [args.alg]) as device:
            public, private = keys.generate(
                device, args.alg, args.seed, pairwise_test=args.pairwise_test
            )
            cycles = device.cycles
        key_file.write(private.encode(form, encoding))
        if pub_file is not None:
            pub_file.write(public.encode(encoding))

    operation.warn_if_withdrawn([args.alg])
    written = f"private key in {files.output_label(args.key)}"
    if args.pub is not None:
        written += f", public key in {files.output_label(args.pub)}"
    tested = " (pairwise test passed)" if args.pairwise_test else ""
    print(f"generated: {args.alg}, {cycles:,} cycles{tested}; {written}", file=outputs.report)
    return True
