"""The RTL's names for the nets and cells of a netlist, which synthesis mostly numbers."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

# What nextpnr appends to the name of a net at a pin, or of a cell that it splits.
_PACKING_SUFFIX = re.compile(r"\$(TRELLIS_IO|CCU2_|DPRAM_|RAMW_)\w*$")


class Names(NamedTuple):
    nets: dict[str, str]
    cells: dict[str, str]

    def net(self, name: str) -> str:
        """Return the RTL's name, or nothing for a net that synthesis made."""
        return self.nets.get(_PACKING_SUFFIX.sub("", name), "")

    def cell(self, name: str) -> str:
        return self.cells.get(_PACKING_SUFFIX.sub("", name), name)


def read(module: dict[str, Any]) -> Names:
    """Name each net of a module of Yosys's JSON, and each cell after what it drives."""
    aliases: defaultdict[int | str, list[str]] = defaultdict(list)
    for name, wire in module["netnames"].items():
        for index, bit in enumerate(wire["bits"], wire.get("offset", 0)):
            if isinstance(bit, int):
                aliases[bit].append(f"{name}[{index}]" if len(wire["bits"]) > 1 else name)
    best = {
        bit: min(written, key=_preference)
        for bit, names in aliases.items()
        if (written := [name for name in names if "$" not in name])
    }
    cells = {}
    for name, cell in module["cells"].items():
        driven = (
            best[bit]
            for port, direction in cell["port_directions"].items()
            if direction == "output"
            for bit in cell["connections"].get(port, ())
            if bit in best
        )
        # A memory keeps its own name.
        cells[name] = name if "$" not in name else next(driven, cell["type"])
    return Names({name: best[bit] for bit in best for name in aliases[bit]}, cells)


def _preference(name: str) -> tuple[bool, bool, int]:
    """A register's own name says most, then that of an output, then the shortest."""
    return not re.search(r"_q\b", name), not re.search(r"_o\b", name), len(name)
