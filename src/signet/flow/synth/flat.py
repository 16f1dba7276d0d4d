"""Reads the flat netlist of standard cells and memories that Yosys writes."""

import gzip
from pathlib import Path

import msgspec
from msgspec import Struct

from signet.flow import sources

FILE = "netlist.json.gz"
MEMORY = "$mem_v2"

#: Yosys's number for a net, or a name, such as that of its constants "0" and "1".
Net = int | str


class Instance(Struct):
    type: str
    connections: dict[str, list[Net]]
    parameters: dict[str, str]


class Port(Struct):
    bits: list[Net]


class Top(Struct):
    ports: dict[str, Port]
    cells: dict[str, Instance]


class _File(Struct):
    modules: dict[str, Top]


def read(folder: Path) -> Top:
    text = gzip.decompress((folder / FILE).read_bytes())
    return msgspec.json.decode(text, type=_File).modules[sources.TOP]
