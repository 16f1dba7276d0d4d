"""The longest path to every register, from the delays that nextpnr writes as SDF.

nextpnr itself reports only the longest of all.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from graphlib import TopologicalSorter
from typing import NamedTuple

# A delay is min:typical:max in picoseconds, and the first of two is the rising one, or the setup.
_MAX = r"\(-?\d+:-?\d+:(-?\d+)\)"
_ENTRY = re.compile(
    rf"\(INSTANCE (\S*)\)$|\(INTERCONNECT (\S+)/(\w+) (\S+)/(\w+) {_MAX}"
    rf"|\(IOPATH (\w+) (\w+) {_MAX}|\(SETUPHOLD \(posedge (\w+)\) \(\w+ \w+\) {_MAX}",
    re.MULTILINE,
)
_CLOCK_PORT = re.compile(r"CLK\w?|WCK")


class Pin(NamedTuple):
    cell: str
    port: str


class Timing:
    def __init__(self, sdf: str) -> None:
        drivers: defaultdict[Pin, dict[Pin, int]] = defaultdict(dict)
        self._setups: dict[Pin, int] = {}
        self._arrivals: dict[Pin, int] = {}
        self._before: dict[Pin, Pin] = {}
        cell = ""
        for entry in _ENTRY.finditer(sdf.replace("\\", "")):
            match [group for group in entry.groups() if group is not None]:
                case [instance]:
                    cell = instance
                case [port, setup]:
                    self._setups[Pin(cell, port)] = int(setup)
                case [clock, port, delay] if _CLOCK_PORT.fullmatch(clock):
                    self._arrivals[Pin(cell, port)] = int(delay)
                case [source, port, delay]:
                    drivers[Pin(cell, port)][Pin(cell, source)] = int(delay)
                case [source_cell, source, sink_cell, port, delay]:
                    drivers[Pin(sink_cell, port)][Pin(source_cell, source)] = int(delay)

        for pin in TopologicalSorter(drivers).static_order():
            for driver, ps in drivers.get(pin, {}).items():
                # What only the chip's pins drive has no arrival.
                if driver in self._arrivals:
                    arrival = self._arrivals[driver] + ps
                    if arrival > self._arrivals.get(pin, -1):
                        self._arrivals[pin], self._before[pin] = arrival, driver

    def periods_ns(self) -> dict[Pin, float]:
        """Return the clock period that each input of a register or a memory needs."""
        return {
            pin: (self._arrivals[pin] + setup) / 1000
            for pin, setup in self._setups.items()
            if pin in self._arrivals
        }

    def path(self, end: Pin) -> Iterator[tuple[float, Pin]]:
        """Yield the pins from a register's output to `end`, each with its arrival in ns."""
        if end in self._before:
            yield from self.path(self._before[end])
        yield self._arrivals[end] / 1000, end
