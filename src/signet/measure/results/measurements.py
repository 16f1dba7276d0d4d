"""Runs the benchmark and the synthesis of every build that the page of results shows."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from signet.backends.sim import simulator
from signet.device import Device
from signet.flow import cache, synth
from signet.flow.synth import ecp5
from signet.measure import bench, routing
from signet.measure.bench import timeline
from signet.measure.budgets import BUDGETS, Budget
from signet.spec import algorithms, presets
from signet.spec.algorithms import Algorithm
from signet.spec.presets import Preset

WITH_KEY_CACHE = presets.COMPACT.with_parameters({"KeyCache": 1})
FOR_LOADED_KEYS = presets.VERIFY_TINY.with_parameters(presets.FOR_LOADED_KEYS)
GAINING_FALCON = (presets.COMPACT, presets.VERIFY_TINY)
WITH_FALCON = [preset.with_parameters({"Falcon": 1}) for preset in GAINING_FALCON]
ROUTED = tuple(map(presets.lookup, presets.ROUTING))
PICTURED = (presets.COMPACT, algorithms.lookup("ML-DSA-65"), "sign")


class Build(NamedTuple):
    cycles: bench.Report
    area: synth.Report

    @property
    def preset(self) -> Preset:
        return self.cycles.preset

    @property
    def wipe_limit(self) -> int | None:
        return self.preset.limits.wipe_cycles if self.preset.limits else None

    @property
    def ok(self) -> bool:
        counted = (each for result in self.cycles.results for each in result.operations.values())
        limit = self.wipe_limit
        wipes = limit is None or all(each.wipe_cycles <= limit for each in counted)
        return self.cycles.ok and self.area.ok and wipes

    def beats(self, budget: Budget) -> bool:
        fits = all(getattr(self.area, key) <= most for key, most in budget.resources.items())
        counts = (
            pair
            for op, theirs in budget.cycles.items()
            for pair in zip(self.cycles.levels(op, among=budget.algorithms), theirs, strict=True)
        )
        faster = all(their is None or (our is not None and our < their) for our, their in counts)
        return fits and faster and self.area.delay_ns <= presets.DELAY_NS


class Measurements(NamedTuple):
    simulator: str
    builds: Sequence[Build]
    with_key_cache: Build
    with_falcon: Sequence[tuple[Build, Build]]  # a preset, and the same with Falcon switched on
    routed: Sequence[ecp5.Report]  # one for each preset and seed
    picture: bytes  # SVG
    bare_round: Sequence[ecp5.Report] = ()
    budgets: Sequence[tuple[Budget, Build]] = ()
    for_loaded_keys: Build | None = None

    def of(self, preset: Preset) -> Build:
        return next(build for build in self.builds if build.preset.name == preset.name)

    def having(self, algorithms: Collection[Algorithm]) -> list[Build]:
        return [build for build in self.builds if build.preset.has(algorithms)]

    def routes(self) -> dict[str, list[ecp5.Report]]:
        """The reports of each routed preset's seeds, by its name."""
        routes: dict[str, list[ecp5.Report]] = {}
        for report in self.routed:
            routes.setdefault(report.preset.name, []).append(report)
        return routes

    def routed_mhz(self) -> dict[str, float]:
        return {name: routing.median_mhz(reports) for name, reports in self.routes().items()}

    def too_slow(self) -> list[str]:
        """The presets whose routed clock is under its limit."""
        clocks = self.routed_mhz()
        return [
            name
            for name, (_, least) in presets.ROUTING.items()
            if least and name in clocks and clocks[name] < least
        ]

    def over_limit(self) -> list[str]:
        slow = self.too_slow()
        over = [each for each in self.builds if not each.ok or each.preset.name in slow]
        over += [build for budget, build in self.budgets if not build.beats(budget)]
        return [each.preset.name for each in over]


def take(vectors: Path | None) -> Measurements:
    wanted = [*presets.PRESETS, WITH_KEY_CACHE, FOR_LOADED_KEYS, *WITH_FALCON]
    wanted += [budget.build for budget in BUDGETS]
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
        [report for preset in ROUTED for report in routing.of_preset(preset)],
        picture,
        routing.of_bare_round(),
        [(budget, built[budget.build.name]) for budget in BUDGETS],
        built[FOR_LOADED_KEYS.name],
    )


def _benchmark(preset: Preset, vectors: Path | None) -> bench.Report:
    cache.announce(f"measuring the cycles of {preset.name}")
    with Device.open(preset=preset) as device:
        return bench.run(device, vectors)
