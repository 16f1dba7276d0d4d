"""One HTML file that answers any query on the report's builds, and needs no network."""

import json
from dataclasses import asdict
from pathlib import Path
from string import Template
from typing import get_args

from plotly.offline import get_plotlyjs

from signet.measure.explore import numbers, points, query
from signet.measure.explore.report import SHOWN, WORDS, Report
from signet.measure.explore.results import Operation
from signet.spec.algorithms import QTESLA

_FOLDER = Path(__file__).parent

# What the scripts need to know of the command's rules, so that they state none of it again.
_RULES = {
    "levels": points.LEVELS,
    "atLeast": {level: query.Query(level=level).algorithms for level in range(1, 6)},
    "withdrawn": [alg.name for alg in QTESLA],
    "operations": get_args(Operation),
    "parts": query.PARTS,
    "defaultPart": query.DEFAULT_PART,
    "routedPart": query.ROUTED_PART,
    "limited": query.LIMITED,
    "costs": query.COSTS,
    "times": query.TIMES,
    "noise": query.NOISE,
    "tieBreakers": query.TIE_BREAKERS,
    "nearest": query.NEAREST,
    "number": numbers.NUMBER,
    "fields": {figure: field._asdict() for figure, field in numbers.FIELDS.items()},
    "shown": SHOWN,
    "words": {
        **WORDS,
        "malformed": numbers.MALFORMED,
        "ambiguous": numbers.AMBIGUOUS,
        "out_of_range": numbers.OUT_OF_RANGE,
    },
}


def write(report: Report) -> bytes:
    asked = report.query
    # Unrounded, so that a point on a limit falls on the same side as in the command, and at the
    # estimated clocks, since the page has its own controls for a clock and a part.
    ours = [point for each in report.results for point in points.measured(each, None)]
    data = {
        "rules": _RULES,
        "ours": [*map(asdict, ours)],
        "published": [*map(asdict, report.published)],
        "tools": report.tools,
        "routingTools": report.routing_tools,
        "warnings": report.failed_and_stale(),
        "query": {
            "algorithms": asked.algorithms,
            "level": asked.level,
            "operations": asked.operations,
            "limits": asked.limits,
            "mhz": asked.mhz,
            "minimize": asked.minimize,
            "part": asked.part,
            "masked": asked.masked,
        },
    }
    page = Template(_read("page.html")).substitute(
        # No text in the data can then end its script element.
        data=json.dumps(data).replace("<", "\\u003c"),
        plotly=get_plotlyjs(),
        query=_read("query.js"),
        page=_read("page.js"),
    )
    return page.encode()


def _read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")
