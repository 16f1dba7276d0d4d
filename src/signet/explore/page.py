"""One HTML file with every point, which needs no network."""

import json
from pathlib import Path

from plotly.offline import get_plotlyjs

from signet.explore.query import pareto_front
from signet.explore.report import Report, row

_TEMPLATE = Path(__file__).with_name("page.html")


def write(report: Report) -> bytes:
    kinds = {(point.alg, point.operation) for point in report.ours}
    fronts = {
        point
        for kind in kinds
        for point in pareto_front(p for p in report.ours if (p.alg, p.operation) == kind)
    }
    best = report.answer.recommendation
    data = {
        "points": [
            {**row(point), "front": point in fronts, "recommended": point is best}
            for point in report.ours + report.published
        ],
        "algorithms": report.query.algorithms,
        "operation": best.operation if best else report.query.operations[0],
        "limits": report.query.limits,
        "notes": [report.method, *report.warnings()],
    }
    # No text in the data can then end its script element.
    script = json.dumps(data).replace("<", "\\u003c")
    before, between, after = _TEMPLATE.read_text("utf-8").split("/* INSERT */")
    return f"{before}{script}{between}{get_plotlyjs()}{after}".encode()
