"""Runs the accumulated digests on compact, and random operations on every preset."""

import argparse
import os
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

from signet.flow import sources
from signet.spec.algorithms import ML_DSA
from verification.command import exit_with
from verification.volume import digests, operations, tuned

_CASES_PER_BATCH = 50


def check_digests(pool: Executor, folder: Path, iterations: int, algs: list[str] | None) -> bool:
    published = digests.published(folder, iterations)
    library = tuned.library(digests.PRESET, digests.train)
    agree = True
    for alg in algs or published:
        digest = digests.digest(library, alg, iterations, pool.map)
        verdict = "as published" if digest == published[alg] else "MISMATCH"
        print(f"{alg}, {iterations:,} iterations: {digest.hex()}, {verdict}", flush=True)
        agree &= digest == published[alg]
    return agree


def check_operations(pool: Executor, count: int, seed: int) -> bool:
    cases = range(-(-count // operations.OPERATIONS_PER_CASE))
    batches = [cases[start : start + _CASES_PER_BATCH] for start in cases[::_CASES_PER_BATCH]]
    counts: Counter[tuple[str, str, str]] = Counter()
    mismatches = 0
    for tally in pool.map(partial(operations.run, seed), batches):
        counts += tally.counts
        mismatches += len(tally.mismatches)
        for mismatch in tally.mismatches:
            print(f"MISMATCH in {mismatch}", flush=True)

    print(f"{counts.total():,} operations on {len(cases):,} keys: {mismatches} mismatches")
    for column in range(3):
        sums = Counter(key[column] for key in counts.elements())
        print("  " + "; ".join(f"{name} {n:,}" for name, n in sums.most_common()), flush=True)
    return mismatches == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verification.volume", description=__doc__)
    add = parser.add_argument
    add("--only", choices=["digests", "operations"])
    add("--alg", action="append", choices=[*map(str, ML_DSA)], help="only this digest")
    add("--iterations", type=int, default=10_000, help="of a digest: 100, or 10,000 (default)")
    add("--operations", type=int, default=20_000, help="default: 20,000")
    add("--seed", type=int, default=1, help="of the operations")
    add("--vectors", type=Path, default=sources.ROOT.parent / "shared" / "vectors", metavar="DIR")
    add("--jobs", type=int, default=os.cpu_count(), help="default: every core")
    given = parser.parse_args()
    if min(given.jobs, given.operations) < 1:
        parser.error("--jobs and --operations must be at least 1")

    passed = True
    with ProcessPoolExecutor(given.jobs) as pool:
        if given.only != "operations":
            passed &= check_digests(pool, given.vectors, given.iterations, given.alg)
        if given.only != "digests":
            passed &= check_operations(pool, given.operations, given.seed)
    return int(not passed)


if __name__ == "__main__":
    exit_with(main)
