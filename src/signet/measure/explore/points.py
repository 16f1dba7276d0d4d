"""A point is one operation of one algorithm on one design, with the figures that follow."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import asdict

from signet.measure.bench.published import DESIGNS, FALCON_DESIGNS
from signet.measure.explore.measure import TRANSFORM
from signet.measure.explore.results import Result
from signet.spec import presets
from signet.spec.algorithms import FALCON, ML_DSA, QTESLA

#: NIST's security category, as the designers claim it.
LEVELS: dict[str, int | None] = {
    **dict(zip(map(str, ML_DSA + FALCON + QTESLA), (2, 3, 5, 1, 5, 1, 2, 3, 5), strict=True)),
    TRANSFORM: None,
}


@dataclass(frozen=True)
class Point:
    design: str
    source: Literal["measured", "stale", "published"]
    alg: str
    operation: str
    cycles: float
    mhz: float
    lut: int
    ff: int | None
    dsp: int
    bram: float
    wipe_cycles: int = 0
    delay_ns: float | None = None
    variant: str | None = None
    export: str | None = None
    clock: Literal["estimated", "routed", "given", "published"] = "published"  # `mhz`'s origin
    routed_mhz: float | None = None
    masked: bool = False

    @property
    def level(self) -> int | None:
        return LEVELS.get(self.alg)

    @property
    def us(self) -> float:
        return self.cycles / self.mhz

    @property
    def lut_ms(self) -> float:
        """Area times time."""
        return self.lut * self.us / 1000

    @property
    def ops_per_s_per_lut(self) -> float:
        """Back to back, so with the wipe between them."""
        return 1e6 * self.mhz / (self.cycles + self.wipe_cycles) / self.lut


def measured(result: Result, mhz: float | None, *, routed: bool = False) -> Iterator[Point]:
    """At `mhz`, or else at the build's estimated clock or its routed one, which it may lack."""
    if (area := result.area) is None or result.failure:
        return
    routed_mhz = result.routed.median if result.routed else None
    if not (at := mhz or (routed_mhz if routed else presets.estimated_mhz(area.delay_ns))):
        return
    build, stale = result.build, result.stale
    for alg, timings in result.timings.items():
        for operation, timing in timings.items() if alg in LEVELS else ():
            yield Point(
                design=build.name,
                source="stale" if stale else "measured",
                alg=alg,
                operation=operation,
                mhz=at,
                variant=build.variant if build.qtesla == (alg in map(str, QTESLA)) else None,
                export=build.export,
                clock="given" if mhz else "routed" if routed else "estimated",
                routed_mhz=routed_mhz,
                masked=not build.is_ntt and bool(build.design["Masked"]),
                **asdict(timing),
                **asdict(area),
            )


def published() -> Iterator[Point]:
    """Those with an area and a clock, both by Vivado. Dilithium's stand at ML-DSA's levels."""
    for design in DESIGNS:
        for operation in presets.SWITCHES:
            for alg, cycles in zip(ML_DSA, getattr(design, operation), strict=True):
                if cycles and (fpga := design.fpga):
                    figures = fpga.mhz, fpga.lut, fpga.ff, fpga.dsp, fpga.bram
                    yield Point(design.label, "published", alg.name, operation, cycles, *figures)
    for each in FALCON_DESIGNS:
        for falcon, cycles, lut in zip(FALCON, each.verify, each.lut, strict=True):
            area = lut, None, each.dsp, each.bram
            yield Point(each.name, "published", falcon.name, "verify", cycles, each.mhz, *area)
