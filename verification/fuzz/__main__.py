"""Gives bad input to everything that parses, and fails on a hang, a crash or a wrong answer."""

import argparse
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

from signet.spec import presets
from verification.command import exit_with
from verification.fuzz import (
    campaign,
    engine,
    falcon,
    framing,
    images,
    mldsa,
    qtesla,
    readers,
    registers,
    serial,
)
from verification.support.builds import CACHED


class Job(NamedTuple):
    target: str
    on: str
    cases: int
    open: Callable[[], AbstractContextManager[campaign.Case]]


def _on_engines(
    target: str, case: engine.EngineCase, cases: int, *builds: presets.Preset
) -> list[Job]:
    return [Job(target, each.name, cases, partial(engine.target, case, each)) for each in builds]


# Each decoder is run at each of its widths.
JOBS = [
    *_on_engines("ml-dsa", mldsa.case, 300, CACHED, presets.VERIFY_FAST, presets.FULL),
    *_on_engines("falcon", falcon.case, 300, *presets.FALCON_PRESETS, presets.FULL),
    *_on_engines("qtesla", qtesla.case, 150, presets.FULL),
    *_on_engines("framing", framing.case, 300, CACHED, presets.FALCON_FAST, presets.FULL),
    Job("registers", "signet_axi", 800, registers.target),
    Job("firmware", "this host", 800, serial.target),
    Job("keys", "Python", 10_000, readers.key_target),
    Job("certificates", "Python", 2500, readers.certificate_target),
    Job("images", "this host", 20_000, images.target),
]


def _run(job: Job, scale: float, seed: int) -> tuple[bool, str]:
    count, name = round(job.cases * scale), f"{job.target} on {job.on}"
    try:
        with job.open() as case:
            outcomes = campaign.run(case, count, seed)
    except campaign.Finding as finding:
        return False, f"FAILED  {name}: {finding}"
    tally = ", ".join(f"{number:,} {outcome}" for outcome, number in outcomes.most_common())
    return True, f"ok      {name}, {count:,} cases: {tally}"


def main() -> int:
    targets = list(dict.fromkeys(job.target for job in JOBS))
    parser = argparse.ArgumentParser(prog="python -m verification.fuzz", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=targets, default=targets, help="the targets")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of cases")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    args = parser.parse_args()

    chosen, failures = [job for job in JOBS if job.target in args.only], 0
    with ProcessPoolExecutor(args.jobs) as pool:
        for passed, line in pool.map(partial(_run, scale=args.scale, seed=args.seed), chosen):
            print(line, flush=True)
            failures += not passed
    print(f"{failures} of {len(chosen)} failed, in {sum(os.times()[:4]) / 60:.1f} CPU-minutes")
    return 1 if failures else 0


if __name__ == "__main__":
    exit_with(main)
