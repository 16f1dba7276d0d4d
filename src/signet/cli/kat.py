"""Run files of known answers on the engine."""

from argparse import ArgumentParser, Namespace

from signet.cli import operation, options, report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="ACVP's JSON, .rsp or JSON Lines; gzipped or not"
    )
    parser.add_argument(
        "--max-iterations",
        type=int,
        metavar="N",
        help="skip accumulated digests over more than N keys (default: 100)",
    )
    options.add_json(parser)
    options.add_device(parser)


def run(args: Namespace) -> bool:
    from signet.measure.known_answers import kat

    limit = kat.DEFAULT_MAX_ITERATIONS if args.max_iterations is None else args.max_iterations
    suite = kat.Suite(args.files, limit)
    with operation.open_device(args, algorithms=suite.algorithms) as device:
        outcome = suite.run(device)
    operation.warn_if_withdrawn(suite.algorithms)
    return report.show(outcome, as_json=args.json)
