"""The benchmark's results as tables and as JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tabulate import SEPARATING_LINE, tabulate

from signet.bench import floor
from signet.bench.counters import Measurement
from signet.bench.measure import Result
from signet.bench.published import DESIGNS, SECOND_HAND
from signet.ports import UNITS
from signet.presets import Preset

TITLES = {"keygen": "Key generation", "sign": "Signing", "verify": "Verification"}


@dataclass(frozen=True)
class Report:
    preset: Preset
    messages: str
    results: Sequence[Result]

    @property
    def ok(self) -> bool:
        return not self._over_limit()

    def levels(self, op: str, figure: str = "cycles") -> list[float | None]:
        """Return one of the JSON's figures at each level, or None where the build lacks it."""
        return [self._figures(result, op).get(figure) for result in self.results]

    def json(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "ok": self.ok,
            "messages": self.messages,
            "algorithms": {
                result.alg.name: {op: self._figures(result, op) for op in result.operations}
                for result in self.results
            },
            "published": [asdict(design) for design in DESIGNS],
        }

    def text(self) -> str:
        levels = " / ".join(result.alg.name for result in self.results)
        lines = [
            f"Cycles of {levels}, simulated in Verilator",
            "",
            self._cycles_table(),
            "",
            SECOND_HAND,
            "Papers differ in what they count, and most predate the final standard.",
        ]
        if "sign" in self.preset.operations:
            attempts = " / ".join(f"{mean:.2f}" for mean in self.levels("sign", "attempts"))
            lines.append(f"Signing is the mean over {self.messages}: {attempts} attempts.")
        if "verify" in self.preset.operations:
            lines.append(f"Verification is the mean over the signatures of {self.messages}.")
        lines += [
            f"The floor is calculated for Keccak cores ({self.preset.keccak_cores}) and "
            f"multipliers ({self.preset.multipliers}) that never idle.",
            "",
            "Share of the cycles in which each unit is busy",
            "",
            self._busy_table(),
            "",
        ]
        if self.preset.limits is None:
            return "\n".join([*lines, f"{self.preset.name} has no limits."])
        return "\n".join(
            lines + (self._over_limit() or [f"{self.preset.name} is within its limits."])
        )

    def _figures(self, result: Result, op: str) -> dict[str, Any]:
        if op not in result.operations:
            return {}
        measured, limits = result.operations[op], self.preset.limits
        figures = {
            **_counts(measured),
            "limit": limits and getattr(limits.cycles[result.alg.name], op),
            "floor": round(getattr(floor.cycles(self.preset, result.alg.name), op)),
            "busy": measured.busy,
        }
        if op == "sign":
            figures["attempts"] = measured.attempts
            figures["single_attempt_cycles"] = result.single_attempt_cycles
        if op in result.loaded:
            load, use = result.loaded[op]
            figures["load_cycles"] = load.cycles
            figures |= {f"loaded_{name}": count for name, count in _counts(use).items()}
        return figures

    def _over_limit(self) -> list[str]:
        return [
            f"OVER THE LIMIT: {result.alg} {TITLES[op].lower()} takes "
            f"{measured.cycles:,.1f} cycles, and may take {limit:,}."
            for result in self.results
            for op, measured in result.operations.items()
            if (limit := self._figures(result, op)["limit"]) and measured.cycles > limit
        ]

    def _cycles_table(self) -> str:
        built = self.preset.operations

        def ours(label: str, figure: str, only: Sequence[str] = built) -> list[str]:
            return [label, *(cell(self.levels(op, figure)) if op in only else "" for op in built)]

        groups = [
            [
                ours(f"Signet {self.preset.name}", "cycles"),
                ours("  with one attempt", "single_attempt_cycles"),
                ours("  longest seen", "max_cycles", only=["verify"]),
                ours("  wipe afterwards", "wipe_cycles"),
                ours("  limit", "limit"),
                ours("  floor", "floor"),
            ],
            [
                ours("With a loaded key", "loaded_cycles"),
                ours("  loading it, once", "load_cycles"),
                ours("  wipe afterwards", "loaded_wipe_cycles"),
            ],
            [[design.label, *(cell(getattr(design, op)) for op in built)] for design in DESIGNS],
        ]
        rows: list[Any] = []
        for group in groups:
            if filled := [row for row in group if any(row[1:])]:
                rows += [*filled, SEPARATING_LINE]
        return tabulate(
            rows[:-1],
            headers=["", *(TITLES[op] for op in built)],
            colalign=["left", *["right"] * len(built)],
            preserve_whitespace=True,
        )

    def _busy_table(self) -> str:
        rows = [
            [result.alg.name, TITLES[op], *measured.busy.values()]
            for result in self.results
            for op, measured in result.operations.items()
        ]
        return tabulate(rows, headers=["", "", *UNITS], floatfmt=".0%", numalign="right")


def cell(levels: Iterable[float | None]) -> str:
    figures = [figure(cycles) for cycles in levels]
    return "" if set(figures) == {"-"} else " / ".join(figures)


def figure(cycles: float | None) -> str:
    if cycles is None:
        return "-"
    return f"{cycles / 1e6:.2f}M" if cycles >= 1e6 else f"{cycles:,.0f}"


def _counts(measured: Measurement) -> dict[str, Any]:
    return {
        "cycles": measured.cycles,
        "min_cycles": min(run.cycles for run in measured.runs),
        "max_cycles": measured.max_cycles,
        "runs": len(measured.runs),
        "wipe_cycles": measured.wipe_cycles,
    }
