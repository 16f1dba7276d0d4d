"""The core's cycles, area and delay at n = 256 and 23 bits, beside Malal's design."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tabulate import tabulate

from signet.flow import sources
from signet.flow.synth import xilinx, yosys
from signet.ntt.core import Core
from signet.spec.ntt_design import TOP, Build
from signet.spec.ntt_ring import Ring
from signet.spec.presets import DELAY_NS, Preset

MODULUS = 8380417
_LABELS = {
    **{"forward": "Forward", "inverse": "Inverse", "pointwise": "Pointwise"},
    **{"load": "Load", "read": "Read", **xilinx.LABELS},
}


class _Published(NamedTuple):
    forward: int
    inverse: int
    lut: int  # of the inverse transform, which is the larger
    dsp: int
    bram: int  # of the inverse transform, which has fewer than the forward one


#: By butterflies. On a Virtex UltraScale+, by Vivado.
_MALAL = {
    2: _Published(603, 742, 2405, 10, 4),
    4: _Published(347, 422, 4734, 20, 8),
    8: _Published(219, 262, 7864, 40, 16),
    16: _Published(155, 182, 15885, 80, 32),
}
CYCLE_LIMITS = {2: 540, 4: 290, 8: 195, 16: 155}


def limits(butterflies: int) -> dict[str, float]:
    either_way = dict.fromkeys(("forward", "inverse"), CYCLE_LIMITS[butterflies])
    return {**_MALAL[butterflies]._asdict(), **either_way, "delay_ns": DELAY_NS}


@dataclass(frozen=True)
class Report:
    tool: str | None  # of synthesis, if any
    figures: Mapping[int, Mapping[str, float]]  # by butterflies

    @property
    def misses(self) -> list[str]:
        return [
            f"{_LABELS[key]} with {butterflies} butterflies"
            for butterflies, figures in self.figures.items()
            for key, limit in limits(butterflies).items()
            if figures.get(key, 0) > limit
        ]

    @property
    def ok(self) -> bool:
        return not self.misses

    def json(self) -> dict[str, Any]:
        builds = [
            {"butterflies": butterflies, **figures, "limits": limits(butterflies)}
            for butterflies, figures in self.figures.items()
        ]
        return {"ok": self.ok, "tool": self.tool, "builds": builds}

    def text(self) -> str:
        rows = []
        for butterflies, figures in self.figures.items():
            for name, row in (
                (f"{butterflies} butterflies", figures),
                ("limit", limits(butterflies)),
                ("Malal", _MALAL[butterflies]._asdict()),
            ):
                rows.append([name, *(f"{row[key]:,g}" if key in row else "" for key in figures)])
        headers = ["", *(_LABELS[key] for key in figures)]
        table = tabulate(
            rows, headers, "pipe", disable_numparse=True, colglobalalign="right", colalign=["left"]
        )
        tools = "Cycles by Verilator" + (f"; area and delay by {self.tool}" if self.tool else "")
        verdict = "Every limit holds." if self.ok else f"OVER THE LIMIT: {', '.join(self.misses)}."
        return f"{table}\n\n{tools}. {verdict}"


def run(counts: Sequence[int], *, synthesize: bool) -> Report:
    figures: dict[int, dict[str, float]] = {count: {**cycles(Build(count))} for count in counts}
    for count in counts if synthesize else ():
        used = area(Build(count))
        figures[count] |= {key: getattr(used, key) for key in xilinx.LABELS}
    return Report(yosys.version() if synthesize else None, figures)


def area(build: Build) -> xilinx.Report:
    design = yosys.Design(TOP, sources.read_ntt(), {})
    return xilinx.run(Preset(build.name, build.parameters), design=design)


def cycles(build: Build) -> dict[str, int]:
    a = random.Random(0).choices(range(MODULUS), k=build.max_degree)
    with Core(Ring(MODULUS), build) as core:
        core.pointwise(a, a)
        pointwise = core.cycles["pointwise"]
        transformed = core.forward(a)
        forward = core.cycles["forward"]
        core.inverse(transformed)
        one_way = {key: core.cycles[key] for key in ("load", "read")}
        inverse = core.cycles["inverse"]
    return {"forward": forward, "inverse": inverse, "pointwise": pointwise, **one_way}
