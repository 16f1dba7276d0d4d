"""Gate equivalents and timing of a build in a library of standard cells, before any layout."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tabulate import SEPARATING_LINE, tabulate

from signet.flow import sources
from signet.flow.synth import flat, liberty, opensta, yosys
from signet.flow.synth.liberty import Library
from signet.spec import presets
from signet.spec.presets import Preset

_TIMED = "timed.v"  # the netlist, with ports in the place of its memories
_SHAPE = ("SIZE", "WIDTH", "WR_PORTS")

#: Gupta et al., TCAS-I 2023: Dilithium at level 5 only, in 65 nm, without memories.
GUPTA_KGE, GUPTA_MHZ = 157, 1180

# Where each cell is counted: under the last of these that is in its path.
_PARTS = {
    **{"u_command": "command", "u_decoder": "command"},
    **{"u_sequencer": "sequencer", "u_program": "sequencer"},
    **{"u_queue": "queues", "u_word_memory": "word_memory", "u_hash": "hash"},
    **{"u_algebra": "banks", "u_ntt": "ntt", "u_mac": "mac", "u_small": "banks"},
    **{"u_move": "move", "u_mask_hash": "mask_hash", "u_matrix": "matrix"},
    **{"u_load": "load", "u_store": "store"},
    **{f"g_{scheme}.u_units": scheme for scheme in ("falcon", "kernels", "qtesla")},
}


class Module(NamedTuple):
    name: str
    gate_equivalents: int
    flip_flops: int
    ram_bits: int
    rom_bits: int


@dataclass(frozen=True)
class Report:
    preset: Preset
    tools: str
    library: Library
    modules: Sequence[Module]  # largest first
    timing: opensta.Timing
    folder: Path
    ok = True  # It has no limits.

    @property
    def total(self) -> Module:
        return Module("Sum", *map(sum, list(zip(*self.modules, strict=True))[1:]))

    def json(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "ok": self.ok,
            "tools": self.tools,
            "library": self.library.name,
            "nand2_area": self.library.nand2_area,
            **{key: value for key, value in self.total._asdict().items() if key != "name"},
            **self.timing._asdict(),
            "modules": [module._asdict() for module in self.modules],
            "log": str(self.folder / yosys.LOG),
        }

    def text(self) -> str:
        headers = ("Module", "Gate equivalents", "Flip-flops", "RAM bits", "ROM bits")
        period, start, end = self.timing
        return "\n".join(
            [
                f"{self.preset.name} in {self.library.name}, by {self.tools}",
                "",
                tabulate([*self.modules, SEPARATING_LINE, self.total], headers, intfmt=","),
                "",
                f"A gate equivalent is the smallest NAND2, of area {self.library.nand2_area:g}. "
                "Memories are not among them.",
                f"Shortest period: {period:.2f} ns ({1000 / period:.0f} MHz), "
                f"from {_part(start)} to {_part(end)}.",
                "It is an estimate: no wires, no clock tree, and no time inside the memories.",
                f"Published, in a 65 nm library: Gupta et al., {GUPTA_KGE} kGE without memories "
                f"at {GUPTA_MHZ:,} MHz, for Dilithium5 alone.",
                "",
                f"Yosys's log: {self.folder / yosys.LOG}",
            ]
        )


def run(preset: str | Preset | None = None, liberty_file: Path | None = None) -> Report:
    preset, tool = presets.lookup(preset), opensta.version()
    library = liberty.load(liberty_file)
    design = yosys.Design(sources.TOP, sources.read(), library.files)

    def analyse(folder: Path) -> None:
        opensta.analyse(folder, _TIMED, sources.TOP)
        (folder / _TIMED).unlink()

    folder = yosys.run(
        preset,
        f"for {library.name}",
        _commands(),
        design=design,
        hierarchy=True,
        then=analyse,
        identity=(tool, opensta.SCRIPT),
    )
    modules = sorted(_modules(folder, library), key=lambda module: -module.gate_equivalents)
    tools = f"{yosys.version()} and {tool}"
    return Report(preset, tools, library, modules, opensta.timing(folder), folder)


def _commands() -> list[str]:
    return [
        f"read_liberty -lib -ignore_miss_func -ignore_miss_data_latch {liberty.FILE}",
        "# RAMs and ROMs stay whole, each with its own output register. Other arrays are logic.",
        "select -set memories m:words m:rom %u %m",
        "opt @memories; memory_dff @memories; memory_collect; memory_map @memories %n",
        "# Flattening drops what a build never uses. Then the cells are sorted into parts again.",
        "setattr -mod -unset keep_hierarchy",
        "flatten -noscopeinfo; opt -nodffe -nosdff; wreduce; opt_clean",
        "rename -wire c:$auto*",
        *(f'setattr -set submod "{part}" c:*{path}.*' for path, part in _PARTS.items()),
        "# submod loses the driver of a wire whose bits belong to several parts.",
        "splitnets; opt_clean -purge; submod",
        "alumacc; opt -full; techmap; opt -fast",
        "dfflegalize -cell $_DFF_P_ x",
        f"dfflibmap -liberty {liberty.FILE}",
        f"abc -liberty {liberty.FILE} -constr {liberty.CONSTRAINTS}",
        "opt_clean -purge",
        "rename -hide t:$mem_v2; rename -enumerate -pattern g% c:$*",
        "flatten -noscopeinfo; opt_clean -purge; check -assert",
        f"write_json -selected {flat.FILE}",
        "expose -evert t:$mem_v2",
        "splitnets -ports; opt_clean -purge",
        f"write_verilog -noattr -noexpr -simple-lhs {_TIMED}",
    ]


def _part(path: str) -> str:
    name = path.partition(".")[0].removeprefix(f"{sources.TOP}_")
    return name if name in _PARTS.values() else "the rest"


def _modules(folder: Path, library: Library) -> list[Module]:
    parts: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for name, cell in flat.read(folder).cells.items():
        part = parts[_part(name)]
        if standard := library.cells.get(cell.type):
            part["gate_equivalents"] += standard.area / library.nand2_area
            part["flip_flops"] += standard.next_state is not None
        else:
            size, width, writes = (int(cell.parameters[key], 2) for key in _SHAPE)
            part["ram_bits" if writes else "rom_bits"] += size * width
    figures = Module._fields[1:]
    return [Module(name, *(round(part[key]) for key in figures)) for name, part in parts.items()]
