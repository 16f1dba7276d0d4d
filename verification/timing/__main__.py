"""Compares the control traces of commands whose secrets differ and whose permitted leaks do not."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor

from signet.spec import algorithms, presets
from signet.spec.algorithms import MlDsa
from verification.bench.engine import KEEPING, Engine
from verification.bench.report import report
from verification.command import exit_with
from verification.timing import mldsa, qtesla
from verification.timing.trace import Comparer

TARGETS = {
    "ML-DSA-44": (KEEPING, presets.FULL, presets.MASKED),
    "ML-DSA-65": (KEEPING, presets.TINY, presets.MASKED),
    "ML-DSA-87": (KEEPING, presets.FAST, presets.MASKED),
    "Dilithium3": (KEEPING,),
    **{alg.name: (presets.FULL,) for alg in algorithms.QTESLA},
}


def check(name: str, seed: int) -> str:
    alg = algorithms.with_private_keys(name)
    found = list(mldsa.Pairs(alg, seed).all()) if isinstance(alg, MlDsa) else []
    results = []
    for build in TARGETS[name]:
        comparer = Comparer(Engine.design(build))
        if isinstance(alg, MlDsa):
            pairs = [*found, *mldsa.with_loaded_keys(alg, found if build.loads_keys else [])]
        else:
            pairs = list(qtesla.Pairs(alg, seed, comparer.engines[0]).all())
        cycles = sum(map(comparer.compare, pairs))
        signals = len(comparer.traced)
        results.append(
            f"{len(pairs)} pairs, {cycles:,} cycles of {signals} signals on {build.name}"
        )
    return "; ".join(results)


def main() -> None:
    parser = argparse.ArgumentParser("python -m verification.timing", description=__doc__)
    parser.add_argument("--alg", choices=TARGETS, help="only this one")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    names = [arguments.alg] if arguments.alg else list(TARGETS)
    with ProcessPoolExecutor(arguments.jobs) as pool:
        report({name: pool.submit(check, name, arguments.seed) for name in names})


if __name__ == "__main__":
    exit_with(main)
