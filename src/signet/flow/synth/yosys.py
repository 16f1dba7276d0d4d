"""Runs a Yosys script on the engine, once for each design, script and version of the tools."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from signet.flow import cache, design_key, sources
from signet.flow.toolchain import YOSYS
from signet.spec.presets import Preset

LOG = "yosys.log"
# Scripts put here what is too large to keep.
SCRATCH = "work"


class Design(NamedTuple):
    top: str
    rtl: Mapping[str, bytes]
    data: Mapping[str, bytes]  # files that the RTL reads from the working directory
    black_boxes: tuple[str, ...] = ()  # modules whose instances stay as they are


def engine() -> Design:
    return Design(sources.TOP, sources.read(), {})


def version() -> str:
    return _full_version().partition(" (")[0]


def run(
    preset: Preset,
    purpose: str,
    commands: Sequence[str],
    *,
    design: Design | None = None,
    defines: Sequence[str] = (),
    hierarchy: bool = False,
    then: Callable[[Path], None] = lambda folder: None,
    identity: object = (),
) -> Path:
    """Read the RTL, run `commands` and `then`, and return the cache's folder with their files.

    `identity` is whatever else the work of `then` depends on.
    """
    top, rtl, data, black_boxes = design or engine()
    # With a limit, the errors that an illegal parameter causes could crowd out its $error.
    reader = "read_slang --error-limit 0" + " --best-effort-hierarchy" * hierarchy
    reader += "".join(f" --blackboxed-module {name}" for name in black_boxes)
    read = [reader, "--top", top, *(f"-D {name}" for name in defines)]
    read += [f"-G {name}={value}" for name, value in preset.parameters.items()]
    read += [f"{SCRATCH}/{name}" for name in rtl]
    script = "\n".join([" ".join(read), *commands, ""])

    def fill(folder: Path) -> None:
        cache.announce(f"synthesizing {preset.name} {purpose}, which takes minutes (once)")
        cache.write_files(folder / SCRATCH, rtl)
        cache.write_files(folder, data)
        (folder / "synth.ys").write_text(script)
        YOSYS.run("yosys", ["-l", LOG, "-s", "synth.ys"], folder)
        then(folder)
        shutil.rmtree(folder / SCRATCH)

    # Reports show the names of signals, and scripts select by them.
    hardware = design_key.of_hardware(
        top, rtl, preset.parameters, defines=defines, data=data, names=True
    )
    key = cache.fingerprint(hardware, reader, list(commands), _full_version(), identity)
    return cache.entry(f"synthesis/{top}-{key}", fill)


def _full_version() -> str:
    return YOSYS.run("yosys", ["-V"]).strip()
