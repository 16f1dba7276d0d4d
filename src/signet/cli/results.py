"""Measure and synthesize every preset, and regenerate the tables of the manual's results."""

from argparse import ArgumentParser, Namespace

from signet import files
from signet.cli import bench


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        default="docs/results.md",
        metavar="FILE",
        help="the page whose marked sections are rewritten, or a new one (default: %(default)s)",
    )
    bench.add_vectors(parser)


def run(args: Namespace) -> bool:
    from signet.measure.results import page

    over = page.update(args.out, args.vectors).over_limit()
    print(f"results in {files.quote(args.out)}")
    print(f"OVER THE LIMIT: {', '.join(over)}." if over else "Every preset is within its limits.")
    return not over
