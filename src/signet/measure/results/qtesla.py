"""The table of qTESLA's twelve cells, beside the published study."""

from signet.measure.bench.published import SONI, SONI_NOTE
from signet.measure.bench.report import TITLES
from signet.measure.results import ours
from signet.measure.results.markdown import table
from signet.measure.results.measurements import Measurements
from signet.spec import presets
from signet.spec.algorithms import QTESLA


def cycles(measured: Measurements) -> str:
    report = measured.of(presets.FULL).cycles
    rows = []
    for op, title in TITLES.items():
        for alg in QTESLA:
            mean, attempts, first, first_attempts = (
                report.levels(op, key, [alg])[0]
                for key in ("cycles", "attempts", "case_0_cycles", "case_0_attempts")
            )
            theirs = getattr(presets.SONI_CYCLES[alg.name], op)
            rows.append(
                [
                    f"{title}, {alg}",
                    ours.marked_cycles(report, op, [alg]) + _passes(attempts),
                    f"{first:,}{_passes(first_attempts)}" if first else "-",
                    f"{theirs:,}",
                    *(f"{theirs / count:,.1f}" if count else "-" for count in (mean, first)),
                ]
            )
    headers = ["Cycles of `full`", "Mean", "Case 0", SONI, "Theirs ÷ mean", "Theirs ÷ case 0"]
    return f"{table(headers, rows)}\n\n{SONI_NOTE}"


def _passes(count: float | None) -> str:
    return f" ({count:g})" if count else ""
