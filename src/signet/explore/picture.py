"""The query's points and their Pareto front, as a static picture."""

from collections.abc import Sequence
from io import BytesIO

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from signet.explore.points import Point
from signet.explore.query import pareto_front
from signet.explore.report import Report

_OURS, _THEIRS = "#0b63b6", "#b3541e"


def draw(report: Report) -> bytes:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.subplots()
    ours, theirs = report.answer.candidates, report.query.candidates(report.published)
    front = pareto_front(ours)
    clock = f"at {report.query.mhz:g} MHz" if report.query.mhz else "estimated clock"
    axes.plot(*_place(ours), "o", color=_OURS, alpha=0.3, label=f"Signet: Yosys, {clock}")
    axes.plot(*_place(front), "o-", color=_OURS, drawstyle="steps-post", label="Its Pareto front")
    if theirs:
        label = "Published: Vivado, the authors' clock"
        axes.plot(*_place(theirs), "D", color=_THEIRS, markerfacecolor="none", label=label)
    _name(axes, [point for point in ours if "+" not in point.design], _OURS)
    _name(axes, theirs, _THEIRS)
    if limit := report.query.max_lut:
        axes.axvline(limit, color="0.4", linestyle=":")
    if limit := report.query.max_us:
        axes.axhline(limit, color="0.4", linestyle=":")

    axes.set(title=report.title, xlabel="LUT", ylabel="Latency (µs)", xscale="log", yscale="log")
    axes.margins(x=0.15)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter(NullFormatter())
    axes.grid(color="0.92")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)

    image = BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "signet"}):
        figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()


def _place(points: Sequence[Point]) -> tuple[list[int], list[float]]:
    return [point.lut for point in points], [point.us for point in points]


def _name(axes: Axes, points: Sequence[Point], colour: str) -> None:
    for point in points:
        at = point.lut, point.us
        axes.annotate(point.design, at, (5, 3), textcoords="offset points", color=colour, size=8)
