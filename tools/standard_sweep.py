"""Measures the standard sweep that the package ships, and updates the manual from it."""

import argparse
import sys
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from signet.measure import routing
from signet.measure.explore import picture, results, space, sweep
from signet.measure.explore.query import Query
from signet.measure.explore.report import Report
from signet.spec import presets
from signet.spec.errors import ToolError

ROOT = Path(__file__).resolve().parents[1]
PLOTS = {
    "verify": Query(alg="ML-DSA-65", operation=("verify",), max_us=100, max_lut=14_000),
    "sign": Query(alg="ML-DSA-65", operation=("sign",)),
    "falcon": Query(alg="Falcon-512"),
}


def refreshed(result: results.Result) -> results.Result:
    """With the hash of today's text, an installed package needs no tool to see that it holds."""
    return replace(result, rtl_hash=result.build.rtl_hash(), design_key=result.build.design_key())


def routed(build: space.Build) -> results.Routed:
    """Always through the cache, which alone knows whether the flow or a tool has changed."""
    bare_round, own = routing.of_bare_round(), routing.of_preset(build.design)
    by_seed = ({report.seed: report.mhz for report in each} for each in (own, bare_round))
    return results.Routed(own[0].tools, *by_seed)


def ship(found: list[results.Result]) -> list[results.Result]:
    """A changed design loses its clock, and its key, which users would need a tool to compare."""
    settled = [
        replace(each, routed=None, design_key="") if each.failure or each.stale else refreshed(each)
        for each in found
    ]
    results.SHIPPED.write_bytes(results.encode(each for each in settled if not each.failure))
    return settled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=Path, default=ROOT.parent / "shared" / "vectors")
    parser.add_argument("--jobs", type=int, help="default: one for each core")
    names = [build.name for build in space.STANDARD]
    chosen = parser.add_mutually_exclusive_group()
    add = partial(chosen.add_argument, dest="only", default=names)
    add("--only", nargs="+", choices=names, metavar="BUILD", help="measure only these, if stale")
    every_preset = [preset.name for preset in presets.PRESETS]
    add("--presets", action="store_const", const=every_preset, help="measure only the presets")
    add("--refresh", action="store_const", const=[], help="measure nothing, but renew the hashes")
    parser.add_argument(
        "--route", action="store_true", help="add the ECP5 clocks of the presets that are routed"
    )
    args = parser.parse_args()
    to_route = presets.ROUTING.keys() & args.only if args.route else set()
    if args.route and not to_route:
        parser.error(f"--route needs one of {', '.join(presets.ROUTING)} among the builds")

    shipped = results.read(str(results.SHIPPED))
    known = [each for each in shipped if each.build.name not in args.only or not each.stale]
    keys = {each.build.key for each in known}
    builds = [build for build in space.STANDARD if build.key in keys or build.name in args.only]
    measured = ship(sweep.run(builds, known, args.vectors, sweep.Workers(jobs=args.jobs)))
    # Routing takes long, so each clock is shipped at once, and a failure stops no other.
    unrouted = []
    for index, build in enumerate(builds):
        if build.name in to_route and not measured[index].failure:
            try:
                measured[index].routed = routed(build)
            except ToolError as error:
                unrouted.append(f"FAILED to route {build.name}: {error}")
            measured = ship(measured)
    for name, query in PLOTS.items():
        (ROOT / "docs" / f"choosing-{name}.svg").write_bytes(picture.draw(Report(query, measured)))
    print(*Report(Query(), measured).warnings(), *unrouted, sep="\n")
    sys.exit(bool(unrouted) or any(each.failure for each in measured))


if __name__ == "__main__":
    main()
