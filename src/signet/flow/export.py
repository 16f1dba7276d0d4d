"""Copies one preset's RTL, with or without a wrapper, into a folder that builds by itself."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from signet.flow import cache, cores, elaboration, sources
from signet.spec import ntt_design as ntt
from signet.spec import presets
from signet.spec.errors import InputError
from signet.spec.presets import Preset


class Top(NamedTuple):
    """A module that an integrator instantiates."""

    module: str
    clock: str
    inputs: str  # patterns for all but the clock
    options: tuple[str, ...]  # its parameters beside the engine's
    wrappers: tuple[str, ...] | None  # the modules of rtl/bus that it needs; None for all

    @property
    def parameters(self) -> list[str]:
        return [*self.options, *presets.DEFAULT_PARAMETERS]


_STREAM_AND_KEY_INPUTS = (
    "s_axis_tvalid s_axis_tdata* s_axis_tkeep* s_axis_tlast m_axis_tready key_*_i* zeroize_i"
)

TOPS: Mapping[str, Top] = {
    "engine": Top(
        sources.TOP, "clk_i", "rst_ni cmd_*_i* in_*_i* out_ready_i abort_i zeroize_i", (), ()
    ),
    "ap_ctrl": Top(
        "signet_ap_ctrl",
        "ap_clk",
        "ap_rst_n ap_start op_i* alg_i* mode_i* context_len_i* stored_key_i abort_i "
        + _STREAM_AND_KEY_INPUTS,
        ("KeyPort",),
        ("signet_key_port", "signet_public_filter", "signet_ap_ctrl"),
    ),
    "axi": Top(
        "signet_axi",
        "clk_i",
        "rst_ni s_axil_a*valid s_axil_a*addr* s_axil_wvalid s_axil_wdata* s_axil_wstrb* "
        "s_axil_bready s_axil_rready " + _STREAM_AND_KEY_INPUTS,
        ("Streams", "KeyPort"),
        None,
    ),
}

_CONSTRAINTS = """\
# Timing constraints for {top} alone, out of context, in commands that XDC and SDC share.
# The period is an estimate for an Artix-7 from Yosys's cell delays, not a routed result.
create_clock -name clk -period {period:.1f} [get_ports {clock}]

# Every port, reset included, is synchronous to {clock}, and no path is false or multicycle.
# Raise these delays to what the logic around the engine takes.
set_input_delay -clock clk 0.0 [get_ports {{{inputs}}}]
set_output_delay -clock clk 0.0 [all_outputs]
"""


@dataclass(frozen=True)
class Report:
    preset: Preset
    out: Path
    top: str
    files: list[str]

    def json(self) -> dict[str, Any]:
        return {
            "preset": self.preset.name,
            "out": str(self.out),
            "top": self.top,
            "files": self.files,
        }

    def text(self) -> str:
        return (
            f"Wrote {len(self.files)} files of {self.preset.name} to {self.out}\n"
            f"Top module {self.top}, file list {sources.FILE_LIST}, constraints {self.top}.xdc"
        )


def run(
    preset: str | Preset | None,
    out: str | os.PathLike[str],
    force: bool = False,
    *,
    top: str = "engine",
    streams: bool = False,
    key_port: bool = False,
) -> Report:
    """Write the files into `out`. Without `force`, write none if any of them exists."""
    preset, out, chosen = presets.lookup(preset), Path(out), lookup(top)
    options = {name: 1 for name, on in [("Streams", streams), ("KeyPort", key_port)] if on}
    for option in options.keys() - chosen.options:
        having = " or ".join(name for name, each in TOPS.items() if option in each.options)
        raise InputError(f"{chosen.module} has no option {option}: the top must be {having}")
    files = _files(preset, chosen, options)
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
    return Report(preset, out, chosen.module, list(files))


def lookup(name: str) -> Top:
    """Return a top by its name or its module's, in any letter case."""
    top = TOPS.get(str(name).casefold().removeprefix("signet_").replace("-", "_"))
    if top is None:
        raise InputError(f"unknown top {name!r}: choose from {', '.join(TOPS)}")
    return top


def originals() -> dict[str, str | None]:
    """Name the files that an export must never overwrite."""
    paths = [sources.RTL / name for name in (*sources.read(), *sources.read_bus())]
    paths += [sources.DRIVER.parent / name for name in cores.driver_files()]
    paths += [sources.RTL / sources.FILE_LIST, sources.LICENSE]
    return {f"Signet's own {path.name}": str(path) for path in paths}


def _files(preset: Preset, top: Top, options: Mapping[str, int]) -> dict[str, bytes]:
    rtl = sources.read()
    if top.wrappers != ():
        bus = sources.read_bus().items()
        rtl |= {n: text for n, text in bus if top.wrappers is None or Path(n).stem in top.wrappers}
    # Whichever of the tops in the folder is instantiated, it is this build.
    for each in TOPS.values():
        values = {**preset.parameters, **{n: v for n, v in options.items() if n in each.options}}
        for name in (name for name in rtl if Path(name).stem == each.module):
            for parameter, value in values.items():
                rtl[name] = with_default(rtl[name], parameter, value)
    period = presets.DELAY_NS * presets.PERIOD_PER_DELAY
    constraints = _CONSTRAINTS.format(
        top=top.module, clock=top.clock, inputs=top.inputs, period=period
    )
    return {
        **rtl,
        **(cores.driver_files() if top == TOPS["axi"] else {}),
        sources.FILE_LIST: "".join(f"{name}\n" for name in rtl).encode(),
        f"{top.module}.xdc": constraints.encode(),
        cores.FILE: cores.ip("signet export", rtl, {top.module: top.parameters}).encode(),
        "LICENSE": sources.LICENSE.read_bytes(),
    }


def ntt_files(build: ntt.Build) -> dict[str, bytes]:
    """The flexible NTT core alone, with a build's values as its defaults."""
    rtl = sources.read_ntt()
    top = next(name for name in rtl if Path(name).stem == ntt.TOP)
    for parameter, value in build.parameters.items():
        rtl[top] = with_default(rtl[top], parameter, value)
    listing = "".join(f"{name}\n" for name in rtl).encode()
    return {**rtl, sources.NTT_FILE_LIST: listing, "LICENSE": sources.LICENSE.read_bytes()}


def with_default(module: bytes, parameter: str, value: int) -> bytes:
    """Make a preset's value the parameter's default, so that the other tool needs no option."""
    declaration = rf"(\bparameter\b[^=;]*\b{re.escape(parameter)}\s*=\s*)[\w']+"
    text, found = re.subn(declaration, rf"\g<1>{value}", module.decode(), count=1)
    if not found:
        raise InputError(f"{sources.TOP} has no parameter {parameter}")
    return text.encode()
