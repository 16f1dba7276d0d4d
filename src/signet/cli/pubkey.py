"""Check a private key, and write its public key."""

from argparse import ArgumentParser, Namespace

from signet import files
from signet.cli import operation, options
from signet.pki import keys
from signet.spec import algorithms


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--key", required=True, metavar="FILE", help="the private key")
    options.add_key_algorithm(parser)
    parser.add_argument(
        "--pub",
        default=files.STANDARD_STREAM,
        metavar="FILE",
        help="the public key to write (default: standard output)",
    )
    options.add_format(parser)
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    if args.alg is not None:
        algorithms.with_key_check(args.alg)
    with files.Outputs({"--key": args.key}, force=args.force) as outputs:
        encoding = keys.choose_format(args.alg, args.format)
        pub_file = outputs.add("--pub", args.pub, binary=encoding != "pem")
        trace = operation.add_trace(args, outputs)
        key = operation.read_key(keys.PrivateKey, args.key, args.alg)
        with operation.open_device(args, trace) as device, operation.blaming(args.key):
            pub_file.write(key.check(device).encode(encoding))
            cycles = device.cycles

    written = f"public key in {files.output_label(args.pub)}"
    print(f"derived: {key.algorithm}, {cycles:,} cycles; {written}", file=outputs.report)
    return True
