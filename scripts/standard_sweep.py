"""Measures the standard sweep that the package ships, and updates the manual from it."""

import argparse
import runpy
import sys
from pathlib import Path

from signet.explore import picture, results, space, sweep
from signet.explore.query import Query
from signet.explore.report import Report

ROOT = Path(__file__).resolve().parents[1]
PLOTS = {
    "verify": Query(alg="ML-DSA-65", operation=("verify",), max_us=100, max_lut=14_000),
    "sign": Query(alg="ML-DSA-65", operation=("sign",)),
    "falcon": Query(alg="Falcon-512"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=Path, default=ROOT.parent / "shared" / "vectors")
    parser.add_argument("--jobs", type=int, help="default: one for each core")
    args = parser.parse_args()
    current = [each for each in results.read(str(results.SHIPPED)) if not each.stale]
    measured = sweep.run(space.STANDARD, current, args.vectors, sweep.Workers(jobs=args.jobs))
    results.SHIPPED.write_bytes(results.encode(each for each in measured if not each.failure))
    for name, query in PLOTS.items():
        (ROOT / "docs" / f"choosing-{name}.svg").write_bytes(picture.draw(Report(query, measured)))
    runpy.run_path(str(ROOT / "scripts" / "shipped_tables.py"), run_name="__main__")
    sys.exit("\n".join(Report(Query(), measured).warnings()) or None)


if __name__ == "__main__":
    main()
