"""Measure the engine's cycles beside its limits and the published designs, or draw them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from signet import files
from signet.cli import operation, options, report
from signet.spec.algorithms import ALGORITHMS
from signet.spec.errors import InputError

_OPERATIONS = ("keygen", "sign", "verify", "sign-loaded", "verify-loaded")


def configure(parser: ArgumentParser) -> None:
    add_vectors(parser)
    options.add_json(parser)
    options.add_device(parser)
    parser.add_argument(
        "--timeline",
        metavar="FILE",
        help="instead, draw each unit's activity over one operation, as .svg, .png or .pdf",
    )
    parser.add_argument(
        "--operation",
        type=str.lower,
        choices=_OPERATIONS,
        help="what the timeline shows (default: sign, if the build can)",
    )
    options.add_algorithm(parser, ALGORITHMS, default=None)
    options.add_force(parser)


def add_vectors(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--vectors",
        type=Path,
        metavar="PATH",
        help="use the messages of mldsa-benchmark.jsonl.gz: that file, or its folder "
        "(default: messages picked for the expected mean of attempts). qTESLA's known answers "
        "are looked for there, and in the folder specs beside it.",
    )


def run(args: Namespace) -> bool:
    from signet.device import SocDevice
    from signet.measure import bench
    from signet.measure.soc import bench as soc_bench

    if args.timeline is not None:
        return _draw(args)
    if args.force or any(each.dest in ("alg", "operation") for each in vars(args).get("given", ())):
        raise InputError("--operation, --alg and --force need --timeline")
    with operation.open_device(args) as device:
        if isinstance(device, SocDevice):
            return report.show(soc_bench.run(device, args.vectors), as_json=args.json)
        return report.show(bench.run(device, args.vectors), as_json=args.json)


def _draw(args: Namespace) -> bool:
    from signet.measure.bench import timeline

    if args.json or args.vectors is not None:
        raise InputError("--timeline draws one operation: leave out --json and --vectors")
    if args.device != "sim":
        raise InputError("--timeline needs --device sim, which sees every cycle")
    image_format = timeline.format_of(args.timeline)
    with files.Outputs({}, force=args.force) as outputs:
        image = outputs.add_file("--timeline", args.timeline)
        recorded = timeline.record(*options.build_and_algorithm(args), args.operation)
        image.write(recorded.draw(image_format))
    operation.warn_if_withdrawn([args.alg])
    print(f"{recorded.title}; timeline in {files.quote(args.timeline)}")
    return True
