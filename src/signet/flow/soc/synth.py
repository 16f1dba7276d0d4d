"""Area and delay of the whole SoC, as it goes on the board."""

from dataclasses import replace

from signet.flow import elaboration
from signet.flow.soc import board_files, boards, design, firmware
from signet.flow.synth import xilinx, yosys
from signet.spec import presets
from signet.spec.presets import Limits, Preset

SMALLEST = design.engine(presets.NANO, {"Falcon": 0, "Kernels": 0})

# The xc7a35t. Its clock of 100 MHz allows this delay at Vivado's ratio (docs/soc.md).
_PART = Limits(lut=20_800, dsp=90, bram=50, delay_ns=6.1, cycles={})
_OWN_LIMITS = {
    design.engine().name: replace(_PART, lut=19_500, bram=45),
    SMALLEST.name: replace(_PART, lut=9_500, bram=22),
}
# Vivado has needed 0.82 of Yosys's LUTs.
_SCALED_PART = replace(_PART, lut=23_500)


def run(build: Preset, ram_kib: int | None = None) -> xilinx.Report:
    elaboration.check(build)
    target = replace(boards.DEFAULT, ram_kib=ram_kib)
    ram_kib = design.ram_kib(build, target)
    own = _OWN_LIMITS.get(build.name) if ram_kib == design.ram_kib(build) else None
    soc = Preset(f"soc-{build.name}", {}, own or _SCALED_PART)
    image = {board_files.IMAGE: firmware.path(firmware.server(ram_kib)).read_bytes()}
    return xilinx.run(soc, design=yosys.Design(design.TOP, design.rtl(build, target), image))
