"""Check the modular reductions and the rounding on every input: by proof, and by simulation."""

import argparse
from collections.abc import Callable, Mapping
from pathlib import Path

from signet.flow import sources
from signet.measure.known_answers import vectors
from verification.command import exit_with
from verification.field import sweeps
from verification.proofs import catalogue, runner
from verification.proofs.faults import Fault

_DIGESTS = "mldsa-accumulated.jsonl.gz"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verification.field", description=__doc__)
    runner.add_options(parser)
    default = sources.ROOT.parent / "shared" / "vectors"
    parser.add_argument("--vectors", type=Path, default=default, metavar="DIR")
    args = parser.parse_args()
    passed = [runner.run(catalogue.FIELD, parser, args)]
    if not (args.only or args.quick):
        passed.append(_sweep("Products", sweeps.products, "all right", sweeps.PRODUCT_FAULT))
        passed.append(_sweep_field(args.vectors / _DIGESTS))
    return 0 if all(passed) else 1


def _sweep_field(digests: Path) -> bool:
    if not digests.is_file():
        print(f"Skipped the field digest: there is no {digests}")
        return True
    (case,) = (case for case in vectors.read(digests) if case.value("kind", str) == "field")
    published = case.data("digest").hex()
    return _sweep("Field digest", sweeps.field_digest, published, sweeps.DIGEST_FAULT)


def _sweep(
    name: str, sweep: Callable[[Mapping[str, bytes]], str], right: str, fault: Fault
) -> bool:
    result = sweep(sweeps.rtl())
    if result != right:
        print(f"{name}: FAILED: {result}, and not {right}")
        return False
    print(f"{name}: {result}", flush=True)
    noticed = sweep(fault.planted(sweeps.rtl())) != right
    print(f"{name} with {fault}: {'differs' if noticed else 'FAILED: no change'}", flush=True)
    return noticed


if __name__ == "__main__":
    exit_with(main)
