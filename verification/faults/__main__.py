"""Flips single register bits while the engine verifies signatures that are not valid."""

import argparse
import os
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from signet.spec import algorithms, presets
from verification.command import exit_with
from verification.faults import aims, attacks, bench
from verification.faults.campaign import OUTCOMES, Campaign, Tally


class Target(NamedTuple):
    preset: str
    alg: str
    flips: int  # for each aim that draws them
    exhaustive: bool = False


# The boot verifiers get every aim. The others differ from them in width, queues and Keccak cores.
TARGETS = (
    Target("verify-tiny", "ML-DSA-44", 10_000, exhaustive=True),
    Target("verify-nano", "ML-DSA-44", 10_000, exhaustive=True),
    Target("falcon-tiny", "Falcon-512", 10_000, exhaustive=True),
    Target("compact", "ML-DSA-65", 2_000),
    Target("masked", "ML-DSA-44", 2_000),
    Target("nano", "ML-DSA-44", 2_000),
    Target("verify-fast", "ML-DSA-87", 2_000),
    Target("falcon-fast", "Falcon-1024", 2_000),
)


def against(target: Target, library: Path, number: int, seed: int) -> dict[str, Tally]:
    alg = algorithms.lookup(target.alg)
    makers = attacks.on(alg)
    name, attack = makers[number].__name__, makers[number](alg)
    campaign, share = Campaign(library, attack), target.flips // len(makers)
    tallies = {aim.__name__: campaign.run(aim, share, f"{seed} {name}") for aim in aims.DRAWN}
    listed = [aims.verdict]
    if target.exhaustive:
        listed += [aims.refusal, aims.decoders] if attack.fails_early else [aims.settings]
    tallies |= {aim.__name__: campaign.run(aim, None, "") for aim in listed}
    for tally in tallies.values():
        tally.accepted = [f"{name}: {flip}" for flip in tally.accepted]
    return tallies


def main() -> None:
    names = [target.preset for target in TARGETS]
    parser = argparse.ArgumentParser("python -m verification.faults", description=__doc__)
    parser.add_argument("--preset", choices=names, help="only this one")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--unguarded", action="store_true", help="ignore faults, to compare")
    arguments = parser.parse_args()

    accepted = 0
    for target in TARGETS:
        if arguments.preset not in (None, target.preset):
            continue
        library = bench.library(presets.lookup(target.preset), guarded=not arguments.unguarded)
        numbers = range(len(attacks.on(algorithms.lookup(target.alg))))
        totals: dict[str, Tally] = defaultdict(Tally)
        with ProcessPoolExecutor(arguments.jobs) as pool:
            for job in [pool.submit(against, target, library, n, arguments.seed) for n in numbers]:
                for aim, tally in job.result().items():
                    totals[aim].outcomes += tally.outcomes
                    totals[aim].accepted += tally.accepted
        rows = [
            [aim, tally.outcomes.total(), *(tally.outcomes[each] for each in OUTCOMES)]
            for aim, tally in totals.items()
        ]
        print(f"\n{target.preset}, {target.alg}")
        print(tabulate(rows, ["Aim", "Flips", *OUTCOMES], intfmt=","), flush=True)
        for tally in totals.values():
            accepted += len(tally.accepted)
            print(*(f"Valid after {flip}\n" for flip in tally.accepted[:10]), sep="", end="")
    sys.exit(f'{accepted} flips gave "valid".' if accepted else None)


if __name__ == "__main__":
    exit_with(main)
