"""Area and delay of a build, from Yosys's synthesis for Xilinx 7-series cells."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tabulate import tabulate

from signet.flow.synth import hierarchy, yosys
from signet.flow.synth.cells import FLOW, area
from signet.spec import presets
from signet.spec.errors import ToolError
from signet.spec.presets import Preset

LABELS = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "BRAM", "delay_ns": "Delay (ns)"}
NETLIST = "netlist.json.gz"  # in the folder of the log

_COMMANDS = (
    FLOW + " -top {top}",
    "# The flow has left apart the modules that ask for it. Joining them changes no cell.",
    "setattr -mod -unset keep_hierarchy",
    "flatten",
    "hierarchy -top {top}",
    "tee -o cells.json stat -json",
    f"write_json {NETLIST}",
    "design -reset",
    f"read_json {NETLIST}",
    "# sta ignores carry chains unless the cell library is read again with its timing.",
    "read_verilog -overwrite -lib -specify +/xilinx/cells_sim.v",
    "hierarchy -top {top}",
    "tee -o timing.txt sta",
)


@dataclass(frozen=True)
class Step:
    """A cell on the critical path, and the net that it drives."""

    arrival_ns: float
    cell: str
    net: str


@dataclass(frozen=True)
class Report:
    preset: Preset
    tool: str
    lut: int
    ff: int
    dsp: int
    bram: float
    delay_ns: float
    cells: Mapping[str, int]
    critical_path: list[Step]
    log: Path
    modules: Sequence[hierarchy.Module] = ()  # from a run of its own

    @property
    def limits(self) -> dict[str, float]:
        if self.preset.limits is None:
            return {}
        limits = {key: getattr(self.preset.limits, key) for key in LABELS}
        return {key: limit for key, limit in limits.items() if limit is not None}

    @property
    def ok(self) -> bool:
        return not self._over_limit()

    def json(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "ok": self.ok,
            "tool": self.tool,
            "flow": FLOW,
            **{key: getattr(self, key) for key in LABELS},
            "limits": self.limits,
            "cells": dict(self.cells),
            "critical_path": [asdict(step) for step in self.critical_path],
            "modules": [module._asdict() for module in self.modules] or None,
            "log": str(self.log),
        }

    def text(self) -> str:
        figures = [
            (label, getattr(self, key), self.limits.get(key)) for key, label in LABELS.items()
        ]
        path = [(step.arrival_ns, step.cell, step.net) for step in self.critical_path]
        over = ", ".join(LABELS[key] for key in self._over_limit())
        name = self.preset.name
        within = f"{name} is within its limits." if self.limits else f"{name} has no limits."
        return "\n".join(
            [
                f"{name}, by {self.tool}: {FLOW}",
                "",
                tabulate(
                    figures,
                    headers=("", "Used", "Limit"),
                    floatfmt=",g",
                    intfmt=",",
                    numalign="right",
                ),
                "",
                *([hierarchy.table(self.modules), ""] if self.modules else []),
                "Critical path (cell delays without routing, so not a clock period)",
                "",
                tabulate(path, headers=("ns", "Cell", "Drives"), floatfmt=".3f"),
                "",
                f"Yosys's log: {self.log}",
                f"OVER THE LIMIT: {over}." if over else within,
            ]
        )

    def _over_limit(self) -> list[str]:
        return [key for key, limit in self.limits.items() if getattr(self, key) > limit]


def run(
    preset: str | Preset | None = None, *, modules: bool = False, design: yosys.Design | None = None
) -> Report:
    """Synthesize a build, or read the result for the same RTL from the cache.

    `modules` adds the area of each module, which takes a second run. `design` takes the engine's
    place.
    """
    preset = presets.lookup(preset)
    design = design or yosys.engine()
    commands = [command.format(top=design.top) for command in _COMMANDS]
    # Only with the hierarchy does the reader pass on the RTL's `keep_hierarchy`.
    folder = yosys.run(preset, "for Xilinx 7-series", commands, design=design, hierarchy=True)
    cells = json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"]
    used = area(cells)
    delay_ns, path = _timing((folder / "timing.txt").read_text())
    return Report(
        preset,
        tool=yosys.version(),
        lut=int(used["lut"]),
        ff=int(used["ff"]),
        dsp=int(used["dsp"]),
        bram=used["bram"],
        delay_ns=delay_ns,
        cells=cells,
        critical_path=path,
        log=folder / yosys.LOG,
        modules=hierarchy.run(preset) if modules else (),
    )


def _timing(report: str) -> tuple[float, list[Step]]:
    """Read sta's report, which lists the path from its end: a cell, then the net that feeds it."""
    latest = re.search(r"^Latest arrival time in '.*' is (\d+):\n((?:.+\n)+)", report, re.MULTILINE)
    if latest is None:
        raise ToolError("Yosys found no timing path")
    steps, net = [], ""
    for line in latest[2].splitlines():
        if cell := re.fullmatch(r" *(\d+) +(.*) \((.*)\)", line):
            steps.append(Step(int(cell[1]) / 1000, cell[3], net or cell[2].lstrip("\\")))
            net = ""
        elif line.startswith(" "):
            net = line.strip().lstrip("\\")
    return int(latest[1]) / 1000, steps[::-1]
