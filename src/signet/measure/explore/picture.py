"""The query's points and their Pareto front, as a static picture."""

from collections.abc import Sequence
from io import BytesIO

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from matplotlib.transforms import Bbox

from signet.measure.explore.points import Point
from signet.measure.explore.query import pareto_front
from signet.measure.explore.report import Report
from signet.spec.presets import PRESETS

_OURS, _THEIRS = "#0b63b6", "#b3541e"
_MARKER_PIXELS = 4


def draw(report: Report) -> bytes:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.subplots()
    ours, theirs = report.answer.candidates, report.query.candidates(report.published)
    front = pareto_front(ours)
    own = "clock routed on an ECP5" if report.query.routed else "estimated clock"
    clock = f"at {report.query.mhz:g} MHz" if report.query.mhz else own
    axes.plot(*_place(ours), "o", color=_OURS, alpha=0.3, label=f"Signet: Yosys, {clock}")
    axes.plot(*_place(front), "o-", color=_OURS, drawstyle="steps-post", label="Its Pareto front")
    if theirs:
        label = "Published: Vivado, the authors' clock"
        axes.plot(*_place(theirs), "D", color=_THEIRS, markerfacecolor="none", label=label)
    if limit := report.query.max_lut:
        axes.axvline(limit, color="0.4", linestyle=":")
    if limit := report.query.max_us:
        axes.axhline(limit, color="0.4", linestyle=":")

    axes.set(title=report.title, xlabel="LUT", ylabel="Latency (µs)", xscale="log", yscale="log")
    axes.margins(x=0.15)
    if not ours and not theirs:  # A logarithmic axis finds no range of its own then.
        axes.set(xlim=(1_000, 100_000), ylim=(1, 1_000))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter(NullFormatter())
    axes.grid(color="0.92")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.draw_without_rendering()  # Names are placed in the final layout.
    _name(axes, [*ours, *theirs])

    image = BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "signet"}):
        figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()


def _place(points: Sequence[Point]) -> tuple[list[int], list[float]]:
    return [point.lut for point in points], [point.us for point in points]


def _is_named(point: Point) -> bool:
    is_preset = any(point.design == preset.name for preset in PRESETS)
    return is_preset or bool(point.variant) or point.source == "published"


def _name(axes: Axes, points: Sequence[Point]) -> None:
    """Put each name at the corner of its point where it covers least."""
    centres = [axes.transData.transform((point.lut, point.us)) for point in points]
    taken = [Bbox([centre, centre]).padded(_MARKER_PIXELS) for centre in centres]
    for point in filter(_is_named, points):
        labels = [
            axes.annotate(
                point.design,
                (point.lut, point.us),
                (5 * right, 4 * up),
                textcoords="offset points",
                horizontalalignment="left" if right > 0 else "right",
                verticalalignment="bottom" if up > 0 else "top",
                color=_THEIRS if point.source == "published" else _OURS,
                size=8,
            )
            for right, up in ((1, 1), (-1, -1), (1, -1), (-1, 1))
        ]
        labels.sort(key=lambda label: label.get_window_extent().count_overlaps(taken))
        taken.append(labels[0].get_window_extent())
        for label in labels[1:]:
            label.remove()
