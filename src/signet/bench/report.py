"""The benchmark's results as tables and as JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tabulate import SEPARATING_LINE, tabulate

from signet.bench import floor
from signet.bench.measure import Result
from signet.bench.published import DESIGNS
from signet.ports import UNITS
from signet.presets import Cycles, Preset

_TITLES = {"keygen": "Key generation", "sign": "Signing", "verify": "Verification"}


@dataclass(frozen=True)
class Report:
    preset: Preset
    messages: str
    results: Sequence[Result]

    @property
    def ok(self) -> bool:
        return not self._over_limit()

    def json(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "ok": self.ok,
            "messages": self.messages,
            "algorithms": {
                result.alg.name: {op: self._figures(result, op) for op in Cycles._fields}
                for result in self.results
            },
            "published": [asdict(design) for design in DESIGNS],
        }

    def text(self) -> str:
        levels = " / ".join(result.alg.name for result in self.results)
        attempts = " / ".join(f"{result.sign.attempts:.2f}" for result in self.results)
        verdict = self._over_limit() or [f"{self.preset.name} is within its limits."]
        return "\n".join(
            [
                f"Cycles of {levels}, simulated in Verilator",
                "",
                self._cycles_table(),
                "",
                "† read in another paper's table or in an extract",
                "Papers differ in what they count, and most predate the final standard.",
                f"Signing is the mean over {self.messages}: {attempts} attempts.",
                f"The floor is calculated for {self.preset.keccak_cores} Keccak cores and "
                f"{self.preset.multipliers} multipliers that never idle.",
                "",
                "Share of the cycles in which each unit is busy",
                "",
                self._busy_table(),
                "",
                *verdict,
            ]
        )

    def _figures(self, result: Result, op: str) -> dict[str, Any]:
        measured = getattr(result, op)
        figures = {
            "cycles": measured.cycles,
            "min_cycles": min(run.cycles for run in measured.runs),
            "max_cycles": max(run.cycles for run in measured.runs),
            "runs": len(measured.runs),
            "limit": getattr(self.preset.limits.cycles[result.alg.name], op),
            "floor": round(getattr(floor.cycles(self.preset, result.alg.name), op)),
            "wipe_cycles": measured.wipe_cycles,
            "busy": measured.busy,
        }
        if op == "sign":
            figures["attempts"] = measured.attempts
            figures["single_attempt_cycles"] = result.single_attempt_cycles
        return figures

    def _over_limit(self) -> list[str]:
        return [
            f"OVER THE LIMIT: {result.alg} {title.lower()} takes "
            f"{figures['cycles']:,.1f} cycles, and may take {figures['limit']:,}."
            for result in self.results
            for op, title in _TITLES.items()
            if (figures := self._figures(result, op))["cycles"] > figures["limit"]
        ]

    def _cycles_table(self) -> str:
        ours = {
            f"Signet {self.preset.name}": "cycles",
            "  with one attempt": "single_attempt_cycles",
            "  wipe afterwards": "wipe_cycles",
            "  limit": "limit",
            "  floor": "floor",
        }
        rows: list[Any] = [
            [label]
            + [_cell(self._figures(each, op).get(key) for each in self.results) for op in _TITLES]
            for label, key in ours.items()
        ]
        rows.append(SEPARATING_LINE)
        for design in DESIGNS:
            name = design.name + (" †" if design.second_hand else "")
            rows.append([name, *(_cell(getattr(design, op)) for op in _TITLES)])
        return tabulate(
            rows,
            headers=["", *_TITLES.values()],
            colalign=["left", *["right"] * len(_TITLES)],
            preserve_whitespace=True,
        )

    def _busy_table(self) -> str:
        rows = [
            [result.alg.name, title, *getattr(result, op).busy.values()]
            for result in self.results
            for op, title in _TITLES.items()
        ]
        return tabulate(rows, headers=["", "", *UNITS], floatfmt=".0%", numalign="right")


def _cell(levels: Iterable[float | None]) -> str:
    figures = [_figure(cycles) for cycles in levels]
    return "" if set(figures) == {"-"} else " / ".join(figures)


def _figure(cycles: float | None) -> str:
    if cycles is None:
        return "-"
    return f"{cycles / 1e6:.2f}M" if cycles >= 1e6 else f"{cycles:,.0f}"
