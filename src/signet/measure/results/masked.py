"""Tables of the masked preset: what masking costs, and the published masked signers."""

from signet.flow.synth.xilinx import LABELS
from signet.measure.bench.published import MASKED_SIGNERS, SECOND_HAND
from signet.measure.bench.report import TITLES, cell, figure
from signet.measure.results import comparison
from signet.measure.results.markdown import table
from signet.measure.results.measurements import Measurements
from signet.spec import presets


def cost(measured: Measurements) -> str:
    builds = plain, masked = measured.of(presets.COMPACT), measured.of(presets.MASKED)
    rows = []
    for op, title in TITLES.items():
        before, after = (each.cycles.levels(op) for each in builds)
        factors = " / ".join(f"{a / b:.2f}" for a, b in zip(after, before, strict=True) if a and b)
        rows.append([f"{title}, cycles", cell(before), cell(after), factors])
    for key, label in LABELS.items():
        was, used = getattr(plain.area, key), getattr(masked.area, key)
        rows.append([label, f"{was:,g}", f"{used:,g}", f"{used / was:.2f}"])
    return table(["", *(f"`{each.preset.name}`" for each in builds), "Factor"], rows)


def rivals(measured: Measurements) -> str:
    ours = measured.of(presets.MASKED).cycles.levels("sign")
    rows = [["`masked`", "Key generation and signing, in hardware", cell(ours), ""]]
    for design in MASKED_SIGNERS:
        theirs = " / ".join(map(figure, design.sign))
        rows.append([design.name, design.masks, theirs, comparison.ratios(ours, design.sign)])
    headers = ["Design", "What is masked", "Signing, cycles", "Ours ÷ theirs"]
    return f"{table(headers, rows, text_columns=2)}\n\n{SECOND_HAND}"
