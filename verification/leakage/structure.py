"""Checks that the two shares meet only inside gadgets, and that no random bit has two users.

Each signet_crossing says to whom its output belongs. From there a side's label spreads through
every cell, whether or not the cell's function could pass it on.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from verification.leakage import design
from verification.leakage.netlist import Cell, Net, Netlist

_OPENED, _MASK, _GENERATED = design.constants("masking", "Opened", "Mask", "Generated")

#: Only here may one register's logic see both sides. The probing check covers it.
_MIXING = re.compile(r"\.u_chi\.g_side\[\d\]\.u_mixed\.")
_GATE = re.compile(r"\$_(AND|OR|XOR|XNOR|NOT|MUX)_|LUT\d|INV|MUXF\d")


class Crossing(NamedTuple):
    name: str
    domain: int


class Structure:
    def __init__(self, netlist: Netlist) -> None:
        self._netlist = netlist
        self.crossings: dict[Net, Crossing] = {
            net: Crossing(name, int(wire["attributes"]["signet_domain"], 2))
            for name, wire in netlist.wires.items()
            if "signet_domain" in wire["attributes"]
            for net in wire["bits"]
            if net in netlist.drivers
        }
        self._readers: dict[Net, list[Cell]] = defaultdict(list)
        for cell in netlist.cells:
            for net in cell.sources:
                self._readers[net].append(cell)
        self.sides = self._reached_from(0), self._reached_from(1)

    def findings(self) -> list[str]:
        return sorted({*self._meetings(), *self._exposures(), *self._reuses()})

    def _reached_from(self, domain: int) -> set[Net]:
        pending = [net for net, each in self.crossings.items() if each.domain == domain]
        reached = set(pending)
        while pending:
            for cell in self._readers[pending.pop()]:
                new = [
                    net for net in cell.outputs if net not in reached and net not in self.crossings
                ]
                reached.update(new)
                pending += new
        return reached

    def _meetings(self) -> Iterator[str]:
        """Only the first registers are named, since everything after them has both labels too."""
        both = self.sides[0] & self.sides[1]
        mixed: set[Net] = set()
        pending = [
            cell
            for cell in self._netlist.cells
            if all(
                any(net in side and net not in both for net in cell.sources) for side in self.sides
            )
        ]
        while pending:
            cell = pending.pop()
            output = cell.outputs[0]
            if _GATE.fullmatch(cell.kind):
                if output not in mixed:
                    mixed.add(output)
                    pending += self._readers[output]
            elif not (output in self.crossings and _MIXING.search(self.crossings[output].name)):
                yield f"both shares reach {self._netlist.name_of(output)}"
        if both - mixed:
            yield f"both shares reach {len(both - mixed):,} nets outside the gadgets"

    def _exposures(self) -> Iterator[str]:
        for port, nets in self._netlist.outputs.items():
            if any(side.intersection(nets) for side in self.sides):
                yield f"a share reaches the port {port}"

    def _reuses(self) -> Iterator[str]:
        users: dict[Net, set[str]] = defaultdict(set)
        taken: set[Net] = set()
        for net, (name, domain) in self.crossings.items():
            if domain != _MASK:
                continue
            (source,) = self._netlist.drivers[net].inputs["D"]
            origins = self._crossings_before(source)
            if {self.crossings[each].domain for each in origins} != {_GENERATED}:
                yield f"{name} takes something other than random bits"
            if source in taken:
                yield f"{name} takes a random bit that is already taken"
            taken.add(source)
            for origin in origins:
                users[origin].add(name)
        for names in users.values():
            if len(names) > 1:
                yield f"one random bit masks {min(names)} and {max(names)}"
        for net in self._reached_from(_GENERATED) & (self.sides[0] | self.sides[1]):
            yield f"an unclaimed random bit reaches {self._netlist.name_of(net)}"
            break

    def _crossings_before(self, net: Net) -> set[Net]:
        """But for the opened ones, which are public like the level that picks a mask's range."""
        pending, seen = [net], {net}
        while pending:
            net = pending.pop()
            if net not in self.crossings and net in self._netlist.drivers:
                new = set(self._netlist.drivers[net].sources) - seen
                seen |= new
                pending += new
        return {
            net for net in seen & self.crossings.keys() if self.crossings[net].domain != _OPENED
        }
