"""A library of standard cells, as Yosys reads it from a Liberty file."""

import json
import operator
from collections.abc import Callable, Mapping
from functools import cache as remember
from pathlib import Path
from typing import Any, NamedTuple

from signet import files
from signet.flow import cache
from signet.flow.toolchain import YOSYS
from signet.spec.errors import InputError, ToolError

#: Oklahoma State University's 180 nm cells, from Debian's package qflow-tech-osu018.
DEFAULT = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
FILE, CONSTRAINTS = "cells.lib", "abc.constr"
MAX_INPUTS = 6

_MAX_FILE_BYTES = 256 << 20
_NAND2, _INVERTER = 0b0111, 0b01
_GATES: Mapping[str, Callable[..., int]] = {
    "$_NOT_": operator.invert,
    "$_AND_": operator.and_,
    "$_OR_": operator.or_,
    "$_XOR_": operator.xor,
}


class Cell(NamedTuple):
    """Bit n of a table is the value when the inputs, the first lowest, spell n.

    A flip-flop's state is one more input after the last.
    """

    area: float
    inputs: list[str]
    outputs: Mapping[str, int]  # their tables; none if it is no plain gate or flip-flop
    next_state: int | None = None


class Library(NamedTuple):
    name: str
    cells: Mapping[str, Cell]
    nand2_area: float
    files: Mapping[str, bytes]  # for Yosys's working directory


def load(path: Path | None) -> Library:
    if path is None and not DEFAULT.exists():
        raise ToolError("no library of cells: install qflow-tech-osu018, or give --liberty FILE")
    path = path or DEFAULT
    text, label = files.read_limited(str(path), _MAX_FILE_BYTES), files.quote(path)
    if len(text) > _MAX_FILE_BYTES:
        raise InputError(f"{label} is over {_MAX_FILE_BYTES:,} bytes, the limit for a library")
    try:
        modules = _modules(text)
    except ToolError as error:
        raise InputError(f"{label} is not a Liberty file that Yosys reads: {error}") from None
    cells = {name: _cell(module) for name, module in modules.items()}
    nand, inverter = _smallest(cells, 2, _NAND2), _smallest(cells, 1, _INVERTER)
    if not (nand and inverter and any(cell.next_state for cell in cells.values())):
        raise InputError(
            f"{label} must have an inverter, a NAND2 and a flip-flop, with their areas"
        )
    # Without a driver and a load, ABC would leave any fan-out unbuffered. It counts in femtofarads.
    constraints = f"set_driving_cell {inverter}\nset_load 10\n".encode()
    return Library(path.stem, cells, cells[nand].area, {FILE: text, CONSTRAINTS: constraints})


def _smallest(cells: Mapping[str, Cell], inputs: int, table: int) -> str | None:
    areas = {
        name: cell.area
        for name, cell in cells.items()
        if cell.area and len(cell.inputs) == inputs and [*cell.outputs.values()] == [table]
    }
    return min(areas, key=areas.__getitem__, default=None)


def _modules(text: bytes) -> dict[str, Any]:
    script = f"read_liberty -ignore_miss_func -ignore_miss_data_latch {FILE}; opt_clean"

    def fill(folder: Path) -> None:
        (folder / FILE).write_bytes(text)
        YOSYS.run("yosys", ["-q", "-p", f"{script}; write_json cells.json"], folder)
        (folder / FILE).unlink()

    key = cache.fingerprint(text, script, YOSYS.identity())
    folder = cache.entry(f"synthesis/liberty-{key}", fill)
    modules: dict[str, Any] = json.loads((folder / "cells.json").read_text())["modules"]
    return modules


def _cell(module: Mapping[str, Any]) -> Cell:
    area = float(module["attributes"].get("area", 0))
    inputs, outputs = (
        {
            name: port["bits"][0]
            for name, port in module["ports"].items()
            if port["direction"] == way
        }
        for way in ("input", "output")
    )
    inner = module["cells"].values()
    states = [each["connections"] for each in inner if each["type"] == "$_DFF_P_"]
    gates = {each["connections"]["Y"][0]: each for each in inner if each["type"] in _GATES}
    given = [*inputs.values(), *(state["Q"][0] for state in states)]
    if len(gates) + len(states) < len(inner) or len(states) > 1 or len(given) > MAX_INPUTS:
        return Cell(area, list(inputs), {})
    rows = range(2 ** len(given))

    @remember
    def table(net: int | str) -> int:
        if net in given:
            return sum((row >> given.index(net) & 1) << row for row in rows)
        if net not in gates:
            return 2 ** len(rows) - 1 if net == "1" else 0
        operands = [table(bits[0]) for pin, bits in gates[net]["connections"].items() if pin != "Y"]
        return int(_GATES[gates[net]["type"]](*operands) % 2 ** len(rows))

    tables = {name: table(net) for name, net in outputs.items()}
    return Cell(area, list(inputs), tables, table(states[0]["D"][0]) if states else None)
