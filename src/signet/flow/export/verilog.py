"""Has Yosys write one build as Verilog-2005. Its RAMs stay instances of signet_ram."""

import re
from collections.abc import Mapping
from pathlib import Path

from signet.flow.synth import yosys
from signet.spec.presets import Preset

FILE = "signet.v"

_RAM = Path(__file__).with_name("signet_ram.v")
_COMMANDS = (
    "proc",
    "opt -nodffe -nosdff",
    "wreduce",
    "# Otherwise a table of constants would be written as a tree of multiplexers.",
    "memory_bmux2rom",
    "memory_collect",
    "opt_clean -purge",
    f"write_verilog {FILE}",
)
# They say where a signal came from, or repeat what the case statements already are.
_NOISE = re.compile(r" *\(\* (?:src|hdlname|top|full_case|parallel_case) = .*? \*\)\n?")


def convert(build: Preset, top: str, rtl: Mapping[str, bytes]) -> bytes:
    """The build's values must be the defaults in `rtl`."""
    design = yosys.Design(top, rtl, {}, black_boxes=(_RAM.stem,))
    named = Preset(build.name, {})
    folder = yosys.run(named, "as plain Verilog", _COMMANDS, design=design, hierarchy=True)
    text = _NOISE.sub("", (folder / FILE).read_text())
    # Yosys names a module after its instance, which takes characters that some tools refuse.
    for number, name in enumerate(re.findall(r"(?m)^module \\(\S+) ", text)):
        text = text.replace(f"\\{name} ", f"{name.partition('$')[0]}_{number} ")
    # It writes a string as a number.
    text = re.sub(r"(?<=\.Style\()\d+'[hd]\w+", lambda found: _string(found[0]), text)
    title = f"// Signet: {top} of the build {build.name}. Apache License 2.0: see LICENSE.\n"
    return (title + text + "\n" + _RAM.read_text()).encode()


def _string(literal: str) -> str:
    bits, value = literal.split("'")
    number = int(value[1:], 16 if value[0] == "h" else 10)
    return f'"{number.to_bytes(int(bits) // 8).decode()}"'
