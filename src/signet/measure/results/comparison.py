"""Tables that set our builds beside the published designs. Less is better in every column."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from signet.measure.bench.published import DESIGNS, SECOND_HAND, Design
from signet.measure.bench.report import TITLES, figure
from signet.measure.results.markdown import failing, table
from signet.measure.results.measurements import Build, Measurements
from signet.spec.algorithms import ML_DSA

# One figure of area, or one of cycles for each level.
Cell = Sequence[float | None]

_RESOURCES = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "BRAM"}
_PRODUCTS = {f"{op} product": title for op, title in TITLES.items()}

# The published design that each preset was sized against.
_RIVALS = {
    "compact": "LightHD, IEEE TC 2026",
    "fast": "Beckwith et al., Dilithium-HS",
    "tiny": "Gupta et al., 2023 (one attempt)",
    "masked": "Adams Bridge (partly masked)",
    "verify-fast": "Beckwith et al., VER-HS",
    "verify-tiny": "Beckwith et al., VER-LW",
}


class Entry(NamedTuple):
    label: str
    cells: Mapping[str, Cell]

    @property
    def signs(self) -> bool:
        return any(self.cells["sign"])


def cycles(measured: Measurements, *, signers: bool) -> str:
    return _ranking(measured, signers, TITLES, figure)


def area(measured: Measurements, *, signers: bool) -> str:
    return _ranking(measured, signers, _RESOURCES, "{:,g}".format)


def product(measured: Measurements, *, signers: bool) -> str:
    """LUTs times cycles, in millions."""
    return _ranking(measured, signers, _PRODUCTS, lambda value: f"{value / 1e6:,.0f}")


def rivals(measured: Measurements) -> str:
    """Each preset's figures over those of its rival, a column to a pair."""
    designs = {design.name: design for design in DESIGNS}
    pairs = [
        (_ours(each), _theirs(designs[_RIVALS[each.preset.name]]))
        for each in measured.having(ML_DSA)
        if each.preset.name in _RIVALS
    ]
    labels = {
        **{op: f"{title}, cycles" for op, title in TITLES.items()},
        **_RESOURCES,
        **{key: f"{title}, LUT x cycles" for key, title in _PRODUCTS.items()},
    }
    rows = [["Rival", *(theirs.label for _, theirs in pairs)]]
    for key, label in labels.items():
        rows.append(
            [label, *(ratios(ours.cells[key], theirs.cells[key]) for ours, theirs in pairs)]
        )
    return _with_footnote(table(["Ours ÷ rival's", *(ours.label for ours, _ in pairs)], rows))


def budgets(measured: Measurements) -> str:
    """Each rival, and under it our build for its resources."""
    rows = []
    for budget, (report, used) in measured.budgets:
        counts = {op: report.levels(op, among=budget.algorithms) for op in budget.cycles}
        theirs = {**{key: [most] for key, most in budget.resources.items()}, **budget.cycles}
        ours = {**{key: [getattr(used, key)] for key in _RESOURCES}, **counts}
        rows += [
            [budget.rival, *_budget_cells(theirs, {}), ""],
            [f"`{report.preset.name}`", *_budget_cells(ours, theirs), f"{used.delay_ns:g}"],
        ]
    headers = ["Design", *_RESOURCES.values(), *TITLES.values(), "Delay (ns)"]
    return _with_footnote(table(headers, rows))


def _budget_cells(cells: Mapping[str, Cell], limits: Mapping[str, Cell]) -> list[str]:
    def shown(key: str, value: float | None, limit: float | None) -> str:
        if value is None:
            return "-"
        text = figure(value) if key in TITLES else f"{value:,g}"
        # A resource may be used up, but cycles must be fewer.
        misses = limit is not None and (value >= limit if key in TITLES else value > limit)
        return failing(text) if misses else text

    return [
        " / ".join(shown(key, *pair) for pair in zip_longest(cells[key], limits.get(key, ())))
        if key in cells
        else ""
        for key in (*_RESOURCES, *TITLES)
    ]


def _ranking(
    measured: Measurements, signers: bool, columns: Mapping[str, str], show: Callable[[float], str]
) -> str:
    def competing(entries: Sequence[Entry]) -> list[Entry]:
        kind = [entry for entry in entries if entry.signs == signers]
        return [entry for entry in kind if any(any(entry.cells[key]) for key in columns)]

    ours = competing([_ours(build) for build in measured.having(ML_DSA)])
    theirs = competing([_theirs(design) for design in DESIGNS])
    keys = [key for key in columns if any(_best(ours + theirs, key))]

    def text(entry: Entry, key: str) -> str:
        return " / ".join(
            "-" if value is None else f"**{show(value)}**" if value == best else show(value)
            for value, best in zip(entry.cells[key], _best(ours + theirs, key), strict=True)
        )

    rows = [[entry.label, *(text(entry, key) for key in keys)] for entry in ours + theirs]
    verdicts = [ratios(_best(ours, key), _best(theirs, key)) for key in keys]
    rows.append(["Our best ÷ their best", *verdicts])
    return _with_footnote(table(["Design", *(columns[key] for key in keys)], rows))


def _best(entries: Sequence[Entry], key: str) -> Cell:
    return [
        min((value for value in level if value is not None), default=None)
        for level in zip(*(entry.cells[key] for entry in entries), strict=True)
    ]


def ratios(ours: Cell, theirs: Cell) -> str:
    def ratio(our: float | None, their: float | None) -> str:
        if our is None or their is None:
            return "-"
        return failing(f"{our / their:.2f}") if our > their else f"{our / their:.2f}"

    return " / ".join(map(ratio, ours, theirs)) if any(theirs) else ""


def _with_footnote(text: str) -> str:
    return f"{text}\n\n{SECOND_HAND}" if "†" in text else text


def _ours(build: Build) -> Entry:
    counts = {op: build.cycles.levels(op) for op in TITLES}
    used = {key: getattr(build.area, key) for key in _RESOURCES}
    return _entry(f"`{build.preset.name}`", counts, used)


def _theirs(design: Design) -> Entry:
    counts = {op: getattr(design, op) for op in TITLES}
    used = {key: getattr(design.fpga, key) if design.fpga else None for key in _RESOURCES}
    return _entry(design.label, counts, used)


def _entry(label: str, counts: Mapping[str, Cell], used: Mapping[str, float | None]) -> Entry:
    lut = used["lut"]
    products = {
        f"{op} product": [lut * count if lut and count else None for count in levels]
        for op, levels in counts.items()
    }
    return Entry(label, {**counts, **products, **{key: [value] for key, value in used.items()}})
