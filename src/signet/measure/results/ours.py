"""Tables of our own builds, beside their limits."""

from collections.abc import Collection, Sequence

from signet.flow import synth
from signet.flow.synth import ecp5
from signet.flow.synth.xilinx import LABELS
from signet.measure import bench, routing
from signet.measure.bench.report import TITLES, cell, figure
from signet.measure.results.markdown import failing, table
from signet.measure.results.measurements import Measurements
from signet.spec import presets
from signet.spec.algorithms import ML_DSA, Algorithm


def tools(measured: Measurements) -> str:
    first = measured.of(presets.COMPACT)
    attempts = " / ".join(f"{mean:.2f}" for mean in first.cycles.levels("sign", "attempts"))
    return (
        f"Cycles are by {measured.simulator}, and area and delay by {first.area.tool}.\n"
        f"Signing is the mean over {first.cycles.messages}: {attempts} attempts."
    )


def cycles(measured: Measurements) -> str:
    rows = []
    for report, _ in measured.having(ML_DSA):
        row, limits = [f"`{report.preset.name}`"], ["limit"]
        for op in TITLES:
            row.append(marked_cycles(report, op, ML_DSA))
            limits.append(cell(report.levels(op, "limit")))
        rows += [row, limits]
    return table(["Preset", *TITLES.values()], rows)


def extremes(measured: Measurements) -> str:
    rows = []
    for build in measured.having(ML_DSA):
        report, limit = build.cycles, build.wipe_limit
        rows.append(
            [
                f"`{report.preset.name}`",
                cell(report.levels("sign", "single_attempt_cycles")),
                cell(report.levels("verify", "max_cycles")),
                " / ".join(_wipe(report.levels(op, "wipe_cycles"), limit) for op in TITLES),
            ]
        )
        if limit is not None:
            rows.append(["limit", "", "", figure(limit)])
    headers = ["Signing in one attempt", "Longest verification seen", "Wipe after each operation"]
    return table(["Preset", *headers], rows)


def area(measured: Measurements) -> str:
    rows = []
    for _, report in measured.builds:
        row, limits = [f"`{report.preset.name}`"], ["limit"]
        for key in LABELS:
            used, limit = getattr(report, key), report.limits.get(key)
            row.append(_marked(f"{used:,g}", used, limit))
            limits.append("" if limit is None else f"{limit:,g}")
        rows += [row, limits]
    return table(["Preset", *LABELS.values()], rows)


def loaded_cycles(measured: Measurements) -> str:
    report = measured.with_key_cache.cycles
    figures = {
        "With the key in each command": "cycles",
        "Loading the key, once": "load_cycles",
        "With the loaded key": "loaded_cycles",
        "Wipe after that": "loaded_wipe_cycles",
    }
    ops = ("sign", "verify")
    rows = [
        [label, *(cell(report.levels(op, key)) for op in ops)] for label, key in figures.items()
    ]
    return table([f"`{report.preset.name}`", *(TITLES[op] for op in ops)], rows)


def loaded_gain(measured: Measurements) -> str:
    rows = []
    for report, used in filter(None, (measured.with_key_cache, measured.for_loaded_keys)):
        whole, loaded = (report.levels("verify", key) for key in ("cycles", "loaded_cycles"))
        gains = " / ".join(f"{a / b:.2f}" for a, b in zip(whole, loaded, strict=True) if a and b)
        resources = (f"{getattr(used, key):,g}" for key in LABELS)
        rows.append([f"`{report.preset.name}`", cell(whole), cell(loaded), gains, *resources])
    headers = ["Build", "Verification", "With the loaded key", "Times faster", *LABELS.values()]
    return table(headers, rows)


def loaded_area(measured: Measurements) -> str:
    plain, cached = measured.of(presets.COMPACT).area, measured.with_key_cache.area
    return table(["Build", *LABELS.values()], added_area(plain, cached))


def routed(measured: Measurements) -> str:
    rows = []
    for name, reports in measured.routes().items():
        seeds, mhz, median, *rest = _route(reports)
        least = presets.ROUTING[name].least_mhz if name in presets.ROUTING else None
        median = failing(median) if name in measured.too_slow() else median
        rows.append([f"`{name}`", seeds, mhz, median, f"{least:g}" if least else "", *rest])
    if measured.bare_round:
        seeds, mhz, median, *rest = _route(measured.bare_round)
        rows.append(["Bare round", seeds, mhz, median, "", *rest])
    first = measured.routed[0]
    resources = map(str.upper, first.utilisation)
    headers = ["Design", "Seeds", "MHz", "Median", "At least", *resources, "Critical path"]
    available = [f"{usage.available:,}" for usage in first.utilisation.values()]
    rows.append(["The part has", "", "", "", "", *available, ""])
    notes = [f"On {ecp5.DEVICE}, by {first.tools}."]
    names = [each.preset.name for each in measured.builds]
    if unrouted := [f"`{name}`" for name in names if name not in measured.routes()]:
        notes.append(f"These presets were not routed: {', '.join(unrouted)}.")
    return "\n".join([table(headers, rows), "", *notes])


def _route(reports: Sequence[ecp5.Report]) -> list[str]:
    """The cells and the path are those of the seed with the median clock."""
    middle = sorted(reports, key=lambda report: report.mhz)[(len(reports) - 1) // 2]
    return [
        " / ".join(str(report.seed) for report in reports),
        " / ".join(f"{report.mhz:.2f}" for report in reports),
        f"{routing.median_mhz(reports):.2f}",
        *(f"{usage.used:,}" for usage in middle.utilisation.values()),
        f"`{middle.critical_path[0].signal}` to `{middle.critical_path[-1].signal}`",
    ]


def added_area(plain: synth.Report, larger: synth.Report) -> list[list[str]]:
    rows = [
        [f"`{report.preset.name}`", *(f"{getattr(report, key):,g}" for key in LABELS)]
        for report in (plain, larger)
    ]
    added = [f"{getattr(larger, key) - getattr(plain, key):+,g}" for key in LABELS]
    return [*rows, ["added", *added]]


def marked_cycles(report: bench.Report, op: str, among: Collection[Algorithm]) -> str:
    pairs = zip(report.levels(op, "cycles", among), report.levels(op, "limit", among), strict=True)
    return " / ".join(_marked(figure(count), count, limit) for count, limit in pairs if count)


def _marked(text: str, value: float, limit: float | None) -> str:
    return failing(text) if limit is not None and value > limit else text


def _wipe(levels: list[float | None], limit: int | None) -> str:
    longest = max((cycles for cycles in levels if cycles is not None), default=None)
    return _marked(figure(longest), longest or 0, limit)
