"""Looks for a secret that outlives its command, a zeroize or a reset, or that a port shows."""

import argparse
import os
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from signet.spec import algorithms, presets
from signet.spec.presets import Preset
from verification.bench.base import Bench
from verification.bench.engine import KEEPING, Engine
from verification.bench.peripheral import Peripheral
from verification.bench.report import report
from verification.command import exit_with
from verification.secrets.checks import Checks


class Target(NamedTuple):
    kind: type[Bench]
    build: Preset
    alg: str
    swept: tuple[str, ...] = ()  # the cases that are zeroized in every cycle


TARGETS = (
    Target(Engine, KEEPING, "ML-DSA-44", swept=("keygen",)),
    Target(Engine, KEEPING, "Dilithium5"),
    Target(Engine, presets.TINY, "ML-DSA-65"),
    Target(Engine, presets.MASKED, "ML-DSA-44"),
    Target(Engine, presets.MASKED, "ML-DSA-87"),
    # Each level's programs must erase for themselves what the brief wipe does not reach.
    Target(Engine, presets.FAST, "ML-DSA-44"),
    Target(Engine, presets.FAST, "Dilithium3"),
    Target(Engine, presets.FAST, "ML-DSA-87"),
    Target(Engine, presets.FULL, "qTESLA-I"),
    Target(Engine, presets.FULL, "qTESLA-II"),
    Target(Engine, presets.FULL, "qTESLA-V"),
    Target(Peripheral, presets.COMPACT, "ML-DSA-44"),
)


def check(target: Target, arguments: argparse.Namespace) -> str:
    draw = random.Random(f"{arguments.seed} {target.alg}")
    checks = Checks(target.kind, target.kind.design(target.build), draw)
    counts = Counter({"random states": checks.any_state(arguments.states)})
    alg = algorithms.with_private_keys(target.alg)
    swept = [*target.swept, *arguments.sweep]
    counts += checks.commands(alg, arguments.cycles, swept)
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def main() -> None:
    parser = argparse.ArgumentParser("python -m verification.secrets", description=__doc__)
    parser.add_argument("--cycles", type=int, default=5, help="drawn in each case, to interrupt")
    parser.add_argument("--states", type=int, default=25, help="random ones, to wipe")
    parser.add_argument(
        "--sweep", nargs="+", default=[], choices=("keygen", "sign"), help="zeroize in every cycle"
    )
    parser.add_argument("--only", default="", help="the targets with this in their names")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()

    named = {f"{each.kind.top} {each.build.name} {each.alg}": each for each in TARGETS}
    chosen = [name for name in named if arguments.only in name]
    if not chosen:
        parser.error(f"the targets are {', '.join(named)}")
    with ProcessPoolExecutor(arguments.jobs) as pool:
        report({name: pool.submit(check, named[name], arguments) for name in chosen})


if __name__ == "__main__":
    exit_with(main)
