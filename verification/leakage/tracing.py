"""What the t-test asks of a window, which is a stretch of work on a simulated design."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from verification.registers import Register

TOGGLES = Path(__file__).with_name("toggles.hpp")

Numbers = NDArray[np.int64]
#: Of the toggles and of their squares, by cycle, watched register and power.
Sums = NDArray[np.uint32]


class Shown(NamedTuple):
    """This must be the same in every trace of a window."""

    cycles: int
    opened: object


class Tracer(Protocol):
    @property
    def watched(self) -> Sequence[Register]: ...

    def trace(self, fixed: bool, sums: Sums | None) -> Shown:
        """Run once with new masks, on the fixed secret or a random one."""


class Window(NamedTuple):
    library: Callable[[Mapping[str, bytes]], Path]  # from the RTL
    #: From that library, a generator, and whether secrets are split at all.
    tracer: Callable[[Path, np.random.Generator, bool], Tracer]


def places_to_watch(registers: Sequence[Register], wanted: Callable[[Register], bool]) -> list[int]:
    """By size, which makes counting fastest."""
    places = (place for place, each in enumerate(registers) if wanted(each))
    return sorted(places, key=lambda place: len(registers[place].data))
