"""Writes one build, with or without a wrapper, into a folder that builds and tests by itself."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from signet.flow import cache, cores, elaboration, sources
from signet.flow.export import block_design as vivado
from signet.flow.export import page, testbench, verilog
from signet.flow.export.tops import TOPS, Top, lookup
from signet.spec import ntt_design as ntt
from signet.spec import presets
from signet.spec.errors import InputError
from signet.spec.presets import Preset

__all__ = ["TOPS", "Report", "Top", "lookup", "ntt_files", "originals", "run", "with_default"]

LANGUAGES = ("systemverilog", "verilog")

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
    language: str = LANGUAGES[0],
    block_design: bool = False,
    all_files: bool = False,
    figures: str | None = None,
) -> Report:
    """Write the files into `out`. Without `force`, write none if any of them exists.

    `all_files` keeps the RTL that other parameters would need. `figures` is Markdown for the page.
    """
    preset, out, chosen = presets.lookup(preset), Path(out), lookup(top)
    options = {name: 1 for name, on in [("Streams", streams), ("KeyPort", key_port)] if on}
    for option in options.keys() - chosen.options:
        having = " or ".join(name for name, each in TOPS.items() if option in each.options)
        raise InputError(f"{chosen.module} has no option {option}: the top must be {having}")
    if (language := str(language).casefold()) not in LANGUAGES:
        raise InputError(f"unknown language {language!r}: choose from {', '.join(LANGUAGES)}")
    plain = language == "verilog"
    if plain and all_files:
        raise InputError("plain Verilog has its parameters built in, so it needs no other files")
    if block_design and chosen != TOPS["axi"]:
        raise InputError("a block design needs the top axi")
    every = _with_defaults(preset, options)
    elaboration.check(preset)
    design = elaboration.Design(chosen.module, every, {})
    ports, rtl = design.ports(), every if all_files else _sparing_packages(design.used_files())
    if plain:
        rtl = {verilog.FILE: verilog.convert(preset, chosen.module, rtl)}
    files = {
        **rtl,
        **_beside(rtl, chosen, ports, plain=plain),
        **(
            vivado.files(ports, {**options, "Masked": preset["Masked"]}, rtl)
            if block_design
            else {}
        ),
        testbench.FILE: testbench.write(preset, chosen, ports),
        page.FILE: page.write(preset, chosen, options, ports, plain=plain, figures=figures),
    }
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


def originals() -> dict[str, str | None]:
    """Name the files that an export must never overwrite."""
    paths = [sources.RTL / name for name in (*sources.read(), *sources.read_bus())]
    paths += [sources.DRIVER.parent / name for name in cores.driver_files()]
    paths += [sources.RTL / sources.FILE_LIST, sources.LICENSE]
    paths += sources.ROOT.glob(page.FILE)  # in a checkout
    return {f"Signet's own {path.name}": str(path) for path in paths}


def _sparing_packages(rtl: Mapping[str, bytes]) -> dict[str, bytes]:
    """A package has constants for files that were left out, so a lint reports them."""
    waiver = b"/* verilator lint_off UNUSEDPARAM */\n"
    return {name: waiver * name.endswith("_pkg.sv") + text for name, text in rtl.items()}


def _with_defaults(preset: Preset, options: Mapping[str, int]) -> dict[str, bytes]:
    """Whichever of the tops is instantiated, it is this build."""
    rtl = sources.read() | sources.read_bus()
    for each in TOPS.values():
        values = {**preset.parameters, **{n: v for n, v in options.items() if n in each.options}}
        for name in (name for name in rtl if Path(name).stem == each.module):
            for parameter, value in values.items():
                rtl[name] = with_default(rtl[name], parameter, value)
    return rtl


def _beside(
    rtl: Mapping[str, bytes], top: Top, ports: list[elaboration.Port], *, plain: bool
) -> dict[str, bytes]:
    inputs = [p.name + "*" * (p.width > 1) for p in ports if p.is_input and p.name != top.clock]
    period = presets.DELAY_NS * presets.PERIOD_PER_DELAY
    constraints = _CONSTRAINTS.format(
        top=top.module, clock=top.clock, inputs=" ".join(inputs), period=period
    )
    core = cores.ip("signet export", rtl, {top.module: [] if plain else top.parameters})
    driver = cores.driver_files() if top.has_registers else {}
    return {
        # The driver's model is of signet_axi.
        **{n: text for n, text in driver.items() if top == TOPS["axi"] or "/sim/" not in n},
        sources.FILE_LIST: "".join(f"{name}\n" for name in rtl).encode(),
        f"{top.module}.xdc": constraints.encode(),
        cores.FILE: core.encode(),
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
