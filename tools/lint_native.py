"""Lints the RTL of every tested build with Verilator, and the harness with the C++ compiler."""

import os
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from signet.backends.soc import simulator
from signet.flow import builder, cache, export, sources, verilator
from signet.flow.builder import Variant
from signet.flow.soc import boards, design
from signet.flow.soc.synth import SMALLEST
from signet.flow.toolchain import VERILATOR
from signet.measure.energy import gates
from signet.measure.results.measurements import WITH_FALCON
from signet.ntt import simulator as ntt_simulator
from signet.spec import ntt_design, presets
from signet.spec.errors import SignetError
from tests.bus import stand_in
from verification.leakage import design as leakage
from verification.leakage.peripheral import bench as masked_peripheral
from verification.leakage.units import bench as units
from verification.support import builds, peripheral

ROOT = Path(__file__).resolve().parents[1]
CPP_WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
VARIANTS = (Variant(), Variant(strict=True, waveform="vcd"), Variant(waveform="fst"))


def lint_rtl(preset: presets.Preset) -> None:
    print(f"Linting {preset.name}\n", end="", flush=True)
    arguments = ["--lint-only", "-Wall", "--top-module", sources.TOP, "-f", sources.FILE_LIST]
    arguments += [f"-G{name}={value}" for name, value in preset.parameters.items()]
    try:
        verilator.run(arguments, folder=sources.RTL)
    except SignetError as error:
        error.add_note(f"In {preset.name}:")
        raise


def lint_simulator(variant: Variant, work: Path) -> None:
    """The ports are the same in every build, so one is enough for the harness."""
    options = builder.verilator_options(presets.DEFAULT, variant)
    options += ["-Wall", "--Mdir", str(work / "model"), "-f", sources.FILE_LIST]
    verilator.run(options, folder=sources.RTL)
    options = [*builder.compiler_options(variant), *CPP_WARNINGS, "-fsyntax-only"]
    VERILATOR.run("c++", [*options, builder.HARNESS / "harness.cpp"], work)
    if variant == Variant():
        folders = [f"-I{builder.HARNESS}", f"-I{ROOT / 'verification'}"]
        for harness in ("faults/harness.cpp", "bench/harness.cpp"):
            VERILATOR.run("c++", [*options, *folders, ROOT / "verification" / harness], work)
        lint_counting(builder.HARNESS / "harness.cpp", options, work)


def lint_counting(harness: Path, options: list[str], work: Path) -> None:
    """A harness inside the wrapper that `make coverage` gives it."""
    (work / "uncounted.cpp").write_text(f'#include "{harness}"\n')
    wrapper = ROOT / "verification/coverage/counting.hpp"
    VERILATOR.run("c++", [*options, "-I.", "-xc++", wrapper], work)


def lint_peripheral(work: Path) -> None:
    """The wrappers without and with their options, the driver in each form, and its model."""
    lists = ["-Wall", "-f", sources.FILE_LIST, "-f", sources.BUS_FILE_LIST]
    for options in (
        *(["--lint-only", "--top-module", top.module] for top in export.TOPS.values()),
        [*peripheral.verilator_options(), "--Mdir", str(work / "model")],
    ):
        verilator.run([*options, *lists], folder=sources.RTL)
    for defines in ([], ["-DSIGNET_CUSTOM_IO", "-DSIGNET_PLAIN_C"]):
        files = sorted(sources.DRIVER.rglob("*.c"))
        VERILATOR.run("cc", [*peripheral.C_OPTIONS, *defines, "-O2", "-c", *files], work)
    options = [
        *builder.compiler_options(peripheral.VARIANT),
        f"-I{sources.DRIVER}",
        *CPP_WARNINGS,
        "-fsyntax-only",
    ]
    lint_counting(sources.DRIVER / "sim" / "signet_model.cpp", options, work)


def lint_wrapper_flips(work: Path) -> None:
    rtl, flips = stand_in.rtl(), ROOT / "tests" / "bus" / "flips"
    cache.write_files(work, rtl)
    folders = [
        f"-I{each}" for each in (flips, ROOT / "verification", builder.HARNESS, sources.DRIVER)
    ]
    for top, each in list(export.TOPS.items())[1:]:
        harness = flips / ("peripheral" if each.has_registers else top) / "harness.cpp"
        options = [*builder.model_options(f"signet_{top}", Variant()), "-Wno-fatal"]
        verilator.run([*options, "--Mdir", "model", *rtl], folder=work)
        options = [*builder.compiler_options(Variant()), *CPP_WARNINGS, *folders, "-fsyntax-only"]
        VERILATOR.run("c++", [*options, f"-DBUS_{top}", harness], work)


def lint_soc(work: Path) -> None:
    """Each board with all of its RTL, and the harness. The firmware's warnings stop its build."""
    for target in (boards.BASYS3.at(75), *boards.BOARDS.values()):
        options = [*simulator.verilator_options(Variant(), target), "-Wall", "--Mdir", "model"]
        verilator.run(options, simulator.files(design.engine(), target), work)
    verilator.run(options, simulator.files(SMALLEST, target), work)
    options = [*builder.compiler_options(Variant()), *CPP_WARNINGS, f"-I{builder.HARNESS}"]
    VERILATOR.run("c++", [*options, "-fsyntax-only", simulator.HARNESS], work)


def lint_ntt(work: Path) -> None:
    """Each count of butterflies, width of the reduction and degree once, and the harness."""
    for each in map(
        ntt_design.Build, ntt_design.BUTTERFLIES, (12, 16, 23, 31), ntt_design.MAX_DEGREES
    ):
        options = [*ntt_simulator.verilator_options(each), "-Wall", "--Mdir", str(work / "model")]
        verilator.run([*options, "-f", sources.NTT_FILE_LIST], folder=sources.RTL)
    options = [*builder.compiler_options(Variant()), *CPP_WARNINGS, f"-I{builder.HARNESS}"]
    VERILATOR.run("c++", [*options, "-fsyntax-only", ntt_simulator.HARNESS], work)


def lint_leakage(work: Path) -> None:
    """The units leave the packages' other constants unused."""
    for model, waivers, harness in (
        (units.verilator_options(Variant(strict=True)), ["-Wno-UNUSEDPARAM"], units.HARNESS),
        (masked_peripheral.verilator_options(), [], masked_peripheral.HARNESS),
    ):
        options = [*model, "-Wall", *waivers, "--Mdir", "model"]
        verilator.run(options, units.with_top(leakage.rtl()), work)
        options = [*builder.compiler_options(Variant()), *CPP_WARNINGS, "-fsyntax-only"]
        folders = builder.HARNESS, ROOT / "verification", ROOT / "verification/leakage"
        VERILATOR.run("c++", [*options, *(f"-I{each}" for each in folders), harness], work)


def lint_bare_round(work: Path) -> None:
    """No file list has it, since it is part of no product."""
    # The package's constants are for the rest of the engine.
    options = ["--lint-only", "-Wall", "-Wno-UNUSEDPARAM", "--top-module", sources.BARE_ROUND]
    verilator.run(options, sources.read_bare_round(), work)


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
    others = [lint_peripheral, lint_wrapper_flips, lint_soc, lint_ntt]
    others += [lint_leakage, lint_bare_round, lint_gate_simulator]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(in_scratch_folder, (*simulators, *others)))
    print("No warnings from Verilator or the C++ compiler")


if __name__ == "__main__":
    try:
        main()
    except SignetError as error:
        sys.exit("\n".join([*getattr(error, "__notes__", []), str(error)]))
