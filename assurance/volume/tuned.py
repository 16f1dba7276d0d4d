"""A simulator that is compiled twice, the second time guided by a profile. It is a fifth faster."""

import multiprocessing
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from signet import cache, sources
from signet.presets import Preset
from signet.sim import build
from signet.toolchain import VERILATOR

_PLAIN = build.Variant()


def library(preset: Preset, train: Callable[[Path], object]) -> Path:
    """`train` runs a typical load on the library that it is given, in a process of its own."""
    if "Free Software Foundation" not in VERILATOR.run("c++", ["--version"]):
        return build.library(preset, _PLAIN)  # Clang needs a further tool to read its profiles.
    rtl, options = sources.read(), build.verilator_options(preset, _PLAIN)
    harness = {path.name: path.read_bytes() for path in sorted(build.HARNESS.glob("*.[ch]pp"))}

    def fill(folder: Path) -> None:
        cache.announce(f"compiling the {preset.name} engine for long runs (once)")
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            work, output = Path(scratch), folder / "engine.so"
            cache.write_files(work, {**rtl, **harness})
            arguments = [*options, "-Wno-fatal", "--Mdir", "model", *rtl]
            VERILATOR.run(build.VERILATOR_PROGRAM, arguments, work)
            model = {path.name for path in work.glob("model/*.cpp")}
            cold = {name for name in model if name.endswith("__Slow.cpp")}
            hot = [*sorted(model - cold), "harness.cpp", "verilated.cpp", "verilated_threads.cpp"]
            _compile(work, "cold", sorted(cold), ["-O0"])

            _compile(work, "hot", hot, ["-O3", "-fprofile-generate", "-fprofile-update=single"])
            _link(work, output, ["-fprofile-generate"])
            # The profile is written as the process exits.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as trainer:
                trainer.submit(train, output).result()
            _compile(work, "hot", hot, ["-O3", "-fprofile-use"])
            _link(work, output, [])

    key = cache.fingerprint(
        rtl, harness, options, Path(__file__).read_bytes(), VERILATOR.identity()
    )
    return cache.entry(f"simulators/{preset.name}-tuned-{key}", fill) / "engine.so"


def _compile(work: Path, unit: str, files: list[str], options: list[str]) -> None:
    (work / f"{unit}.cc").write_text("".join(f'#include "{file}"\n' for file in files))
    arguments = [*build.compiler_options(_PLAIN), *options, "-w", "-c", f"{unit}.cc"]
    VERILATOR.run("c++", arguments, work)


def _link(work: Path, output: Path, options: list[str]) -> None:
    static = ["-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL"]
    arguments = ["-shared", "-pthread", *static, *options, "hot.o", "cold.o"]
    VERILATOR.run("c++", [*arguments, "-o", output], work)
