"""Runs the benchmark and the synthesis of every build that the page of results shows."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from signet.backends.sim import simulator
from signet.device import Device
from signet.flow import cache, synth
from signet.flow.synth import ecp5
from signet.measure import bench
from signet.measure.bench import timeline
from signet.spec import algorithms, presets
from signet.spec.algorithms import Algorithm
from signet.spec.presets import Preset

WITH_KEY_CACHE = presets.COMPACT.with_parameters({"KeyCache": 1})
GAINING_FALCON = (presets.COMPACT, presets.VERIFY_TINY)
WITH_FALCON = [preset.with_parameters({"Falcon": 1}) for preset in GAINING_FALCON]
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
    with_falcon: Sequence[tuple[Build, Build]]  # a preset, and the same with Falcon switched on
    routed: Sequence[ecp5.Report]
    picture: bytes  # SVG

    def of(self, preset: Preset) -> Build:
        return next(build for build in self.builds if build.preset.name == preset.name)

    def having(self, algorithms: Collection[Algorithm]) -> list[Build]:
        return [build for build in self.builds if build.preset.has(algorithms)]

    def over_limit(self) -> list[str]:
        return [each.preset.name for each in self.builds if not (each.cycles.ok and each.area.ok)]


def take(vectors: Path | None) -> Measurements:
    wanted = [*presets.PRESETS, WITH_KEY_CACHE, *WITH_FALCON]
    # Every benchmark comes first, as a fault there should not wait for an hour of synthesis.
    cycles = [_benchmark(preset, vectors) for preset in wanted]
    picture = timeline.record(*PICTURED).draw("svg")
    built = {each.preset.name: each for each in map(Build, cycles, map(synth.run, wanted))}
    pairs = zip(GAINING_FALCON, WITH_FALCON, strict=True)
    return Measurements(
        simulator.version(),
        [built[preset.name] for preset in presets.PRESETS],
        built[WITH_KEY_CACHE.name],
        [(built[plain.name], built[both.name]) for plain, both in pairs],
        [*map(ecp5.run, ROUTED)],
        picture,
    )


def _benchmark(preset: Preset, vectors: Path | None) -> bench.Report:
    cache.announce(f"measuring the cycles of {preset.name}")
    with Device.open(preset=preset) as device:
        return bench.run(device, vectors)
