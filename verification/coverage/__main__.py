"""Prints Verilator's line coverage of rtl/. Fails if a point that could be reached is not."""

import argparse
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from verification.command import exit_with
from verification.coverage import measure, report
from verification.coverage.runs import RUNS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verification.coverage", description=__doc__)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: every core")
    parser.add_argument("--list", action="store_true", help="also list what cannot be reached")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")

    counts: Counter[measure.Point] = Counter()
    with ProcessPoolExecutor(arguments.jobs, max_tasks_per_child=1) as pool:
        for name, found in zip(RUNS, pool.map(measure.measure, RUNS.values()), strict=True):
            print(f"{name}: {len(+found):,} of {len(found):,} points", flush=True)
            counts.update(found)

    entries = list(report.entries(counts, measure.rtl()))
    for point, verdict, text in entries:
        if verdict == report.GAP or (arguments.list and verdict != report.REACHED):
            print(f"rtl/{point.file}:{point.line}: {point.kind}, {verdict}: {text}")
    totals = Counter({report.GAP: 0})
    totals.update(entry.verdict for entry in entries)
    print(f"Of {len(entries):,} points:")
    for verdict, count in totals.most_common():
        print(f"{count:7,} {count / len(entries):6.1%}  {verdict}")
    return int(totals[report.GAP] > 0)


if __name__ == "__main__":
    exit_with(main)
