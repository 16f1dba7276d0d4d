"""Everything that an FPGA's tools need to put the SoC on a board."""

from signet.flow import elaboration, sources
from signet.flow.soc import boards, design, firmware
from signet.flow.soc.boards import Target
from signet.spec.presets import Preset

IMAGE = "server.hex"


def collect(build: Preset, target: Target = boards.DEFAULT) -> dict[str, bytes]:
    """Return the files by relative path."""
    elaboration.check(build)
    rtl = design.rtl(build, target)
    return {
        **rtl,
        f"{target.top}.f": "".join(f"{name}\n" for name in rtl).encode(),
        **target.primitives(),  # Not in the list, because a vendor's tool has the real cells.
        **data(target, design.ram_kib(build, target)),
        **{name: (target.folder / name).read_bytes() for name in target.vivado_scripts},
        "LICENSE": sources.LICENSE.read_bytes(),
        "cpu/LICENSE": design.cpu_licence(),
    }


def data(target: Target, ram_kib: int = design.RAM_BYTES // 1024) -> dict[str, bytes]:
    """Return what the tools read besides the RTL: the pins and the firmware."""
    return {
        target.pins: (target.folder / target.pins).read_bytes(),
        IMAGE: firmware.path(firmware.server(ram_kib)).read_bytes(),
    }
