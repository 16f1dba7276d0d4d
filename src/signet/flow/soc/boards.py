"""The boards that the SoC goes on. Each has a folder in boards/, and a clock that can be set."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from signet.flow import export, sources
from signet.flow.soc.pll import MHZ, Clock, Pll, label
from signet.spec.errors import InputError

FOLDER = sources.ROOT / "boards"

#: By the value of the board's switches. This and the next are as in signet_soc_pkg.sv.
BAUD_RATES = (
    *(3_000_000, 2_000_000, 1_000_000, 921_600, 460_800, 230_400),
    *(115_200, 57_600, 38_400, 19_200, 9_600, 12_000_000),
)
MIN_BIT_CYCLES = 8
DEFAULT_BAUD = BAUD_RATES[0]

_PRIMITIVES = "primitives.sv"


@dataclass(frozen=True)
class Target:
    """A board, and the SoC's clock and RAM on it."""

    name: str
    title: str
    mhz: float
    pll: Pll
    pins: str  # the file of constraints
    vivado_scripts: tuple[str, ...] = ()
    ecp5_package: str | None = None  # if the open tools can build its bitstream
    ram_kib: int | None = None  # or else the engine decides

    @property
    def top(self) -> str:
        return f"signet_{self.name}"

    @property
    def folder(self) -> Path:
        return FOLDER / self.name

    @cached_property
    def clock(self) -> Clock:
        return self.pll.clock(self.mhz, f"the {self.title}'s PLL")

    def at(self, mhz: float | None) -> Self:
        """Return the board with another clock, if its PLL can make it and its UART can use it."""
        if mhz is None:
            return self
        _require_rate(DEFAULT_BAUD, mhz)
        changed = replace(self, mhz=mhz)
        return replace(changed, mhz=changed.clock.hz / MHZ)

    def switches(self, baud: int) -> int:
        """Return the value of the switches that selects a rate."""
        _require_rate(baud, self.mhz)
        return BAUD_RATES.index(baud)

    def top_level(self, soc: Mapping[str, int] = {}) -> dict[str, bytes]:
        """Return its file. Its defaults are the PLL's settings, and what it passes to the `soc`."""
        text = (self.folder / f"{self.top}.sv").read_bytes()
        passed = {name: value for name, value in soc.items() if f"({name})".encode() in text}
        for parameter, value in {**self.clock.parameters, **passed}.items():
            text = export.with_default(text, parameter, value)
        return {f"{self.top}.sv": text}

    def primitives(self) -> dict[str, bytes]:
        """Return stand-ins for the vendor's cells, for tools that read the RTL without them."""
        return {_PRIMITIVES: (self.folder / _PRIMITIVES).read_bytes()}


# The input dividers keep the phase detector at 19 MHz or more on the Artix-7, and 10 on the ECP5.
BASYS3 = Target(
    "basys3",
    "Basys 3",
    mhz=100,
    pll=Pll(100, input_divides=range(1, 6), multiplies=range(2, 65), vco_mhz=(800, 1600)),
    pins="basys3.xdc",
    vivado_scripts=("build.tcl", "program.tcl"),
)
ULX3S = Target(
    "ulx3s",
    "ULX3S",
    mhz=60,
    pll=Pll(25, input_divides=range(1, 3), multiplies=range(1, 129), vco_mhz=(400, 800)),
    pins="ulx3s.lpf",
    ecp5_package="CABGA381",
)
BOARDS = {each.name: each for each in (BASYS3, ULX3S)}
DEFAULT = BASYS3


def _require_rate(baud: int, mhz: float) -> None:
    if not mhz >= (least := baud * MIN_BIT_CYCLES / MHZ):
        raise InputError(
            f"the UART needs a clock of at least {label(least)} MHz for {baud:,} baud, "
            f"not {label(mhz)}"
        )
