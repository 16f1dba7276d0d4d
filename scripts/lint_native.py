"""Lints each preset's RTL with Verilator, and the harness with the C++ compiler."""

import sys
import tempfile
from pathlib import Path

from signet import presets, sources
from signet.errors import ToolError
from signet.sim import build
from signet.sim.build import Variant
from signet.toolchain import VERILATOR

CPP_WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
VARIANTS = (Variant(), Variant(strict=True, waveform="vcd"), Variant(waveform="fst"))


def lint(preset: presets.Preset, variant: Variant, work: Path) -> None:
    options = [*build.verilator_options(preset, variant), "-Wall", "--Mdir", str(work / "model")]
    VERILATOR.run(build.VERILATOR_PROGRAM, [*options, "-f", sources.FILE_LIST], sources.RTL)
    options = [*build.compiler_options(variant), *CPP_WARNINGS, "-fsyntax-only"]
    VERILATOR.run("c++", [*options, build.HARNESS / "harness.cpp"], work)


def main() -> None:
    for preset in presets.PRESETS:
        for variant in VARIANTS:
            with tempfile.TemporaryDirectory() as work:
                try:
                    lint(preset, variant, Path(work))
                except ToolError as error:
                    sys.exit("\n".join([*getattr(error, "__notes__", []), str(error)]))
        print(f"{preset.name}: no warnings from Verilator or the C++ compiler")


if __name__ == "__main__":
    main()
