"""Writes signet_tb.v: plain Verilog that runs a known answer for each command of a build."""

import json
from base64 import b64decode
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template
from typing import Any

from signet.flow.elaboration import Port
from signet.flow.export.tops import Top
from signet.schemes import COMMANDS
from signet.spec.ports import BEAT_BYTES
from signet.spec.presets import Preset

FILE = "signet_tb.v"
ANSWERS = Path(__file__).with_name("answers.json")

_BYTES_IN_A_ROW = 4 * BEAT_BYTES


def write(build: Preset, top: Top, ports: Sequence[Port]) -> bytes:
    cases = [case for case in json.loads(ANSWERS.read_bytes()) if _is_built(build, case)]
    rows = b"".join(_padded(b64decode(case[part])) for case in cases for part in ("in", "out"))
    signals = [
        f"  reg {port.range}{port.name} = 0;"
        if port.is_input
        else f"  wire {port.range}{port.name};"
        for port in ports
    ]
    transport = ["registers", top.name] if top.has_registers else [top.name]
    values = {
        "top": top.module,
        "clock": top.clock,
        "reset": top.reset,
        "signals": "\n".join(signals),
        "connections": ",\n".join(f"      .{port.name}({port.name})" for port in ports),
        "transport": "\n".join(map(_part, transport)),
        "rows": len(rows) // _BYTES_IN_A_ROW,
        "data": "\n".join(_rows(rows)),
        "checks": "\n".join(_checks(cases)),
    }
    # Verilog's own tasks start with $ too.
    return Template(_part("bench")).safe_substitute(values).encode()


def _part(name: str) -> str:
    return Path(__file__).with_name(f"{name}.vh").read_text()


def _is_built(build: Preset, case: dict[str, Any]) -> bool:
    return all(need.is_met(build) for need in COMMANDS[case["op"], case["alg"]].needs)


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % _BYTES_IN_A_ROW)


def _rows(data: bytes) -> Iterator[str]:
    for number, start in enumerate(range(0, len(data), _BYTES_IN_A_ROW)):
        yield f"    rows[{number}] = 256'h{data[start : start + _BYTES_IN_A_ROW].hex()};"


def _checks(cases: Sequence[dict[str, Any]]) -> Iterator[str]:
    start = 0
    for case in cases:
        numbers = [case[field] for field in ("op", "alg", "mode", "context_len", "status")]
        for packet in (b64decode(case[part]) for part in ("in", "out")):
            numbers += [start, len(packet)]
            start += len(_padded(packet))
        yield f'    check("{case["name"]}", {", ".join(map(str, numbers))});'
