"""Tables of Falcon: beside the published designs, added to ML-DSA, and against it in a client."""

from signet.flow.synth.xilinx import LABELS
from signet.measure.bench.published import FALCON_DESIGNS
from signet.measure.bench.report import cell, figure
from signet.measure.results import comparison, ours
from signet.measure.results.markdown import table
from signet.measure.results.measurements import Measurements
from signet.spec import presets
from signet.spec.algorithms import FALCON, ML_DSA

_RIVALS = {
    "falcon-fast": "Beckwith et al., Falcon VER-HS",
    "falcon-tiny": "Beckwith et al., Falcon VER-LW",
}
# For each size of client, its build for ML-DSA and its build for Falcon.
_CLIENTS = (
    (presets.VERIFY_FAST, presets.FALCON_FAST),
    (presets.VERIFY_TINY, presets.FALCON_TINY),
)
# NIST's security categories.
_CATEGORIES = {"Falcon-512": 1, "ML-DSA-44": 2, "ML-DSA-65": 3, "ML-DSA-87": 5, "Falcon-1024": 5}


def cycles(measured: Measurements) -> str:
    rows = [
        [
            f"`{report.preset.name}`",
            ours.marked_cycles(report, "verify", FALCON),
            cell(report.levels("verify", "limit", FALCON)),
            cell(report.levels("verify", "max_cycles", FALCON)),
        ]
        for report, _ in [*measured.having(FALCON), *(both for _, both in measured.with_falcon)]
    ]
    return table(["Build", "Verification", "Limit", "Longest seen"], rows)


def rivals(measured: Measurements) -> str:
    designs = {design.name: design for design in FALCON_DESIGNS}
    rows = []
    for preset, rival in _RIVALS.items():
        (report, area), design = measured.of(presets.lookup(preset)), designs[rival]
        counts = report.levels("verify", among=FALCON)
        our = _figures(counts, [area.lut] * len(FALCON), area.dsp, area.bram)
        their = _figures(design.verify, design.lut, design.dsp, design.bram)
        rows += [
            [f"`{preset}`", *map(_shown, our)],
            [rival, *map(_shown, their)],
            ["Ours ÷ theirs", *map(comparison.ratios, our, their)],
        ]
    return table(["Design", "Cycles", "LUT", "DSP", "BRAM", "LUT x cycles, millions"], rows)


def added(measured: Measurements) -> str:
    rows = []
    for plain, both in measured.with_falcon:
        before, after = (cell(each.cycles.levels("verify")) for each in (plain, both))
        area = ours.added_area(plain.area, both.area)
        rows += [[*row, count] for row, count in zip(area, (before, after, ""), strict=True)]
    return table(["Build", *LABELS.values(), "ML-DSA verification, cycles"], rows)


def client_bytes(measured: Measurements) -> str:
    rows = []
    for preset, family in zip(_CLIENTS[0], (ML_DSA, FALCON), strict=True):
        for alg in family:
            job = measured.of(preset).cycles.clients[alg]
            sizes = job.certificate_bytes, job.signature_bytes, job.transmitted_bytes
            counts = _CATEGORIES[alg.name], alg.public_key_bytes, *sizes
            rows.append([alg.name, *map(figure, counts)])
    headers = ["Security category", "Root's key, stored", "Certificate", "Signature", "Transmitted"]
    return table(["Algorithm", *headers], rows)


def client_cycles(measured: Measurements) -> str:
    rows = [
        [
            f"`{report.preset.name}`",
            alg.name,
            *map(figure, (job.certificate_cycles, job.message_cycles, job.cycles)),
            *(f"{used:,g}" for used in (area.lut, area.dsp, area.bram)),
        ]
        for pair in _CLIENTS
        for report, area in map(measured.of, pair)
        for alg, job in report.clients.items()
    ]
    headers = ["Certificate, cycles", "Message, cycles", "Both", "LUT", "DSP", "BRAM"]
    return table(["Preset", "Algorithm", *headers], rows)


def _figures(
    counts: comparison.Cell, luts: comparison.Cell, dsp: int, bram: float
) -> list[comparison.Cell]:
    pairs = zip(counts, luts, strict=True)
    products = [count * lut / 1e6 if count and lut else None for count, lut in pairs]
    return [counts, luts, [dsp], [bram], products]


def _shown(figures: comparison.Cell) -> str:
    """A figure that both degrees share stands once."""
    values = [value for value in dict.fromkeys(figures) if value is not None]
    return " / ".join(f"{round(value, 1 if value < 1000 else 0):,g}" for value in values)
