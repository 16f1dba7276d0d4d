"""Everything that Vivado needs to put the SoC on a Basys 3."""

from signet.flow import elaboration, sources
from signet.flow.soc import design, firmware
from signet.spec.presets import Preset

IMAGE = "server.hex"


def collect(build: Preset) -> dict[str, bytes]:
    """Return the files by relative path."""
    elaboration.check(build)
    rtl = design.rtl(build)
    scripts = ("basys3.xdc", "build.tcl", "program.tcl")
    return {
        **rtl,
        f"{design.TOP}.f": "".join(f"{name}\n" for name in rtl).encode(),
        **{name: (design.BOARD / name).read_bytes() for name in scripts},
        IMAGE: firmware.path("server").read_bytes(),
        "LICENSE": sources.LICENSE.read_bytes(),
        "cpu/LICENSE": design.cpu_licence(),
    }
