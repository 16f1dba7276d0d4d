"""Measure the engine's cycles, beside its limits and the published designs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from signet.cli import operation, options, report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--vectors",
        type=Path,
        metavar="PATH",
        help="sign the messages of mldsa-benchmark.jsonl.gz: that file, or its folder "
        "(default: messages picked for the expected mean of attempts)",
    )
    options.add_json(parser)
    options.add_device(parser)


def run(args: Namespace) -> bool:
    from signet import bench  # Slow to import.

    with operation.open_device(args) as device:
        return report.show(bench.run(device, args.vectors), as_json=args.json)
