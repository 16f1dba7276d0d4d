"""The masked peripheral in Verilator, driven by scripts that never wait for it."""

from collections.abc import Mapping, Sequence
from ctypes import c_uint32, c_uint64, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Self

import numpy as np

from signet.backends.sim.binding import Harness
from signet.flow import builder
from signet.flow.builder import Variant
from signet.spec.ports import Op
from verification import registers
from verification.bench.base import WIPE_CYCLES
from verification.leakage import design
from verification.leakage.tracing import TOGGLES, Sums
from verification.support.peripheral import REGS

HARNESS = Path(__file__).with_name("harness.cpp")

_Action = IntEnum("_Action", "WRITE READ STORE ZEROIZE IDLE RECORD", start=0)
_ACCESS_CYCLES, _START_CYCLES = 2, 8
_CALLS: dict[str, tuple[type, ...]] = {
    "power_up": (),
    "watch": (c_void_p, c_uint64),
    "run": (c_void_p, c_uint64, c_void_p),
}


def verilator_options() -> list[str]:
    values = [f"-G{name}={value}" for name, value in design.PERIPHERAL_PARAMETERS.items()]
    return builder.model_options(design.PERIPHERAL, Variant()) + values


def library(rtl: Mapping[str, bytes]) -> Path:
    harness = [HARNESS, TOGGLES, builder.HARNESS / "library.hpp"]
    return registers.library("masked-peripheral", verilator_options(), rtl, harness, writable=False)


def _words(data: bytes) -> list[int]:
    return list(memoryview(data).cast("I"))


class Script:
    def __init__(self) -> None:
        self.steps: list[tuple[int, int, int, int]] = []
        self.cycles = 0

    def _add(self, action: int, cycles: int, place: int = 0, data: int = 0, alg: int = 0) -> Self:
        self.steps.append((action, place, data, alg))
        self.cycles += cycles
        return self

    def write(self, register: str, *words: int) -> Self:
        for word in words:
            self._add(_Action.WRITE, _ACCESS_CYCLES, REGS[f"REG_{register}"], word)
        return self

    def read(self, register: str) -> Self:
        return self._add(_Action.READ, _ACCESS_CYCLES, REGS[f"REG_{register}"])

    def entropy(self, data: bytes) -> Self:
        return self.write("ENTROPY", *_words(data))

    def store(self, code: int, shares: bytes) -> Self:
        for place, word in enumerate(_words(shares)):
            self._add(_Action.STORE, 1, place, word, code)
        return self.idle(2)

    def command(self, op: Op, code: int, packet: bytes | None) -> Self:
        """With no packet, it takes the stored seed."""
        stored = REGS["COMMAND_STORED_KEY"] if packet is None else 0
        self.write("COMMAND", op | code << REGS["COMMAND_ALG_SHIFT"] | stored).idle(_START_CYCLES)
        if packet is not None:
            self.write("IN_WORDS", *_words(packet)).write("CONTROL", REGS["CONTROL_END_INPUT"])
        return self

    def zeroize(self) -> Self:
        return self._add(_Action.ZEROIZE, 1).idle(WIPE_CYCLES + _START_CYCLES)

    def idle(self, cycles: int) -> Self:
        return self._add(_Action.IDLE, cycles, data=cycles)

    def record(self, cycles: int) -> Self:
        return self._add(_Action.RECORD, 0, data=cycles)


class Bench:
    def __init__(self, path: Path) -> None:
        self._harness = Harness(path, _CALLS)
        self._harness.call("power_up")
        self.registers = registers.Registers(path).all
        self.run(Script().zeroize())

    def watch(self, places: Sequence[int]) -> None:
        self._harness.call("watch", (c_uint32 * len(places))(*places), len(places))

    def run(self, script: Script, sums: Sums | None = None) -> list[int]:
        """Return what it read."""
        steps = np.array(script.steps, np.uint32)
        self._harness.call(
            "run", steps.ctypes.data, len(steps), None if sums is None else sums.ctypes.data
        )
        return [int(data) for action, _, data, _ in steps[steps[:, 0] == _Action.READ]]
