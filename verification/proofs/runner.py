"""Runs proofs side by side, and prints a line for each."""

import argparse
import os
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from signet.flow.synth import yosys
from signet.spec.errors import ToolError
from verification.proofs.prover import Outcome, Proof, check


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", default="", metavar="TEXT", help="the proofs that start so")
    parser.add_argument("--quick", action="store_true", help="one size of each quick proof")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: every core")


def run(proofs: Sequence[Proof], parser: argparse.ArgumentParser, args: argparse.Namespace) -> bool:
    chosen = [p for p in proofs if p.name.startswith(args.only) and (p.quick or not args.quick)]
    if not chosen or args.jobs < 1:
        parser.error("--only must leave a proof, and --jobs must be at least 1")
    print(f"{'Proof':44}{'Claims':>7}{'Covers':>7}{'Faults':>7}", flush=True)
    outcomes = []
    with ThreadPoolExecutor(args.jobs) as pool:
        for proof, outcome in zip(chosen, pool.map(_check, chosen), strict=True):
            counts = "".join(f"{n:7}" for n in (outcome.claims, outcome.covers, len(proof.faults)))
            verdict = "FAILED: " + "; ".join(outcome.findings) if outcome.findings else "proved"
            print(f"{proof.name:44}{counts}  {verdict}", flush=True)
            outcomes.append(outcome)
    failed = sum(bool(outcome.findings) for outcome in outcomes)
    print(
        f"{len(chosen) - failed} proved and {failed} failed, by {yosys.version()} and its ABC: "
        f"{sum(outcome.claims for outcome in outcomes)} claims, "
        f"{sum(outcome.covers for outcome in outcomes)} covers, "
        f"{sum(len(proof.faults) for proof in chosen)} planted faults"
    )
    return not failed


def _check(proof: Proof) -> Outcome:
    """The folder of a failed proof stays, with its trace."""
    work = Path(tempfile.mkdtemp(prefix=f"signet-{proof.module}-"))
    try:
        outcome = check(proof, work)
    except ToolError as error:
        outcome = Outcome(0, 0, [str(error)])
    if not outcome.findings:
        shutil.rmtree(work)
    return outcome
