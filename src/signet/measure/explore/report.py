"""An exploration as text, CSV and JSON."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from tabulate import tabulate

from signet import files
from signet.flow.synth import ecp5
from signet.measure.explore import points, results
from signet.measure.explore.points import Point
from signet.measure.explore.query import LIMITED, Answer, Query
from signet.measure.explore.results import Result
from signet.spec import presets
from signet.spec.algorithms import QTESLA, QTESLA_WARNING

COLUMNS = (
    *("design", "source", "variant", "alg", "level", "operation", "cycles", "wipe_cycles"),
    *("lut", "ff", "dsp", "bram", "delay_ns", "mhz", "us", "lut_ms", "ops_per_s_per_lut", "export"),
)
#: The heading and the format of each figure in a table.
SHOWN = {
    "lut": ("LUT", ","),
    "ff": ("FF", ","),
    "dsp": ("DSP", ","),
    "bram": ("BRAM", "g"),
    "cycles": ("Cycles", ",.0f"),
    "mhz": ("MHz", ".0f"),
    "us": ("µs", ",.1f"),
    "lut_ms": ("LUT·ms", ",.1f"),
    "ops_per_s_per_lut": ("Ops/s/LUT", ".3g"),
}
#: What both the command and the page say.
WORDS = {
    "area": "Recommended, as the smallest:",
    "time": "Recommended, as the fastest:",
    "area-time": "Recommended, as the least in area times time:",
    "front": "Pareto front of LUTs and time",
    "nearest": "NOTHING FITS. The nearest:",
    "absent": "NOTHING FITS: no measured build has that.",
    "absent_routed": "NOTHING FITS: no routed build has that.",
    "given": "Times are at {mhz} MHz.",
    "estimated": f"Clocks are estimates for an Artix-7: a period of {presets.PERIOD_PER_DELAY} "
    "times the cell delay.",
    "too_fast": "{design} is estimated to reach only {mhz} MHz on an Artix-7.",
    "routed": f"Clocks are routed on the ECP5 {ecp5.DEVICE} by {{tools}}, each the median of its "
    "seeds. The area is not the ECP5's.",
    "left_out": "Builds without a routed clock are left out ({count} here). "
    "Give a clock to compare them too.",
    "too_fast_routed": "{design} reaches only {mhz} MHz, routed on the ECP5.",
    "unrouted": "{design} was not routed: it may not fit the ECP5, or reach that clock.",
    "withdrawn": f"{QTESLA_WARNING}.",
}


class Report:
    def __init__(self, query: Query, measured: Sequence[Result]) -> None:
        self.query, self.results = query, measured
        self.ours = [
            point
            for each in measured
            for point in points.measured(each, query.mhz, routed=query.routed)
        ]
        self.published = list(points.published())
        self.failed = [each for each in measured if each.failure]
        self.answer = Answer(query, query.candidates(self.ours))

    @property
    def ok(self) -> bool:
        return self.answer.recommendation is not None and not self.failed

    @property
    def title(self) -> str:
        query = self.query
        algorithms = f"Level {query.level} or more" if query.level else query.algorithms[0]
        return f"{algorithms}, {' and '.join(query.operations)}"

    @cached_property
    def tools(self) -> str:
        names = "; ".join(sorted({_printable(each.tools) for each in self.results if each.tools}))
        return f"Mean cycles and 7-series area by {names or 'Verilator and Yosys'}."

    @cached_property
    def routing_tools(self) -> str:
        names = {_printable(each.routed.tools) for each in self.results if each.routed}
        return "; ".join(sorted(names)) or "nextpnr"

    @property
    def method(self) -> str:
        if mhz := self.query.mhz:
            clock = WORDS["given"].format(mhz=f"{mhz:g}")
        elif self.query.routed:
            clock = WORDS["routed"].format(tools=self.routing_tools)
        else:
            clock = WORDS["estimated"]
        return f"{self.tools} {clock}"

    @cached_property
    def left_out(self) -> int:
        """How many builds have what the query asks for, but no clock on its part."""
        if self.query.mhz or not self.query.routed:
            return 0
        unrouted = (each for each in self.results if not each.routed)
        lost = self.query.candidates(p for each in unrouted for p in points.measured(each, None))
        return len({point.export for point in lost})

    def text(self) -> str:
        limits = [f"{limit:,.10g} {LIMITED[name]}" for name, limit in self.query.limits.items()]
        paragraphs = [self.title + (f", within {', '.join(limits)}" if limits else "")]
        if variants := [point for point in self.answer.candidates if point.variant]:
            paragraphs += ["The classic variants", self._table(variants)]
        if self.answer.front:
            paragraphs += [WORDS["front"], self._table(self.answer.front)]
        elif self.answer.nearest:
            paragraphs += [WORDS["nearest"], self._table(self.answer.nearest)]
        else:
            paragraphs += [WORDS["absent_routed" if self.left_out else "absent"]]
        paragraphs += ["\n".join([self.method, *self.warnings()])]
        if best := self.answer.recommendation:
            paragraphs += [WORDS[self.query.goal], f"    {best.export}"]
        return "\n\n".join(paragraphs)

    def failed_and_stale(self) -> list[str]:
        """The warnings that hold whatever the query is."""
        notes = [_printable(f"FAILED {each.build.name}: {each.failure}") for each in self.failed]
        if stale := sum(each.stale for each in self.results if not each.failure):
            notes += [f"STALE: {stale} of the results are for other RTL. --measure renews them."]
        return notes

    def warnings(self) -> list[str]:
        notes, best = self.failed_and_stale(), self.answer.recommendation
        if self.left_out:
            notes += [WORDS["left_out"].format(count=self.left_out)]
        if best and self.query.routed:
            if best.routed_mhz is None:
                notes += [WORDS["unrouted"].format(design=best.design)]
            elif best.mhz > best.routed_mhz:
                reached = f"{best.routed_mhz:g}"
                notes += [WORDS["too_fast_routed"].format(design=best.design, mhz=reached)]
        elif best and best.delay_ns and best.mhz > (likely := presets.estimated_mhz(best.delay_ns)):
            notes += [WORDS["too_fast"].format(design=best.design, mhz=f"{likely:.0f}")]
        if self.query.algorithms[0] in map(str, QTESLA):
            notes += [WORDS["withdrawn"]]
        return notes

    def json(self) -> bytes:
        best = self.answer.recommendation
        derived = {
            "query": self.query,
            "recommendation": best and row(best),
            "front": [*map(row, self.answer.front)],
            "nearest": [*map(row, self.answer.nearest)],
            "points": [*map(row, self.ours + self.published)],
        }
        return results.encode(self.results, derived)

    def csv(self) -> bytes:
        text = io.StringIO()
        writer = csv.DictWriter(text, [*COLUMNS, "failure", "clock"])
        writer.writeheader()
        writer.writerows(map(row, self.ours + self.published))
        for each in self.failed:
            # A spreadsheet would run a cell that starts with = as a formula.
            failure = f"failed: {each.failure}"
            writer.writerow({"design": each.build.name, "source": "failed", "failure": failure})
        return text.getvalue().encode()

    def _table(self, shown: Iterable[Point]) -> str:
        rows = []
        for point in shown:
            name = point.design + " (stale)" * (point.source == "stale")
            rows.append({"Build": name, **({"Algorithm": point.alg} if self.query.level else {})})
            for figure, (label, form) in SHOWN.items():
                over = "!" if figure in self.query.excess(point) else ""
                rows[-1][label] = over + format(getattr(point, figure), form)
        return tabulate(
            rows, "keys", disable_numparse=True, colglobalalign="right", colalign=["left"]
        )


def _printable(text: str) -> str:
    """A tool's error may have several lines."""
    return "\n".join(map(files.printable, text.splitlines()))


def row(point: Point) -> dict[str, Any]:
    cells = {column: getattr(point, column) for column in (*COLUMNS, "clock")}
    return {key: float(f"{v:.7g}") if isinstance(v, float) else v for key, v in cells.items()}
