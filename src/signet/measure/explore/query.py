"""A user's budget, and which points meet it. query.js takes the same steps on the page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Annotated, Literal

from msgspec import Meta, Struct

from signet.measure.explore.measure import TRANSFORM
from signet.measure.explore.numbers import MAX_LIMIT, MAX_MHZ, MIN_MHZ
from signet.measure.explore.points import LEVELS, Point
from signet.measure.explore.results import Operation
from signet.spec.algorithms import QTESLA
from signet.spec.errors import InputError

DEFAULT_ALGORITHM = "ML-DSA-65"
#: The figures of a point that can be limited, and their units.
LIMITED = {"us": "µs", "cycles": "cycles", "lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "BRAM"}

#: Where times hold: on an Artix-7 by an estimate, or on an ECP5 by routing.
DEFAULT_PART, ROUTED_PART = "xc7", "ecp5"
PARTS = {DEFAULT_PART: "Artix-7, estimated", ROUTED_PART: "ECP5, routed"}

Goal = Literal["area", "time", "area-time"]
_Limit = Annotated[float, Meta(ge=0, le=MAX_LIMIT)] | None

#: The figure that each goal minimizes.
COSTS = {"area": "lut", "time": "us", "area-time": "lut_ms"}
#: A limit on one of these is a deadline.
TIMES = ("us", "cycles")
#: Yosys's counts move this much with changes that add no logic.
NOISE = 0.01
TIE_BREAKERS = ("bram", "dsp")
NEAREST = 3


class Query(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    alg: str | None = None
    level: Annotated[int, Meta(ge=1, le=5)] | None = None
    operation: tuple[Operation, ...] = ()  # a build must have them all, and the slowest counts
    max_us: _Limit = None
    max_cycles: _Limit = None
    max_lut: _Limit = None
    max_ff: _Limit = None
    max_dsp: _Limit = None
    max_bram: _Limit = None
    mhz: Annotated[float, Meta(ge=MIN_MHZ, le=MAX_MHZ)] | None = None
    minimize: Goal | None = None
    part: str = DEFAULT_PART
    masked: bool = False  # only builds that protect their keys against power analysis

    def __post_init__(self) -> None:
        if self.alg is not None and self.level:
            raise InputError("give an algorithm or a level, not both")
        if not self.algorithms:
            raise InputError(f"no figures for {self.alg!r}: choose from {', '.join(LEVELS)}")
        if self.part not in PARTS:
            raise InputError(f"unknown part {self.part!r}: choose from {', '.join(PARTS)}")

    @property
    def routed(self) -> bool:
        return self.part == ROUTED_PART

    @property
    def algorithms(self) -> list[str]:
        if self.level:
            sound = LEVELS.keys() - map(str, QTESLA)
            return [
                alg for alg, level in LEVELS.items() if alg in sound and (level or 0) >= self.level
            ]
        wanted = DEFAULT_ALGORITHM if self.alg is None else self.alg
        return [alg for alg in LEVELS if alg.casefold() == wanted.casefold()]

    @property
    def operations(self) -> tuple[Operation, ...]:
        return self.operation or ("forward" if self.algorithms == [TRANSFORM] else "verify",)

    @property
    def limits(self) -> dict[str, float]:
        every = {figure: getattr(self, f"max_{figure}") for figure in LIMITED}
        return {figure: limit for figure, limit in every.items() if limit is not None}

    @property
    def goal(self) -> Goal:
        """With a deadline, the smallest that meets it; with only room to fill, the fastest."""
        timed = self.limits.keys() & TIMES
        return self.minimize or ("area" if timed else "time" if self.limits else "area-time")

    def excess(self, point: Point) -> dict[str, float]:
        """The figures that are over their limits, and by what factor."""
        figures = {figure: getattr(point, figure) for figure in self.limits}
        return {
            figure: figures[figure] / limit if limit else 1 + figures[figure]
            for figure, limit in self.limits.items()
            if figures[figure] > limit
        }

    def candidates(self, points: Iterable[Point]) -> list[Point]:
        """For each design and algorithm that has every operation, the slowest of them."""
        groups = defaultdict(list)
        for point in (each for each in points if each.masked or not self.masked):
            if point.alg in self.algorithms and point.operation in self.operations:
                groups[point.design, point.export, point.alg].append(point)
        whole = [group for group in groups.values() if len(group) == len(set(self.operations))]
        return [max(group, key=attrgetter("cycles")) for group in whole]


@dataclass(frozen=True)
class Answer:
    query: Query
    candidates: Sequence[Point]

    @property
    def front(self) -> list[Point]:
        return pareto_front(point for point in self.candidates if not self.query.excess(point))

    @property
    def recommendation(self) -> Point | None:
        """Of those that are best but for noise, the one with the least block RAM, then DSP."""
        figure, front = COSTS[self.query.goal], self.front
        cost = attrgetter(figure)
        bound = min(map(cost, front), default=0) * (1 + NOISE)
        tied = [point for point in front if cost(point) <= bound]
        return min(tied, key=attrgetter(*TIE_BREAKERS, figure), default=None)

    @property
    def nearest(self) -> list[Point]:
        """If nothing fits, those whose worst miss is least."""
        if self.front:
            return []
        return sorted(self.candidates, key=lambda p: max(self.query.excess(p).values()))[:NEAREST]


def pareto_front(points: Iterable[Point]) -> list[Point]:
    """Those that no other beats or equals in both LUTs and time, smallest first."""
    front: list[Point] = []
    for point in sorted(points, key=attrgetter("lut", "us")):
        if not front or point.us < front[-1].us:
            front.append(point)
    return front
