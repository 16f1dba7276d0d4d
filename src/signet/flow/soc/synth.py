"""Area and delay of the whole SoC, as it goes on the board."""

from signet.flow import elaboration
from signet.flow.soc import board_files, design, firmware
from signet.flow.synth import xilinx, yosys
from signet.spec import presets
from signet.spec.presets import Limits, Preset

# The xc7a35t.
_LUT, _DSP, _BRAM = 20_800, 90, 50
# Vivado has needed 0.82 of Yosys's LUTs, and a period of 1.63 times its delay (docs/soc.md).
_LUT_BEFORE_SCALING = 23_500
_DELAY_NS = 6.1


def run(build: Preset) -> xilinx.Report:
    elaboration.check(build)
    lut = _LUT if build == design.engine(presets.TINY) else _LUT_BEFORE_SCALING
    soc = Preset(f"soc-{build.name}", {}, Limits(lut, _DSP, _BRAM, _DELAY_NS, {}))
    image = {board_files.IMAGE: firmware.path("server").read_bytes()}
    return xilinx.run(soc, design=yosys.Design(design.TOP, design.rtl(build), image))
