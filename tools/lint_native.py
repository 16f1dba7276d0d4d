"""Lints the RTL of every tested build with Verilator, and the harness with the C++ compiler.

The list of builds is the tests', so their folder must be on PYTHONPATH, as `make lint` has it.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import builds
import peripheral
from bus import stand_in

from signet import cache, presets, sources
from signet.energy import gates
from signet.errors import SignetError
from signet.ntt import design as ntt_design
from signet.ntt import simulator as ntt_simulator
from signet.results.measurements import WITH_FALCON
from signet.sim import build
from signet.sim.build import Variant
from signet.soc import design, simulator
from signet.toolchain import VERILATOR

ROOT = Path(__file__).resolve().parents[1]
CPP_WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
VARIANTS = (Variant(), Variant(strict=True, waveform="vcd"), Variant(waveform="fst"))


def lint_rtl(preset: presets.Preset) -> None:
    print(f"Linting {preset.name}\n", end="", flush=True)
    arguments = ["--lint-only", "-Wall", "--top-module", sources.TOP, "-f", sources.FILE_LIST]
    arguments += [f"-G{name}={value}" for name, value in preset.parameters.items()]
    try:
        VERILATOR.run(build.VERILATOR_PROGRAM, arguments, sources.RTL)
    except SignetError as error:
        error.add_note(f"In {preset.name}:")
        raise


def lint_simulator(variant: Variant, work: Path) -> None:
    """The ports are the same in every build, so one is enough for the harness."""
    options = build.verilator_options(presets.DEFAULT, variant)
    options += ["-Wall", "--Mdir", str(work / "model"), "-f", sources.FILE_LIST]
    VERILATOR.run(build.VERILATOR_PROGRAM, options, sources.RTL)
    options = [*build.compiler_options(variant), *CPP_WARNINGS, "-fsyntax-only"]
    VERILATOR.run("c++", [*options, build.HARNESS / "harness.cpp"], work)
    if variant == Variant():
        folders = [f"-I{build.HARNESS}", f"-I{ROOT / 'assurance'}"]
        for harness in ("faults/harness.cpp", "bench/harness.cpp"):
            VERILATOR.run("c++", [*options, *folders, ROOT / "assurance" / harness], work)
        renamed = ["-Dsignet_delete=signet_delete_uncounted", "-include", "harness.cpp", "-xc++"]
        counting = ROOT / "assurance/coverage/counting.hpp"
        VERILATOR.run("c++", [*options, *folders, *renamed, counting], work)


def lint_peripheral(work: Path) -> None:
    """The wrappers without and with their options, the driver in each form, and its model."""
    lists = ["-Wall", "-f", sources.FILE_LIST, "-f", sources.BUS_FILE_LIST]
    for options in (
        ["--lint-only", "--top-module", "signet_axi"],
        [*peripheral.verilator_options(), "--Mdir", str(work / "model")],
    ):
        VERILATOR.run(build.VERILATOR_PROGRAM, [*options, *lists], sources.RTL)
    for defines in ([], ["-DSIGNET_CUSTOM_IO", "-DSIGNET_PLAIN_C"]):
        files = sorted(sources.DRIVER.rglob("*.c"))
        VERILATOR.run("cc", [*peripheral.C_OPTIONS, *defines, "-O2", "-c", *files], work)
    options = [*peripheral.compiler_options(), *CPP_WARNINGS, "-fsyntax-only"]
    VERILATOR.run("c++", [*options, sources.DRIVER / "sim" / "signet_model.cpp"], work)


def lint_wrapper_flips(work: Path) -> None:
    rtl, flips = stand_in.rtl(), ROOT / "tests" / "bus" / "flips"
    cache.write_files(work, rtl)
    folders = [f"-I{each}" for each in (flips, ROOT / "assurance", build.HARNESS, sources.DRIVER)]
    for top in ("ap_ctrl", "axi"):
        options = [*build.model_options(f"signet_{top}", Variant()), "-Wno-fatal"]
        VERILATOR.run(build.VERILATOR_PROGRAM, [*options, "--Mdir", "model", *rtl], work)
        options = [*build.compiler_options(Variant()), *CPP_WARNINGS, *folders, "-fsyntax-only"]
        VERILATOR.run("c++", [*options, flips / top / "harness.cpp"], work)


def lint_soc(work: Path) -> None:
    """The board with all of its RTL, and its harness. The firmware's warnings stop its build."""
    rtl = simulator.CONFIGURATION | design.rtl(design.engine())
    cache.write_files(work, rtl)
    options = [*simulator.verilator_options(Variant()), "-Wall", "--Mdir", "model", *rtl]
    VERILATOR.run(build.VERILATOR_PROGRAM, options, work)
    options = [*build.compiler_options(Variant()), *CPP_WARNINGS, f"-I{build.HARNESS}"]
    VERILATOR.run("c++", [*options, "-fsyntax-only", simulator.HARNESS], work)


def lint_ntt(work: Path) -> None:
    """Each count of butterflies, width of the reduction and degree once, and the harness."""
    for each in map(
        ntt_design.Build, ntt_design.BUTTERFLIES, (12, 16, 23, 31), ntt_design.MAX_DEGREES
    ):
        options = [*ntt_simulator.verilator_options(each), "-Wall", "--Mdir", str(work / "model")]
        VERILATOR.run(build.VERILATOR_PROGRAM, [*options, "-f", sources.NTT_FILE_LIST], sources.RTL)
    options = [*build.compiler_options(Variant()), *CPP_WARNINGS, f"-I{build.HARNESS}"]
    VERILATOR.run("c++", [*options, "-fsyntax-only", ntt_simulator.HARNESS], work)


def lint_gate_simulator(work: Path) -> None:
    VERILATOR.run("c++", ["-std=c++17", *CPP_WARNINGS, "-fsyntax-only", gates.SOURCE], work)


def in_scratch_folder(lint: Callable[[Path], None]) -> None:
    with tempfile.TemporaryDirectory() as work:
        lint(Path(work))


def main() -> None:
    tested = *presets.PRESETS, *builds.CACHED_PRESETS, *WITH_FALCON, builds.EVERYTHING, *builds.ODD
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lint_rtl, tested))
    print("Linting the simulators, the wrappers, the driver, the SoC and the NTT core", flush=True)
    simulators = [partial(lint_simulator, variant) for variant in VARIANTS]
    others = lint_peripheral, lint_wrapper_flips, lint_soc, lint_ntt, lint_gate_simulator
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(in_scratch_folder, (*simulators, *others)))
    print("No warnings from Verilator or the C++ compiler")


if __name__ == "__main__":
    try:
        main()
    except SignetError as error:
        sys.exit("\n".join([*getattr(error, "__notes__", []), str(error)]))
