"""Area and delay of a preset, from Yosys's synthesis for Xilinx 7-series cells."""

import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tabulate import tabulate

from signet import cache, presets, sources
from signet.errors import ToolError
from signet.presets import Preset
from signet.toolchain import YOSYS

FLOW = "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf"

# What one cell of each type occupies.
_COSTS: dict[str, dict[str, float]] = {
    "lut": {
        **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
        **{"INV": 1, "SRL16E": 1, "SRLC16E": 1, "SRLC32E": 1},
        **{"RAM32X1S": 1, "RAM64X1S": 1, "RAM128X1S": 2, "RAM256X1S": 4},
        **{"RAM32X1D": 2, "RAM64X1D": 2, "RAM128X1D": 4, "RAM32M": 4, "RAM64M": 4},
    },
    "ff": {"FDRE": 1, "FDSE": 1, "FDCE": 1, "FDPE": 1},
    "dsp": {"DSP48E1": 1},
    "bram": {"RAMB18E1": 0.5, "RAMB36E1": 1},
}
# These lie beside the LUTs in a slice, or are no logic at all.
_FREE = {"CARRY4", "MUXF7", "MUXF8", "GND", "VCC", "$scopeinfo"}

_LABELS = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "BRAM", "delay_ns": "Delay (ns)"}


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

    @property
    def limits(self) -> dict[str, float]:
        return {key: getattr(self.preset.limits, key) for key in _LABELS if key != "ff"}

    @property
    def ok(self) -> bool:
        return not self._over_limit()

    def json(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "ok": self.ok,
            "tool": self.tool,
            "flow": FLOW,
            **{key: getattr(self, key) for key in _LABELS},
            "limits": self.limits,
            "cells": dict(self.cells),
            "critical_path": [asdict(step) for step in self.critical_path],
            "log": str(self.log),
        }

    def text(self) -> str:
        figures = [
            (label, getattr(self, key), self.limits.get(key)) for key, label in _LABELS.items()
        ]
        path = [(step.arrival_ns, step.cell, step.net) for step in self.critical_path]
        over = ", ".join(_LABELS[key] for key in self._over_limit())
        name = self.preset.name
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
                "Critical path (cell delays without routing, so not a clock period)",
                "",
                tabulate(path, headers=("ns", "Cell", "Drives"), floatfmt=".3f"),
                "",
                f"Yosys's log: {self.log}",
                f"OVER THE LIMIT: {over}." if over else f"{name} is within its limits.",
            ]
        )

    def _over_limit(self) -> list[str]:
        return [key for key, limit in self.limits.items() if getattr(self, key) > limit]


def run(preset: str | Preset | None = None) -> Report:
    """Synthesize a preset, or read the result for the same RTL from the cache."""
    preset = presets.lookup(preset)
    rtl = sources.read()
    script = _script(preset, rtl)
    version = YOSYS.run("yosys", ["-V"]).strip()
    name = f"synthesis/{preset.name}-{cache.fingerprint(rtl, script, version)}"
    folder = cache.entry(name, partial(_synthesize, preset, rtl, script))

    cells = json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"]
    used = area(cells)
    delay_ns, path = _timing((folder / "timing.txt").read_text())
    return Report(
        preset,
        tool=version.partition(" (")[0],
        lut=int(used["lut"]),
        ff=int(used["ff"]),
        dsp=int(used["dsp"]),
        bram=used["bram"],
        delay_ns=delay_ns,
        cells=cells,
        critical_path=path,
        log=folder / "yosys.log",
    )


def area(cells: Mapping[str, int]) -> dict[str, float]:
    """Add up the resources of a netlist, given the number of cells of each type."""
    if unknown := set(cells).difference(_FREE, *_COSTS.values()):
        raise ToolError(f"the netlist has cells of unknown area: {', '.join(sorted(unknown))}")
    return {
        resource: sum(cost * cells.get(cell, 0) for cell, cost in costs.items())
        for resource, costs in _COSTS.items()
    }


def _script(preset: Preset, rtl: Mapping[str, bytes]) -> str:
    overrides = [f"-G {name}={value}" for name, value in preset.parameters.items()]
    files = [f"work/{name}" for name in rtl]
    return "\n".join(
        [
            " ".join(["read_slang --top", sources.TOP, *overrides, *files]),
            f"{FLOW} -top {sources.TOP}",
            "tee -o cells.json stat -json",
            "write_json work/netlist.json",
            "design -reset",
            "read_json work/netlist.json",
            "# sta ignores carry chains unless the cell library is read again with its timing.",
            "read_verilog -overwrite -lib -specify +/xilinx/cells_sim.v",
            f"hierarchy -top {sources.TOP}",
            "tee -o timing.txt sta",
            "",
        ]
    )


def _synthesize(preset: Preset, rtl: Mapping[str, bytes], script: str, folder: Path) -> None:
    cache.announce(f"synthesizing {preset.name} with Yosys, which takes minutes (once)")
    cache.write_files(folder / "work", rtl)
    (folder / "synth.ys").write_text(script)
    YOSYS.run("yosys", ["-l", "yosys.log", "-s", "synth.ys"], folder)
    shutil.rmtree(folder / "work")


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
