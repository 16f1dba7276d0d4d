"""Area by module, from a run of the same flow that leaves the engine's units unflattened."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tabulate import SEPARATING_LINE, tabulate

from signet.flow import sources
from signet.flow.synth import yosys
from signet.flow.synth.cells import FLOW, area
from signet.spec.presets import Preset

#: The instances that hold units, and are none themselves.
CONTAINERS = ("u_queues", "u_datapath", "u_algebra", "u_schemes", "u_units")

# read_slang names a module after its instance, as in signet_hash$signet_engine.u_datapath.u_hash.
_COMMANDS = (
    "# Keep the instances of the top, datapath, algebra and schemes. Flatten the rest.",
    "setattr -mod -set keep_hierarchy 1 *.u_* *.u_*.u_* %d",
    *(
        f"setattr -mod -set keep_hierarchy 1 *.{parent}.*u_* *.{parent}.*u_*.u_* %d"
        for parent in CONTAINERS
    ),
    f"{FLOW} -top {sources.TOP}",
    "tee -o cells.json stat -json",
)


class Module(NamedTuple):
    """All the instances of a module, without those inside it that are listed themselves."""

    name: str
    instances: int
    lut: int
    ff: int
    dsp: int
    bram: float


def run(preset: Preset) -> list[Module]:
    """Return the modules, largest first."""
    folder = yosys.run(preset, "module by module", _COMMANDS, hierarchy=True)
    contents = {
        name.removeprefix("\\"): statistics["num_cells_by_type"]
        for name, statistics in json.loads((folder / "cells.json").read_text())["modules"].items()
    }
    instances: Counter[str] = Counter()
    cells: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(module: str, times: int) -> None:
        name = module.partition("$")[0]
        instances[name] += times
        for kind, count in contents[module].items():
            if kind in contents:
                add(kind, times * count)
            else:
                cells[name][kind] += times * count

    add(sources.TOP, 1)
    modules = []
    for name, count in instances.items():
        used = area(cells[name])
        modules.append(
            Module(name, count, int(used["lut"]), int(used["ff"]), int(used["dsp"]), used["bram"])
        )
    return sorted(modules, key=lambda module: -module.lut)


def table(modules: Sequence[Module]) -> str:
    sums = [sum(column) for column in list(zip(*modules, strict=True))[2:]]
    figures = tabulate(
        [*modules, SEPARATING_LINE, ["Sum", None, *sums]],
        headers=("Module", "Instances", "LUT", "FF", "DSP", "BRAM"),
        floatfmt=",g",
        intfmt=",",
        numalign="right",
    )
    return f"By module (a second run that keeps the hierarchy, so its sum differs)\n\n{figures}"
