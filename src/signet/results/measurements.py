"""Runs the benchmark and the synthesis of every build that the page of results shows."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from signet import algorithms, bench, cache, presets, synth
from signet.bench import timeline
from signet.device import Device
from signet.presets import Preset
from signet.sim.build import VERILATOR_PROGRAM
from signet.synth import ecp5
from signet.toolchain import VERILATOR

WITH_KEY_CACHE = presets.COMPACT.with_parameters({"KeyCache": 1})
ROUTED = (presets.VERIFY_TINY, presets.COMPACT)
PICTURED = (presets.COMPACT, algorithms.lookup("ML-DSA-65"), "sign")


class Build(NamedTuple):
    cycles: bench.Report
    area: synth.Report

    @property
    def preset(self) -> Preset:
        return self.cycles.preset


class Measurements(NamedTuple):
    simulator: str
    builds: Sequence[Build]
    with_key_cache: Build
    routed: Sequence[ecp5.Report]
    picture: bytes  # SVG

    def of(self, preset: Preset) -> Build:
        return next(build for build in self.builds if build.preset.name == preset.name)

    def over_limit(self) -> list[str]:
        return [each.preset.name for each in self.builds if not (each.cycles.ok and each.area.ok)]


def take(vectors: Path | None) -> Measurements:
    wanted = [*presets.PRESETS, WITH_KEY_CACHE]
    # Every benchmark comes first, as a fault there should not wait for an hour of synthesis.
    cycles = [_benchmark(preset, vectors) for preset in wanted]
    picture = timeline.record(*PICTURED).draw("svg")
    *builds, with_key_cache = map(Build, cycles, map(synth.run, wanted))
    simulator = " ".join(VERILATOR.run(VERILATOR_PROGRAM, ["--version"]).split()[:2])
    return Measurements(simulator, builds, with_key_cache, [*map(ecp5.run, ROUTED)], picture)


def _benchmark(preset: Preset, vectors: Path | None) -> bench.Report:
    cache.announce(f"measuring the cycles of {preset.name}")
    with Device.open(preset=preset) as device:
        return bench.run(device, vectors)
