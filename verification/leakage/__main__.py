"""Looks for first-order leakage in the preset `masked`, and for planted mistakes."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path
from textwrap import indent

from verification.command import exit_with
from verification.leakage import checks, plot
from verification.leakage.ttest import TRACES, WINDOWS, Verdict

CHECKS = ("probing", "rtl", "netlist", "t-test")
LEAST_TRACES = 100


def main() -> int:
    parser = argparse.ArgumentParser("python -m verification.leakage", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=CHECKS, default=CHECKS, help="only these checks")
    add("--window", nargs="+", choices=WINDOWS, default=list(WINDOWS), help="only these windows")
    add("--traces", type=int, default=TRACES, help=f"for each window (default: {TRACES:,})")
    add("--keep", type=Path, metavar="DIR", help="keep the t-test's sums, and go on from them")
    add("--plot", type=Path, metavar="SVG", help="draw the t-test")
    add("--seed", type=int, default=1)
    add("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if arguments.traces < LEAST_TRACES:
        parser.error(f"--traces must be at least {LEAST_TRACES}")

    verdicts: dict[str, tuple[Verdict, Verdict]] = {}
    failures = 0
    with ProcessPoolExecutor(arguments.jobs) as pool:
        every = (
            checks.probing(),
            checks.structure_of_the_rtl(),
            checks.structure_of_the_netlist(),
            checks.t_test(
                pool, arguments.window, arguments.traces, arguments.seed, verdicts, arguments.keep
            ),
        )
        chosen = (rows for name, rows in zip(CHECKS, every, strict=True) if name in arguments.only)
        for row in chain.from_iterable(chosen):
            print("ok  " if row.ok else "FAIL", row.name)
            print(indent(row.result, " " * 7), flush=True)
            failures += not row.ok
    if arguments.plot and verdicts:
        plot.draw(verdicts, arguments.plot)
    return int(failures > 0)


if __name__ == "__main__":
    exit_with(main)
