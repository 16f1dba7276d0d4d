"""The page that an export carries: what it is, how to test it, its figures and its ports."""

from collections.abc import Mapping, Sequence

from tabulate import tabulate

from signet.flow import sources
from signet.flow.elaboration import Port
from signet.flow.export import testbench, verilog
from signet.flow.export.tops import Top
from signet.spec.parameters import PARAMETERS
from signet.spec.presets import Preset

FILE = "README.md"


def write(
    build: Preset,
    top: Top,
    options: Mapping[str, int],
    ports: Sequence[Port],
    *,
    plain: bool,
    figures: str | None,
) -> bytes:
    bench = testbench.FILE
    commands = [
        f"verilator --binary -Wno-fatal --top-module signet_tb -f {sources.FILE_LIST} {bench}",
        "obj_dir/Vsignet_tb",
    ]
    if plain:
        commands = [f"iverilog -g2005 -o signet_tb {verilog.FILE} {bench}", "vvp signet_tb"]
    values = [(name, options.get(name, 0), _OPTIONS[name]) for name in top.options]
    values += [(each.name, build[each.name], each.meaning) for each in PARAMETERS]
    pins = [(f"`{p.name}`", "in" if p.is_input else "out", p.width) for p in ports]
    unmeasured = f"`signet bench {build.options}` measures its cycles, and `signet synth` its area."
    paragraphs = [
        f"# Signet: {build.name}",
        f"The top module is `{top.module}`, which is {top.purpose}. Compile the files that "
        f"`{sources.FILE_LIST}` lists, in that order. Every port is synchronous to `{top.clock}`, "
        f"and so is the active-low reset `{top.reset}`. Signet's manual explains the ports.",
        *(["The C driver is in `driver/`: start at `signet.h`."] if top.has_registers else []),
        *([_MASKED] if build["Masked"] else []),
        "## Test it",
        f"`{bench}` runs a known answer for each operation, and prints PASS or FAIL last.",
        "\n".join(f"    {command}" for command in commands),
        "## Figures",
        figures or unmeasured,
        "## Ports",
        tabulate(pins, ("Port", "Direction", "Bits"), "pipe"),
        "## Parameters",
        "These values are built in." if plain else "These are the top module's defaults.",
        tabulate(values, ("Parameter", "Value", "Meaning"), "pipe"),
    ]
    return ("\n\n".join(paragraphs) + "\n").encode()


_MASKED = (
    "This build is masked, so it signs only with fresh entropy: connect a random source to "
    "`entropy_valid_i` and `entropy_i`, or feed it through the driver. In synthesis, forbid "
    "retiming and keep the hierarchy of `signet_crossing`. The manual's page Masking says why."
)
_OPTIONS = {"Streams": "AXI4-Stream data ports", "KeyPort": "A port for a hardware key store"}
