"""The one builder of Verilator simulators: a library with a C++ harness, or a bench's program."""

import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from signet.flow import cache, design_key, elaboration, sources, verilator
from signet.flow.toolchain import VERILATOR
from signet.spec.presets import Preset

HARNESS = Path(__file__).with_name("harness")

_LIBRARY = "engine.so"

#: Runs a typical load on a library, in a process of its own, so that GCC can compile it again
#: guided by the profile.
Trainer = Callable[[Path], object]


@dataclass(frozen=True)
class Variant:
    """What a simulator can do besides running commands. Each addition slows it."""

    waveform: Literal["vcd", "fst"] | None = None
    strict: bool = False  # assertions are on, and a RAM gives garbage on a collision
    flags: tuple[str, ...] = ()  # more for the C++ compiler and the linker


class _Unit(NamedTuple):
    optimisation: str  # the compiler's options, with spaces between them
    files: list[str]
    shared: bool = False  # the same for every RTL, so it is compiled once


def waveform_format(path: Path) -> Literal["vcd", "fst"]:
    return "fst" if path.suffix == ".fst" else "vcd"


def library(preset: Preset, variant: Variant, train: Trainer | None = None) -> Path:
    """Return the simulator of a preset, building it if the cache lacks it."""

    def prepare() -> None:
        elaboration.check(preset)
        cache.announce(f"compiling the {preset.name} engine with Verilator (once)")

    options, harness = verilator_options(preset, variant), sorted(HARNESS.glob("*.[ch]pp"))
    rtl, check = sources.read(), partial(elaboration.check, preset)
    return cached_library(preset.name, options, variant, rtl, harness, prepare, check, train)


def cached_library(
    name: str,
    options: list[str],
    variant: Variant,
    rtl: Mapping[str, bytes],
    harness_files: Iterable[Path],
    prepare: Callable[[], None],
    check: design_key.Check = lambda: None,
    train: Trainer | None = None,
) -> Path:
    """Return any design's simulator. If the cache lacks it, call `prepare` and compile it."""
    harness = {path.name: path.read_bytes() for path in harness_files}

    def fill(folder: Path) -> None:
        prepare()
        _compile_library(options, variant, rtl, harness, folder, train)

    tools = Path(__file__).read_bytes(), VERILATOR.identity(), platform.machine()
    # Coverage counts lines, and a waveform shows even the types that the design does not use.
    by_text = any(option.startswith(("--coverage", "--trace")) for option in options)
    design = rtl if by_text else design_key.of_simulator(options, rtl, check)
    key = cache.fingerprint(design, harness, sorted(options), variant, tools, train is None)
    return cache.entry(f"simulators/{name}-{key}", fill) / _LIBRARY


def bench(source: Path, rtl: Mapping[str, bytes], work: Path, *options: str) -> Path:
    """Compile a self-checking bench in SystemVerilog, and return its program."""
    options += ("--binary", "--top-module", source.stem, "-o", "bench", "-Wall")
    options += ("-Wno-UNUSEDPARAM", "-Wno-PROCASSINIT", "-MAKEFLAGS", "OPT_GLOBAL=-O0 OPT_FAST=-O1")
    verilator.run(options, {**rtl, source.name: source.read_bytes()}, work)
    return work / "obj_dir" / "bench"


def verilator_options(preset: Preset, variant: Variant) -> list[str]:
    parameters = [f"-G{name}={value}" for name, value in preset.parameters.items()]
    return [*model_options(sources.TOP, variant), *parameters]


def model_options(top: str, variant: Variant) -> list[str]:
    options = ["--cc", "--prefix", "Vengine", "--top-module", top, "--timescale", "1ns/1ns"]
    options += ["-O3", "--x-initial", "unique"]
    if variant.strict:
        options += ["--assert", "--x-assign", "unique", "-DSIGNET_STRICT_RAM"]
    else:
        options += ["--no-assert", "--x-assign", "fast", "-DSYNTHESIS"]
    if variant.waveform:
        options += [f"--trace-{variant.waveform}", "--trace-structs", "--no-trace-params"]
    return options


