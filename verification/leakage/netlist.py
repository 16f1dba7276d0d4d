"""Flat netlists from Yosys: of single gates straight from the RTL, or of 7-series cells."""

import gzip
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from signet.flow.synth import xilinx, yosys
from signet.spec.presets import Preset

Net = int | str  # a constant is a string

# Nothing here merges, moves or regroups logic.
_TO_GATES = (
    "setattr -mod -unset keep_hierarchy",
    "flatten",
    "opt_expr",
    "opt_clean",
    "memory_collect",
    "techmap",
    "dffunmap",
    "opt_expr",
    "opt_clean",
    f"write_json {xilinx.NETLIST}",
)


class Cell(NamedTuple):
    kind: str
    inputs: dict[str, list[Net]]
    outputs: list[Net]

    @property
    def sources(self) -> list[Net]:
        return [net for nets in self.inputs.values() for net in nets]


class Netlist:
    def __init__(self, folder: Path, top: str) -> None:
        module = json.loads(gzip.decompress((folder / xilinx.NETLIST).read_bytes()))["modules"][top]
        self.wires: dict[str, Any] = module["netnames"]
        self.inputs, self.outputs = (
            {
                name: port["bits"]
                for name, port in module["ports"].items()
                if port["direction"] == way
            }
            for way in ("input", "output")
        )
        self.cells = [_cell(each) for each in module["cells"].values() if each["connections"]]
        self.drivers = {net: cell for cell in self.cells for net in cell.outputs}

    def name_of(self, net: Net) -> str:
        names = (name for name, wire in self.wires.items() if net in wire["bits"])
        return min(
            names, key=lambda name: (name.startswith("$"), not name.endswith("_q"), len(name))
        )


def elaborated(top: str, rtl: Mapping[str, bytes], parameters: Mapping[str, int] = {}) -> Netlist:
    design = yosys.Design(top, rtl, {})
    folder = yosys.run(
        Preset(top, parameters), "to gates", _TO_GATES, design=design, hierarchy=True
    )
    return Netlist(folder, top)


def synthesized(top: str, rtl: Mapping[str, bytes], build: Preset) -> Netlist:
    return Netlist(xilinx.run(build, design=yosys.Design(top, rtl, {})).log.parent, top)


def _cell(cell: dict[str, Any]) -> Cell:
    ways, pins = cell["port_directions"], cell["connections"]
    inputs = {pin: nets for pin, nets in pins.items() if ways[pin] == "input"}
    return Cell(cell["type"], inputs, [net for pin in pins.keys() - inputs for net in pins[pin]])
