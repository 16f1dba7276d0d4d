"""Writes Yosys's JSON of a 7-series netlist as Verilog that Verilator compiles in minutes.

LUTs, wide multiplexers and flip-flops become an expression each, since as instances they take far
longer. Block RAMs go to block_ram.sv, and every other cell to Yosys's model of it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from signet.flow import sources
from signet.spec.errors import ToolError

Json = dict[str, Any]
Bits = Sequence[int | str]  # numbers of nets, or constants

# While this variable is n, the clock's edge inverts the nth guarded flip-flop, counted from 1.
FLIP = "flip"

_RAM_BYTES = {"RAMB18E1": 2, "RAMB36E1": 4}
_RAM_SETTINGS = ("RAM_MODE", "READ_WIDTH_A", "READ_WIDTH_B", "WRITE_WIDTH_A", "WRITE_WIDTH_B")


def guarded(top: Json) -> dict[int, str]:
    """The flip-flops that are left of each signet_guarded, by their nets."""
    nets, cells = top["netnames"], top["cells"].values()
    held = {cell["connections"]["Q"][0] for cell in cells if cell["type"].startswith("FD")}
    guards = [name.removesuffix("parity_q") for name in nets if name.endswith(".parity_q")]
    return {
        bit: f"{guard}{part}[{n}]"
        for guard in guards
        if f"{guard}data_o" in nets
        for part in ("data_o", "parity_q")
        for n, bit in enumerate(nets[guard + part]["bits"])
        if bit in held
    }


def lines(top: Json) -> Iterator[str]:
    ports, cells = top["ports"], top["cells"]
    yield f"module {sources.TOP} ({', '.join(ports)});"
    wired = [bits for cell in cells.values() for bits in cell["connections"].values()]
    wired += [port["bits"] for port in ports.values()]
    nets = {bit for bits in wired for bit in bits if isinstance(bit, int)}
    yield from (f"logic n{net};" for net in sorted(nets))
    yield f"int {FLIP} /*verilator public_flat_rw*/ = 0;"
    for name, port in ports.items():
        yield f"{port['direction']} [{len(port['bits']) - 1}:0] {name};"
        ends = name, _joined(port["bits"])
        yield "assign {} = {};".format(*(ends[::-1] if port["direction"] == "input" else ends))

    flips = {net: number for number, net in enumerate(guarded(top), 1)}
    for number, (name, cell) in enumerate(cells.items()):
        if cell["type"] in ("FDRE", "FDSE"):
            yield _flip_flop(cell, flips)
        elif cell["type"] != "$scopeinfo":
            yield _gate(cell) or _instance(re.sub(r"\W", "_", f"c{number}_{name}"), cell)
    yield "endmodule"


def _gate(cell: Json) -> str | None:
    pins = {name: _joined(bits) for name, bits in cell["connections"].items()}
    if cell["type"] == "INV":
        return "assign {O} = !{I};".format_map(pins)
    if cell["type"] in ("MUXF7", "MUXF8"):
        return "assign {O} = {S} ? {I1} : {I0};".format_map(pins)
    if lut := re.fullmatch(r"LUT(\d)", cell["type"]):
        index = ", ".join(pins[f"I{n}"] for n in reversed(range(int(lut[1]))))
        return f"assign {pins['O']} = 1'({_literal(cell['parameters']['INIT'])} >> {{{index}}});"
    return None


def _flip_flop(cell: Json, flips: dict[int, int]) -> str:
    if cell["parameters"] != {"INIT": "x"}:
        raise ToolError(f"there is no model of {cell['type']} with {cell['parameters']}")
    pins = {name: _joined(bits) for name, bits in cell["connections"].items()}
    forced = "{S} | " if cell["type"] == "FDSE" else "~{R} & "
    following = (forced + "({CE} & {D} | ~{CE} & {Q})").format_map(pins)
    if number := flips.get(cell["connections"]["Q"][0]):
        following = f"({following}) ^ ({FLIP} == {number})"
    return f"always @(posedge {pins['C']}) {pins['Q']} <= {following};"


def _instance(name: str, cell: Json) -> str:
    if cell["type"] in _RAM_BYTES:
        cell = _block_ram(cell)
    settings = ", ".join(f".{key}({_literal(to)})" for key, to in cell["parameters"].items())
    pins = ", ".join(
        f".{pin}({_joined(bits)})" for pin, bits in cell["connections"].items() if bits
    )
    return f"{cell['type']} #({settings}) {name} ({pins});"


def _block_ram(cell: Json) -> Json:
    """Give block_ram.sv what it models, having seen that the rest is not in use."""
    size, given, pins = _RAM_BYTES[cell["type"]], cell["parameters"], dict(cell["connections"])
    clocks = {pin for pin in pins["CLKARDCLK"] + pins.pop("CLKBWRCLK") if isinstance(pin, int)}
    controls = {pins.pop(name)[0] for name in list(pins) if name.startswith(("RST", "REGCE"))}
    if len(clocks) != 1 or controls != {"0"} or "1" in given["DOA_REG"] + given["DOB_REG"]:
        raise ToolError(f"block_ram.sv has no model of this {cell['type']}")
    for address in ("ADDRARDADDR", "ADDRBWRADDR"):
        pins[address] = pins[address][3 : 13 + size // 2]

    def contents(prefix: str) -> str:
        rows = sorted(name for name in given if re.fullmatch(prefix + "_[0-9A-F]{2}", name))
        return "".join(given[name] for name in reversed(rows)).replace("x", "0")

    settings = {name: given[name] for name in _RAM_SETTINGS} | {"Bytes": f"{size:032b}"}
    if "1" in contents("INIT"):
        settings |= {"Preloaded": "1", "INIT": contents("INIT"), "INITP": contents("INITP")}
    return {"type": "block_ram", "parameters": settings, "connections": pins}


def _joined(bits: Bits) -> str:
    names = [f"n{bit}" if isinstance(bit, int) else f"1'b{bit}" for bit in reversed(bits)]
    return names[0] if len(names) == 1 else f"{{{', '.join(names)}}}"


def _literal(value: str) -> str:
    return f"{len(value)}'b{value}" if re.fullmatch("[01x]+", value) else f'"{value.strip()}"'
