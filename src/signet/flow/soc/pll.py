"""Finds the settings with which an FPGA's PLL makes a clock from the board's oscillator."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from signet.spec.errors import InputError

MHZ = 1_000_000

_OUTPUT_DIVIDES = range(1, 129)
_MAX_HZ = 400 * MHZ


class Clock(NamedTuple):
    hz: int
    parameters: dict[str, int]  # of the board's top level

    @property
    def mhz(self) -> str:
        return label(self.hz / MHZ)


@dataclass(frozen=True)
class Pll:
    """It divides the oscillator's clock, multiplies that up to its VCO's, and divides again."""

    oscillator_mhz: int
    input_divides: range
    multiplies: range
    vco_mhz: tuple[int, int]

    def clocks(self) -> list[Clock]:
        """Return every clock that it can make, slowest first.

        Of several settings, the one with the least input divider has the least jitter, and then
        the one nearest the middle of the VCO's range has the most margin.
        """
        low, high = self.vco_mhz
        loops = [
            (divide, multiply, vco)
            for divide, multiply in product(self.input_divides, self.multiplies)
            if low <= (vco := Fraction(self.oscillator_mhz * multiply, divide)) <= high
        ]
        loops.sort(key=lambda loop: (loop[0], abs(2 * loop[2] - low - high)))
        best: dict[int, dict[str, int]] = {}
        for (divide, multiply, vco), output in product(loops, _OUTPUT_DIVIDES):
            settings = {"InputDivide": divide, "Multiply": multiply, "OutputDivide": output}
            best.setdefault(int(vco * MHZ) // output, settings)
        return [Clock(hz, best[hz]) for hz in sorted(best) if hz <= _MAX_HZ]

    def clock(self, mhz: float, owner: str) -> Clock:
        """Return the clock that is `mhz` to the nearest kilohertz."""
        clocks = self.clocks()
        if exact := [each for each in clocks if each.mhz == label(mhz)]:
            return exact[0]
        below = [each for each in clocks if each.hz < mhz * MHZ]
        nearest = " or ".join(each.mhz for each in [*below[-1:], *clocks[len(below) :][:1]])
        raise InputError(f"{owner} cannot make {label(mhz)} MHz: the nearest is {nearest} MHz")


def label(mhz: float) -> str:
    return f"{round(mhz, 3):g}"
