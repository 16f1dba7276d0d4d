"""A simulator of the 7-series netlist that `signet synth` counts, in the RTL's own harness."""

import gzip
import json
import sys
from pathlib import Path

from signet.backends.sim.binding import Signal
from signet.backends.sim.simulator import Simulator
from signet.flow import builder, cache, sources
from signet.flow.synth import xilinx
from signet.flow.toolchain import YOSYS
from signet.spec.presets import Preset
from verification.netlist import verilog
from verification.registers import Registers

_HERE = Path(__file__).parent


class Netlist(Simulator):
    """Its flip-flops, its RAMs and every other x start at random."""

    def __init__(self, preset: Preset, seed: int) -> None:
        packed = xilinx.run(preset).log.with_name(xilinx.NETLIST).read_bytes()
        top = json.loads(gzip.decompress(packed))["modules"][sources.TOP]
        library = _library(preset, top)
        super().__init__(library, state_seed=seed)
        self._opened = Registers(library).all
        self.guarded = list(verilog.guarded(top).values())

    def wipes_after(self, flipped: str | None) -> bool:
        """Flip a guarded flip-flop of the idle engine, or none. A fault starts a wipe."""
        flip = self._variable(f".{verilog.FLIP}")
        self.wait_ready()
        for number in (self.guarded.index(flipped) + 1 if flipped else 0, 0, 0, 0, 0):
            flip[:] = number.to_bytes(len(flip), sys.byteorder)
            self.pulse(Signal.NONE)
        return self.wait_ready() > 0

    def spoil_program(self) -> None:
        """Invert the lowest bit of every byte of the ROM."""
        rom = self._variable("u_program").cast("H")
        for index in range(len(rom)):
            rom[index] ^= 1

    def _variable(self, part: str) -> memoryview:
        return next(each.data for each in self._opened if part in f".{each.name}")


def _library(preset: Preset, top: verilog.Json) -> Path:
    files = {
        "block_ram.sv": (_HERE / "block_ram.sv").read_bytes(),
        "cells.v": (YOSYS.find("yosys").parents[1] / "share/yosys/xilinx/cells_sim.v").read_bytes(),
        "netlist.sv": "\n".join(verilog.lines(top)).encode(),
        "model/registers.cpp": (_HERE.parent / "registers.cpp").read_bytes(),
    }
    variant = builder.Variant(strict=True)
    options = builder.model_options(sources.TOP, variant)
    options += ["--no-timing", "-fno-dfg", "-Wno-lint", "-Wno-style"]
    harness = [*sorted(builder.HARNESS.glob("*.[ch]pp")), _HERE.parent / "registers.hpp"]

    def announce() -> None:
        cache.announce(f"compiling the netlist of {preset.name} with Verilator (once)")

    return builder.cached_library(
        f"{preset.name}-gates", options, variant, files, harness, announce
    )
