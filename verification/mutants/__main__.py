"""Takes each check out of the RTL in turn. Fails if the test that is named for it still passes."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from verification.command import exit_with
from verification.mutants import table, trial


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verification.mutants", description=__doc__)
    parser.add_argument("words", nargs="*", help="only the checks whose names hold one of these")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: every core")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")

    every = table.read()
    rtl = table.switched(mutant for group in every for mutant in group.mutants)
    words = arguments.words or [""]
    groups = [
        group._replace(mutants=chosen)
        for group in every
        if (chosen := [each for each in group.mutants if any(w in each.check for w in words)])
    ]
    if not groups:
        parser.error("no check has such a name: see verification/mutants/mutants.toml")

    caught = survived = 0
    with ProcessPoolExecutor(arguments.jobs) as pool:
        results = pool.map(partial(trial.failures, rtl=rtl), groups)
        for group, failures in zip(groups, results, strict=True):
            for mutant, failure in zip(group.mutants, failures, strict=True):
                verdict = failure or f"SURVIVES {group.test}"
                print(f"{mutant.check}\n    {verdict:.200}", flush=True)
                caught += failure is not None
                survived += failure is None
    print(f"{caught} mutants were caught, and {survived} survived")
    return int(survived > 0)


if __name__ == "__main__":
    exit_with(main)
