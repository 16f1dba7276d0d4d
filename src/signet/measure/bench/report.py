"""The benchmark's results as tables and as JSON."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from tabulate import SEPARATING_LINE, tabulate

from signet.measure.bench import floor
from signet.measure.bench.client import Job
from signet.measure.bench.counters import Measurement
from signet.measure.bench.measure import Result
from signet.measure.bench.published import DESIGNS, FALCON_DESIGNS, SECOND_HAND, SONI, SONI_NOTE
from signet.spec.algorithms import FALCON, ML_DSA, QTESLA, QTESLA_WARNING, Algorithm
from signet.spec.ports import UNITS
from signet.spec.presets import SONI_CYCLES, Preset

TITLES = {"keygen": "Key generation", "sign": "Signing", "verify": "Verification"}


@dataclass(frozen=True)
class Report:
    preset: Preset
    messages: str
    results: Sequence[Result]
    clients: Mapping[Algorithm, Job] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not self._over_limit()

    def levels(
        self, op: str, figure: str = "cycles", among: Collection[Algorithm] = ML_DSA
    ) -> list[float | None]:
        """Return one of the JSON's figures at each level, or None where the build lacks it."""
        return [
            self._figures(result, op).get(figure) for result in self.results if result.alg in among
        ]

    def json(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "ok": self.ok,
            "messages": self.messages,
            "algorithms": {
                result.alg.name: {op: self._figures(result, op) for op in result.operations}
                for result in self.results
            },
            "clients": {alg.name: job._asdict() for alg, job in self.clients.items()},
            "published": [asdict(design) for design in DESIGNS],
            "published_falcon": [asdict(design) for design in FALCON_DESIGNS],
            "published_qtesla": {name: each._asdict() for name, each in SONI_CYCLES.items()},
        }

    def text(self) -> str:
        paragraphs = [*self._ml_dsa(), *self._falcon(), *self._qtesla(), *self._client_table()]
        paragraphs += [
            f"The floor is calculated for Keccak cores ({self.preset.keccak_cores}) and "
            f"multipliers ({self.preset.multipliers}) that never idle.",
            "Share of the cycles in which each unit is busy",
            self._busy_table(),
        ]
        within = "is within its limits" if self.preset.limits else "has no limits"
        verdict = "\n".join(self._over_limit()) or f"{self.preset.name} {within}."
        return "\n\n".join([*paragraphs, verdict])

    def _ml_dsa(self) -> list[str]:
        if not (built := self.preset.operations):
            return []
        notes = [
            SECOND_HAND,
            "Papers differ in what they count, and most predate the final standard.",
        ]
        if "sign" in built:
            attempts = " / ".join(f"{mean:.2f}" for mean in self.levels("sign", "attempts"))
            notes.append(f"Signing is the mean over {self.messages}: {attempts} attempts.")
        if "verify" in built:
            notes.append(f"Verification is the mean over the signatures of {self.messages}.")
        rivals = [[each.label, *(cell(getattr(each, op)) for op in built)] for each in DESIGNS]
        return [self._cycles_table(ML_DSA, built, rivals), "\n".join(notes)]

    def _falcon(self) -> list[str]:
        if not (runs := self.levels("verify", "runs", FALCON)):
            return []
        rivals = [[each.name, cell(each.verify)] for each in FALCON_DESIGNS]
        note = f"Verification is the mean over {runs[0]} compressed signatures by PQClean."
        return [self._cycles_table(FALCON, ["verify"], rivals), note]

    def _qtesla(self) -> list[str]:
        if not (runs := self.levels("sign", "runs", QTESLA)):
            return []

        def attempts(op: str, key: str) -> str:
            return " / ".join(f"{count:g}" for count in self.levels(op, key, QTESLA) if count)

        notes = [
            f"{QTESLA_WARNING}.",
            f"Means are over {runs[0]} seeds and {runs[0]} messages, picked for the expected "
            f"{attempts('keygen', 'attempts')} draws and {attempts('sign', 'attempts')} attempts.",
            f"Case 0 takes {attempts('keygen', 'case_0_attempts')} draws and "
            f"{attempts('sign', 'case_0_attempts')} attempts."
            if any(self.levels("sign", "case_0_cycles", QTESLA))
            else "Known-answer case 0 is left out: --vectors must lead to its files.",
            SONI_NOTE,
        ]
        rival = [SONI, *(cell(getattr(each, op) for each in SONI_CYCLES.values()) for op in TITLES)]
        return [self._cycles_table(QTESLA, list(TITLES), [rival]), "\n".join(notes)]

    def _client_table(self) -> list[str]:
        rows = [
            [
                alg.name,
                job.certificate_cycles,
                job.message_cycles,
                job.cycles,
                job.transmitted_bytes,
            ]
            for alg, job in self.clients.items()
        ]
        headers = ["", "Certificate", "Message", "Both", "Bytes transmitted"]
        title = "Cycles of a client: a certificate under its root, then a message under it"
        return [title, tabulate(rows, headers, intfmt=",", numalign="right")] if rows else []

    def _figures(self, result: Result, op: str) -> dict[str, Any]:
        if op not in result.operations:
            return {}
        measured, limits = result.operations[op], self.preset.limits
        figures = {
            **_counts(measured),
            "limit": limits and getattr(limits.cycles[result.alg.name], op),
            "busy": measured.busy,
        }
        if result.alg not in QTESLA:
            figures["floor"] = round(getattr(floor.cycles(self.preset, result.alg.name), op))
        if result.first_case is not None:
            figures["case_0_cycles"] = result.first_case[op].cycles
            figures["case_0_attempts"] = result.first_case[op].attempts
        if result.alg in QTESLA:
            figures["attempts"] = measured.attempts
        elif op == "sign":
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

    def _cycles_table(
        self, among: Collection[Algorithm], built: Sequence[str], rivals: list[list[str]]
    ) -> str:
        def ours(label: str, figure: str, only: Sequence[str] = built) -> list[str]:
            return [
                label,
                *(cell(self.levels(op, figure, among)) if op in only else "" for op in built),
            ]

        groups = [
            [
                ours(f"Signet {self.preset.name}", "cycles"),
                ours("  known-answer case 0", "case_0_cycles"),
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
            rivals,
        ]
        rows: list[Any] = []
        for group in groups:
            if filled := [row for row in group if any(row[1:])]:
                rows += [*filled, SEPARATING_LINE]
        table = tabulate(
            rows[:-1],
            headers=["", *(TITLES[op] for op in built)],
            colalign=["left", *["right"] * len(built)],
            preserve_whitespace=True,
        )
        levels = " / ".join(result.alg.name for result in self.results if result.alg in among)
        return f"Cycles of {levels}, simulated in Verilator\n\n{table}"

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