def compiler_options(variant: Variant) -> list[str]:
    include = _verilator_include()
    switches = {
        "VM_TRACE": variant.waveform is not None,
        "VM_TRACE_VCD": variant.waveform == "vcd",
        "VM_TRACE_FST": variant.waveform == "fst",
        "VL_USER_STOP": True,
        "VL_USER_FATAL": True,
        "VL_TIME_CONTEXT": True,
    }
    options = ["-std=c++17", "-fPIC", "-fvisibility=hidden", "-pthread"]
    options += ["-isystem", "model", "-isystem", str(include), "-isystem", str(include / "vltstd")]
    return [*options, *(f"-D{name}={int(on)}" for name, on in switches.items()), *variant.flags]


def _compile_library(
    options: list[str],
    variant: Variant,
    rtl: Mapping[str, bytes],
    harness: Mapping[str, bytes],
    folder: Path,
    train: Trainer | None,
) -> None:
    """Make the library in `folder`. The C++ files are harness.cpp and what it includes."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        # Building from copies keeps the library true to its key while the sources are edited.
        work = Path(scratch)
        cache.write_files(work, harness)
        verilator.run([*options, *verilator.LENIENT, "--Mdir", "model"], rtl, work)

        def compile_and_link(*profiling: str) -> None:
            objects = _compile(_units(work, variant, profiling), compiler_options(variant), work)
            link = [*_link_options(variant), *profiling]
            VERILATOR.run("c++", ["-o", folder / _LIBRARY, *objects, *link], work)

        if train:
            compile_and_link("-fprofile-generate", "-fprofile-update=single")
            train(folder / _LIBRARY)
        compile_and_link(*["-fprofile-use"] * bool(train))


def _units(work: Path, variant: Variant, profiling: tuple[str, ...]) -> dict[str, _Unit]:
    """Group the C++ by how much optimisation it repays, slowest to compile first."""
    model = sorted(path.name for path in (work / "model").glob("*.cpp"))
    cold = [name for name in model if name.endswith("__Slow.cpp")]
    tracing = [name for name in model if "__Trace" in name and name not in cold]
    hot = [name for name in model if name not in cold + tracing]
    # The other variants run too few cycles to win back the time that -O3 takes.
    level = "-O3" if variant == Variant() else "-O1"
    units = {
        "hot": _Unit(" ".join([level, *profiling]), [*hot, "harness.cpp"]),
        "runtime": _Unit("-O1", ["verilated.cpp", "verilated_threads.cpp"], shared=True),
        "cold": _Unit("-O0", cold),
    }
    if variant.waveform:
        units["tracing"] = _Unit("-O0", tracing)
        writer = "fst_writer.cpp" if variant.waveform == "fst" else "verilated_vcd_c.cpp"
        units["writer"] = _Unit("-O1", [writer], shared=True)
    return units


def _compile(units: Mapping[str, _Unit], options: list[str], work: Path) -> list[Path]:
    """Call the compiler directly: Verilator's makefiles refuse a path with a space in it."""
    from concurrent.futures import ThreadPoolExecutor  # Slow to import, and needed once.

    def compile_into(name: str, folder: Path) -> None:
        level, files, _ = units[name]
        (work / f"{name}.cc").write_text("".join(f'#include "{file}"\n' for file in files))
        arguments = [
            *options,
            *level.split(),
            "-w",
            "-c",
            f"{name}.cc",
            "-o",
            str(folder / f"{name}.o"),
        ]
        VERILATOR.run("c++", arguments, work)

    def object_of(name: str) -> Path:
        if not units[name].shared:
            compile_into(name, work)
            return work / f"{name}.o"
        versions = verilator.version(), VERILATOR.run("c++", ["--version"])
        ours = [(work / file).read_bytes() for file in units[name].files if (work / file).exists()]
        key = cache.fingerprint(units[name], ours, options, versions, platform.machine())
        return cache.entry(f"simulators/{name}-{key}", partial(compile_into, name)) / f"{name}.o"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(object_of, units))


def _link_options(variant: Variant) -> list[str]:
    options = ["-shared", "-pthread", *variant.flags]
    if variant.waveform == "fst":
        options += ["-llz4", "-lz"]
    if sys.platform == "linux":
        # The process may already have loaded a libstdc++ that is older than the compiler's.
        options += ["-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL"]
    return options


def _verilator_include() -> Path:
    return Path(verilator.run(["--getenv", "VERILATOR_ROOT"]).strip()) / "include"
