"""Draws the t-test of each window over time, beside its control."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from verification.leakage.ttest import THRESHOLD, Verdict

_SHOWN = 0.5, 1000


def draw(verdicts: Mapping[str, tuple[Verdict, Verdict]], path: Path) -> None:
    figure = Figure(figsize=(10, 1 + 2 * -(-len(verdicts) // 4)), layout="constrained")
    for n, (window, (masked, unmasked)) in enumerate(verdicts.items()):
        axes = figure.add_subplot(-(-len(verdicts) // 4), min(4, len(verdicts)), n + 1)
        axes.plot(
            unmasked.by_cycle.clip(*_SHOWN),
            "C1",
            lw=0.5,
            label=f"Masks off, {unmasked.traces:,} traces",
        )
        axes.plot(masked.by_cycle.clip(*_SHOWN), "C0", lw=0.5, label="Masked")
        axes.axhline(THRESHOLD, color="black", ls="--", lw=0.8, label=f"Threshold, {THRESHOLD}")
        axes.set_title(f"{window.capitalize()}, {masked.traces:,} traces", size="medium")
        axes.set(yscale="log", ylim=_SHOWN)
    figure.supxlabel("Cycle")
    figure.supylabel("Largest |t| of any register, in both halves")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "signet"}):
        figure.savefig(path, metadata={"Date": None})
