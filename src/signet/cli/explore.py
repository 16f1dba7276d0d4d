"""Find the build that fits a budget of time and area, among measured ones."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from signet import files
from signet.cli import options
from signet.measure.explore import numbers
from signet.spec.errors import InputError

_LIMITS = {
    "us": "microseconds",
    "cycles": "cycles",
    "lut": "LUTs",
    "ff": "flip-flops",
    "dsp": "DSP blocks",
    "bram": "block RAMs",
}
# The options that a TOML file may give as well.
_SETTINGS = (
    *("alg", "level", "operation", "part", "mhz", "minimize", "masked", "preset", "sweep"),
    *(f"max_{figure}" for figure in _LIMITS),
)
_OUTPUTS = ("results.csv", "results.json", "index.html", "pareto.svg")


def configure(parser: ArgumentParser) -> None:
    need = parser.add_argument_group("what you need").add_argument
    need("--config", metavar="FILE", help="a TOML file with these options and the sweep's")
    need("--alg", metavar="NAME", help="an algorithm, or NTT-256 (default: ML-DSA-65)")
    need("--level", type=int, metavar="N", help="or any sound algorithm of this category or more")
    need(
        "--operation",
        action="extend",
        type=lambda text: text.split(","),
        metavar="NAME",
        help="keygen, sign, verify (the default), sign-loaded or verify-loaded; for NTT-256, "
        "forward, inverse or pointwise. Repeat it for several.",
    )
    for figure, unit in _LIMITS.items():
        need(f"--max-{figure}", type=_number(figure), metavar="N", help=f"at most so many {unit}")
    need(
        "--part",
        metavar="NAME",
        help="xc7: each build's estimated clock on an Artix-7 (the default); "
        "ecp5: its routed clock, and builds without one are left out",
    )
    need(
        "--mhz",
        type=_number("mhz"),
        metavar="N",
        help="your clock (default: each build's, on the part)",
    )
    need(
        "--masked",
        action="store_const",
        const=True,
        help="only builds that are masked against power analysis",
    )
    need("--minimize", metavar="GOAL", help="area, time or area-time (default: by the limits)")

    builds = parser.add_argument_group("the builds").add_argument
    builds(
        "--sweep",
        action="append",
        type=_values,
        metavar="NAME=V,V",
        help="add builds with these values of a parameter, or of the NTT core's Butterflies. "
        "Repeat it for every combination.",
    )
    builds("--preset", metavar="NAME", help="what the sweep changes (default: compact)")
    builds("--only", action="store_true", help="leave out the standard sweep")
    builds("--results", metavar="FILE", help="add the builds of an earlier results.json")
    builds("--measure", action="store_true", help="use no shipped or given figures")
    builds("--vectors", type=Path, metavar="DIR", help="measure with the public vectors too")
    builds("--jobs", type=int, metavar="N", help="builds at once (default: one for each core)")
    builds("--scheduler", metavar="ADDRESS", help="measure on this Dask cluster")

    parser.add_argument("--out", metavar="DIR", help="write " + ", ".join(_OUTPUTS))
    options.add_force(parser)
    options.add_json(parser)


def run(args: Namespace) -> bool:
    from signet.measure.explore import results, settings, space, sweep
    from signet.measure.explore.report import Report

    if args.jobs is not None and (args.jobs < 1 or args.scheduler):
        raise InputError("--jobs must be at least 1, and is not for a --scheduler")
    chosen = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    if args.sweep:
        chosen["sweep"] = defaultdict(list)
        for name, values in args.sweep:
            chosen["sweep"][name] += values
    query, own = settings.load(args.config, chosen)
    given = [] if args.results is None else results.read(args.results)
    builds = [*(() if args.only else space.STANDARD), *(each.build for each in given), *own]
    if not builds:
        raise InputError("--only needs --sweep, --preset or --results")
    known = [] if args.measure else [*results.read(str(results.SHIPPED)), *given]

    with files.Outputs({"--config": args.config}, force=args.force) as outputs:
        staged = []
        if args.out is not None:
            outputs.add_folder(args.out)
            staged = [outputs.add_file(name, str(Path(args.out, name))) for name in _OUTPUTS]
        workers = sweep.Workers(args.scheduler, args.jobs)
        report = Report(query, sweep.run(builds, known, args.vectors, workers))
        if staged:
            from signet.measure.explore import page, picture

            contents = report.csv(), report.json(), page.write(report), picture.draw(report)
            for file, content in zip(staged, contents, strict=True):
                file.write(content)
    print(report.json().decode().strip() if args.json else report.text())
    return report.ok


def _number(figure: str) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            return numbers.parse(figure, text)
        except InputError as error:
            raise ArgumentTypeError(str(error)) from None

    return convert


def _values(text: str) -> tuple[str, list[int]]:
    name, _, listed = text.partition("=")
    if re.search(r"\d,0\d\d\b", listed):
        raise ArgumentTypeError(f"commas separate the values in {text!r}: write 1,000 as 1000")
    try:
        return name.strip(), [int(value) for value in listed.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"must be like Lanes=2,4, not {text!r}") from None
