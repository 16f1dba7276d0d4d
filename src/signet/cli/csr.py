"""Make a certificate request, which proves to a CA that the signer holds its key."""

from argparse import ArgumentParser, Namespace

from signet import files
from signet.cli import operation, options, signer
from signet.pki import containers


def configure(parser: ArgumentParser) -> None:
    signer.add_key(parser)
    options.add_key_algorithm(parser)
    parser.add_argument(
        "--subject", required=True, metavar="NAME", help='such as "CN=Sensor 7,O=Example"'
    )
    parser.add_argument("--out", required=True, metavar="FILE", help="the request to write")
    parser.add_argument(
        "--format", type=str.lower, choices=("pem", "der"), default="pem", help="default: pem"
    )
    signer.add_deterministic(parser)
    options.add_operation(parser)


def run(args: Namespace) -> bool:
    from signet.pki import requests

    subject, as_pem = requests.subject(args.subject), args.format == "pem"
    with files.Outputs({"--key": args.key}, force=args.force) as outputs:
        output = outputs.add("--out", args.out, binary=not as_pem)
        with signer.opened(args, operation.add_trace(args, outputs)) as own:
            request = containers.Item(containers.REQUEST, requests.make(subject, own.key, own.sign))
        output.write(containers.pack(request, as_pem=as_pem))
    print(f"signed: {own.work}; request in {files.output_label(args.out)}", file=outputs.report)
    return True
