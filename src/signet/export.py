"""Copies one preset's RTL into a folder that another tool can build without Python."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from signet import cache, elaboration, presets, sources
from signet.errors import InputError
from signet.presets import Preset

CONSTRAINTS_FILE = f"{sources.TOP}.xdc"

# An Artix-7 period over Yosys's cell delay, from the one open design that has both figures.
_PERIOD_PER_DELAY = 1.63

_CONSTRAINTS = """\
# Timing constraints for {top} alone, out of context, in commands that XDC and SDC share.
# The period is an estimate for an Artix-7 from Yosys's cell delays, not a routed result.
create_clock -name clk -period {period:.1f} [get_ports clk_i]

# Every port, reset included, is synchronous to clk_i, and no path is false or multicycle.
# Raise these delays to what the logic around the engine takes.
set_input_delay -clock clk 0.0 [get_ports {{rst_ni cmd_*_i* in_*_i* out_ready_i abort_i zeroize_i}}]
set_output_delay -clock clk 0.0 [all_outputs]
"""


@dataclass(frozen=True)
class Report:
    preset: Preset
    out: Path
    files: list[str]

    def json(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "out": str(self.out),
            "top": sources.TOP,
            "files": self.files,
        }

    def text(self) -> str:
        return (
            f"Wrote {len(self.files)} files of {self.preset.name} to {self.out}\n"
            f"Top module {sources.TOP}, file list {sources.FILE_LIST}, "
            f"constraints {CONSTRAINTS_FILE}"
        )


def run(preset: str | Preset | None, out: str | os.PathLike[str], force: bool = False) -> Report:
    """Write the files into `out`. Without `force`, write none if any of them exists."""
    preset, out = presets.lookup(preset), Path(out)
    files = _files(preset)
    elaboration.check(preset)
    for path in (out / name for name in files):
        if path.is_dir():
            raise InputError(f"{path} is a folder")
        if os.path.lexists(path) and not force:
            raise InputError(f"{path} exists: --force overwrites it")
    try:
        cache.write_files(out, files)
    except OSError as error:
        raise InputError(f"cannot write {error.filename or out}: {error.strerror}") from error
    return Report(preset, out, list(files))


def _files(preset: Preset) -> dict[str, bytes]:
    rtl = sources.read()
    top = next(name for name in rtl if Path(name).stem == sources.TOP)
    for parameter, value in preset.parameters.items():
        rtl[top] = with_default(rtl[top], parameter, value)
    period = presets.DELAY_NS * _PERIOD_PER_DELAY
    return {
        **rtl,
        sources.FILE_LIST: "".join(f"{name}\n" for name in rtl).encode(),
        CONSTRAINTS_FILE: _CONSTRAINTS.format(top=sources.TOP, period=period).encode(),
        "LICENSE": sources.LICENSE.read_bytes(),
    }


def with_default(module: bytes, parameter: str, value: int) -> bytes:
    """Make a preset's value the parameter's default, so that the other tool needs no option."""
    declaration = rf"(\bparameter\b[^=;]*\b{re.escape(parameter)}\s*=\s*)[\w']+"
    text, found = re.subn(declaration, rf"\g<1>{value}", module.decode(), count=1)
    if not found:
        raise InputError(f"{sources.TOP} has no parameter {parameter}")
    return text.encode()
