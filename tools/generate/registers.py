"""Writes what rtl/bus/signet_regs.rdl generates: the register block, IP-XACT, header and page."""

import re
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from peakrdl_ipxact import IPXACTExporter, Standard
from peakrdl_regblock import RegblockExporter
from peakrdl_regblock.cpuif.passthrough import PassthroughCpuif
from peakrdl_regblock.udps import ALL_UDPS
from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, MemNode, Node, RegNode

from signet.flow.sources import ROOT
from signet.microcode.verilog import camel

SOURCE = "rtl/bus/signet_regs.rdl"
NOTICE = f"Generated from {SOURCE} by `make generate`. Do not edit."
ADDRESS_BITS = 12

# What PeakRDL's style of code draws from Verilator's -Wall.
_WAIVED = ("MULTIDRIVEN", "UNUSEDSIGNAL", "UNUSEDPARAM", "UNOPTFLAT")


def register_map(source: Path = ROOT / SOURCE) -> AddrmapNode:
    compiler = RDLCompiler()
    for udp in ALL_UDPS:
        compiler.register_udp(udp)
    compiler.compile_file(str(source))
    return compiler.elaborate().top


def generate() -> dict[str, str]:
    top = register_map()
    return {
        **_block(top),
        "rtl/generated/signet_regs.xml": _ip_xact(),
        "driver/signet_regs.h": "\n".join(_header(top)) + "\n",
        "docs/registers.md": "\n".join(_page(top)) + "\n",
    }


def addresses(names: str, _: str) -> Iterator[str]:
    """A region of a test bench in Verilog."""
    found = {place.inst_name: place.absolute_address for place in _places(register_map())}
    for name in names.split():
        yield f"localparam [{ADDRESS_BITS - 1}:0] {camel(name)} = 'h{found[name]:03x};"


REGIONS = {"register addresses": addresses}


def _block(top: AddrmapNode) -> dict[str, str]:
    head = f"// {NOTICE}\n/* verilator lint_save */\n"
    head += "".join(f"/* verilator lint_off {warning} */\n" for warning in _WAIVED)
    with tempfile.TemporaryDirectory() as folder:
        RegblockExporter().export(
            top,
            folder,
            cpuif_cls=PassthroughCpuif,
            default_reset_activelow=True,
            address_width=ADDRESS_BITS,
            err_if_bad_addr=True,
            err_if_bad_rw=True,
        )
        return {
            f"rtl/generated/{path.name}": f"{head}{path.read_text()}/* verilator lint_restore */\n"
            for path in sorted(Path(folder).iterdir())
        }


def _ip_xact() -> str:
    """In the standard of 2009, which is Vivado's."""
    # The exporter has no form for a memory, so each window becomes an array of registers.
    window = r"(?s)external mem \{(.*?)mementries = (\d+); memwidth = 32; (sw = \w;)\s*\} (\w+)"
    array = r"reg {\1 field { \3 hw = rw; } VALUE[31:0]; } \4[\2]"
    with tempfile.TemporaryDirectory() as folder:
        source, path = Path(folder, "registers.rdl"), Path(folder, "registers.xml")
        source.write_text(re.sub(window, array, (ROOT / SOURCE).read_text()))
        top = register_map(source)
        IPXACTExporter(vendor="signet", library="ip", standard=Standard.IEEE_1685_2009).export(
            top, str(path)
        )
        return path.read_text()


def _places(top: AddrmapNode) -> list[RegNode | MemNode]:
    return [node for node in top.children() if isinstance(node, RegNode | MemNode)]


def _fields(place: RegNode | MemNode) -> Sequence[FieldNode]:
    return place.fields() if isinstance(place, RegNode) else []


def _description(node: Node) -> str:
    return " ".join((node.get_property("desc") or "").split())


def _header(top: AddrmapNode) -> Iterator[str]:
    """PeakRDL's own header needs packed structures, which C99 lacks, and has no enumerations."""
    yield f"/* {NOTICE}"
    yield " * SIGNET_REG_x is an offset, SIGNET_x_y a field's mask, SIGNET_x_y_SHIFT its place. */"
    yield "#ifndef SIGNET_REGS_H"
    yield "#define SIGNET_REGS_H"
    for place in _places(top):
        yield ""
        yield f"#define SIGNET_REG_{place.inst_name} 0x{place.absolute_address:03X}u"
        for field in _fields(place):
            name = f"SIGNET_{place.inst_name}_{field.inst_name}"
            yield f"#define {name} 0x{(2**field.width - 1) << field.low:08X}u"
            if field.width > 1:
                yield f"#define {name}_SHIFT {field.low}"
            if isinstance(value := field.get_property("reset"), int) and value:
                yield f"#define {name}_VALUE 0x{value:X}u"
            for code in field.get_property("encode") or ():
                yield f"#define SIGNET_{field.inst_name}_{code.name} {code.value}u"
    yield ""
    yield "#endif"


def _access(place: RegNode | MemNode) -> str:
    if isinstance(place, RegNode):
        readable, writable = place.has_sw_readable, place.has_sw_writable
    else:
        readable, writable = place.is_sw_readable, place.is_sw_writable
    return "read and write" if readable and writable else "read" if readable else "write"


def _page(top: AddrmapNode) -> Iterator[str]:
    yield f"<!-- {NOTICE} -->"
    yield f"# {top.get_property('name')}"
    yield ""
    yield textwrap.fill(_description(top), 130)
    for place in _places(top):
        span = f"0x{place.absolute_address:03X}"
        if isinstance(place, MemNode):
            span += f" to 0x{place.absolute_address + place.size - 4:03X}"
        yield from ("", f"## {place.inst_name}", "")
        yield textwrap.fill(f"{span}, {_access(place)}. {_description(place)}", 130)
        if fields := _fields(place):
            yield from ("", "| Bits | Field | Meaning |", "|---|---|---|")
        for field in fields:
            bits = f"{field.high}:{field.low}" if field.width > 1 else field.low
            value = field.get_property("reset")
            fixed = f" Always 0x{value:X}." if isinstance(value, int) and value else ""
            yield f"| {bits} | `{field.inst_name}` | {_description(field)}{fixed} |"
        for field in fields:
            if codes := field.get_property("encode"):
                yield from ("", f"| `{field.inst_name}` | Name | Meaning |", "|---|---|---|")
                yield from (f"| {code.value} | `{code.name}` | {code.rdl_desc} |" for code in codes)
