"""Routes a preset, or the bare round, with each of the seeds whose median we publish."""

from collections.abc import Iterable
from statistics import median

from signet.flow.synth import ecp5
from signet.spec import presets
from signet.spec.presets import Preset


def of_preset(preset: Preset) -> list[ecp5.Report]:
    return [ecp5.run(preset, seed) for seed in presets.ROUTING[preset.name].seeds]


def of_bare_round() -> list[ecp5.Report]:
    return [ecp5.bare_round(seed) for seed in presets.BARE_ROUND_SEEDS]


def median_mhz(reports: Iterable[ecp5.Report]) -> float:
    return median(report.mhz for report in reports)
