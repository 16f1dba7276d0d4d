"""The SoC's bitstream for an ECP5 board, by Yosys, nextpnr and ecppack."""

import json
from pathlib import Path
from typing import NamedTuple

from signet.flow import elaboration
from signet.flow.soc import board_files, design
from signet.flow.soc.boards import BOARDS, Target
from signet.flow.synth import nextpnr, yosys
from signet.spec.errors import InputError, ToolError
from signet.spec.presets import Preset

_CONFIGURATION, _PACKED = "routed.config", "packed.bit"


class Bitstream(NamedTuple):
    contents: bytes
    routed_mhz: float  # the fastest clock that its paths allow
    log: Path


def name(target: Target) -> str:
    """Return the file's name, if the open tools can build one for this board."""
    if target.ecp5_package is None:
        others = " or ".join(each.name for each in BOARDS.values() if each.ecp5_package)
        raise InputError(
            f"only Vivado can build the {target.title}'s bitstream: "
            f"leave out --bitstream, or use --board {others}"
        )
    return f"{target.top}.bit"


def run(build: Preset, target: Target) -> Bitstream:
    """Return a bitstream that meets its timing. The cache keeps the routing either way."""
    name(target)
    elaboration.check(build)
    options = (
        *("--package", str(target.ecp5_package), "--lpf", target.pins),
        *("--seed", "1", "--textcfg", _CONFIGURATION),
    )

    def route_and_pack(folder: Path) -> None:
        nextpnr.place_and_route(target.top, options, folder)
        if not _miss(target, folder):
            nextpnr.run("ecppack", ["--compress", _CONFIGURATION, _PACKED], folder)
        (folder / _CONFIGURATION).unlink()

    rtl = design.rtl(build, target) | target.primitives()
    data = board_files.data(target, design.ram_kib(build, target))
    folder = yosys.run(
        Preset(f"soc-{build.name}", {}),
        f"for the {target.title}, and routing it",
        # The CPU decides its stalls within a cycle, which is the SoC's longest path.
        nextpnr.synthesis(target.top, deep=f"VexRiscv${target.top}.u_soc.u_cpu"),
        design=yosys.Design(target.top, rtl, data),
        defines=nextpnr.DEFINES,
        hierarchy=True,
        then=route_and_pack,
        identity=(nextpnr.identity(), options),
    )
    if miss := _miss(target, folder):
        raise ToolError(
            f"the SoC misses its timing at {target.clock.mhz} MHz, so there is no bitstream: "
            f"{miss} (see {folder / nextpnr.LOG})"
        )
    return Bitstream((folder / _PACKED).read_bytes(), _routed_mhz(folder), folder / nextpnr.LOG)


def _routed_mhz(folder: Path) -> float:
    return nextpnr.achieved_mhz(json.loads((folder / nextpnr.REPORT).read_text()))


def _miss(target: Target, folder: Path) -> str | None:
    if (routed := _routed_mhz(folder)) < target.mhz:
        return f"its paths allow {routed:.2f} MHz. Lower --mhz, or choose a smaller --preset"
    # The report has only setup times.
    if "Hold/min time violation" in (folder / nextpnr.LOG).read_text():
        return "a path violates a hold time"
    return None
