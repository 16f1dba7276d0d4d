"""What Vivado's block design needs: a Verilog shell around signet_axi, and its IP-XACT."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from signet.flow import cores, sources
from signet.flow.elaboration import Port

MODULE = "signet_block"
SHELL, COMPONENT = f"{MODULE}.v", "component.xml"
#: The register map, which `make generate` writes.
REGISTERS = sources.RTL / "generated" / "signet_regs.xml"

_SPIRIT = "http://www.spiritconsortium.org/XMLSchema/SPIRIT/1685-2009"
_RENAMED = {"clk_i": "aclk", "rst_ni": "aresetn", "irq_o": "irq"}
_LEFT_OUT = {
    "Streams": ("s_axis_", "m_axis_"),
    "KeyPort": ("key_",),
    "Masked": ("entropy_", "key_share_"),
}


class _Interface(NamedTuple):
    name: str
    kind: str  # in Xilinx's library
    is_master: bool
    signals: Mapping[str, str]  # the standard's name for each port
    parameters: Mapping[str, str] = {}

    @property
    def library(self) -> str:
        return "interface" if self.kind.startswith("axi") else "signal"


def files(
    ports: Sequence[Port], options: Mapping[str, int], rtl: Iterable[str]
) -> dict[str, bytes]:
    """The ports of an option that is off are tied off inside the shell."""
    hidden = tuple(p for option, each in _LEFT_OUT.items() if not options.get(option) for p in each)
    shown = {
        port.name: port._replace(name=_RENAMED.get(port.name, port.name))
        for port in ports
        if not port.name.startswith(hidden)
    }
    interfaces = _interfaces([port.name for port in shown.values()])
    return {
        SHELL: "\n".join(_shell(ports, shown, interfaces)).encode(),
        COMPONENT: _component(shown.values(), interfaces, [*rtl, SHELL]),
    }


def _interfaces(names: Sequence[str]) -> list[_Interface]:
    def bus(prefix: str, kind: str, **parameters: str) -> _Interface:
        own = {n: n.rpartition("_")[2].upper() for n in names if n.startswith(f"{prefix}_")}
        return _Interface(prefix.upper(), kind, prefix.startswith("m"), own, parameters)

    buses = (
        bus("s_axil", "aximm", PROTOCOL="AXI4LITE"),
        bus("s_axis", "axis"),
        bus("m_axis", "axis"),
    )
    present = [each for each in buses if each.signals]
    clocked = {
        "ASSOCIATED_BUSIF": ":".join(each.name for each in present),
        "ASSOCIATED_RESET": "aresetn",
    }
    return [
        *present,
        _Interface("aclk", "clock", False, {"aclk": "CLK"}, clocked),
        _Interface("aresetn", "reset", False, {"aresetn": "RST"}, {"POLARITY": "ACTIVE_LOW"}),
        _Interface("irq", "interrupt", True, {"irq": "INTERRUPT"}, {"SENSITIVITY": "LEVEL_HIGH"}),
    ]


def _shell(
    ports: Sequence[Port], shown: Mapping[str, Port], interfaces: Sequence[_Interface]
) -> Iterator[str]:
    def declared(port: Port) -> str:
        lines = []
        for each in (each for each in interfaces if port.name in each.signals):
            kind = f"xilinx.com:{each.library}:{each.kind}:1.0"
            lines += [f'(* X_INTERFACE_INFO = "{kind} {each.name} {each.signals[port.name]}" *)']
            if each.parameters and port.name == next(iter(each.signals)):
                values = ", ".join(map(" ".join, each.parameters.items()))
                lines += [f'(* X_INTERFACE_PARAMETER = "{values}" *)']
        lines += [f"{'input' if port.is_input else 'output'} wire {port.range}{port.name}"]
        return "\n".join(f"    {line}" for line in lines)

    def wired(port: Port) -> str:
        tied = f"{port.width}'d0" if port.is_input else ""
        return f"      .{port.name}({shown[port.name].name if port.name in shown else tied})"

    yield "// signet_axi for Vivado's block design, which takes no SystemVerilog as a top module."
    yield f"module {MODULE} ("
    yield ",\n".join(map(declared, shown.values()))
    yield ");\n\n  signet_axi u_signet ("
    yield ",\n".join(map(wired, ports))
    yield "  );\n\nendmodule\n"


def _add(parent: Element, path: str, text: object = None, **attributes: str) -> Element:
    """Add an element for each name in `path`, one inside the other, and return the innermost."""
    for name in path.split("/"):
        parent = SubElement(parent, f"{{{_SPIRIT}}}{name}")
    parent.attrib = {f"{{{_SPIRIT}}}{name}": value for name, value in attributes.items()}
    parent.text = None if text is None else str(text)
    return parent


def _fill(parent: Element, **children: object) -> Element:
    for name, text in children.items():
        _add(parent, name, text)
    return parent


def _component(ports: Iterable[Port], interfaces: Sequence[_Interface], rtl: list[str]) -> bytes:
    registers = ElementTree.parse(REGISTERS).getroot()
    maps = next(registers.iter(f"{{{_SPIRIT}}}memoryMaps"))
    root = Element(f"{{{_SPIRIT}}}component")
    _fill(root, vendor="signet", library="ip", name=MODULE, version="1.0")

    buses = _add(root, "busInterfaces")
    for each in interfaces:
        bus = _fill(_add(buses, "busInterface"), name=each.name)
        for tag, name in (("busType", each.kind), ("abstractionType", f"{each.kind}_rtl")):
            _add(bus, tag, vendor="xilinx.com", library=each.library, name=name, version="1.0")
        side = _add(bus, "master" if each.is_master else "slave")
        if each.kind == "aximm":
            _add(side, "memoryMapRef", memoryMapRef=str(maps[0][0].text))
        pairs = _add(bus, "portMaps")
        for physical, logical in each.signals.items():
            pair = _add(pairs, "portMap")
            _add(pair, "logicalPort/name", logical)
            _add(pair, "physicalPort/name", physical)
        if each.parameters:
            parameters = _add(bus, "parameters")
            for name, value in each.parameters.items():
                _fill(_add(parameters, "parameter"), name=name, value=value)
    root.append(maps)

    model = _add(root, "model")
    views = _add(model, "views")
    for name, flow in (("synthesis", "synthesis"), ("behavioralsimulation", "simulation")):
        view = _fill(
            _add(views, "view"),
            name=f"xilinx_anylanguage{name}",
            envIdentifier=f":vivado.xilinx.com:{flow}",
            modelName=MODULE,
        )
        _add(view, "fileSetRef/localName", "rtl")
    declared = _add(model, "ports")
    for port in ports:
        wire = _add(_fill(_add(declared, "port"), name=port.name), "wire")
        _add(wire, "direction", "in" if port.is_input else "out")
        if port.width > 1:
            _fill(_add(wire, "vector"), left=port.width - 1, right=0)

    listed = _fill(_add(root, "fileSets/fileSet"), name="rtl")
    for name in rtl:
        _fill(_add(listed, "file"), name=name, fileType=cores.file_type(name))

    ElementTree.register_namespace("spirit", _SPIRIT)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True)) + b"\n"
