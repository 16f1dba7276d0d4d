"""The core's bare ports, in Verilator."""

import ctypes
from collections.abc import Sequence
from ctypes import c_bool, c_char_p, c_int32, c_uint8, c_uint32, c_uint64
from functools import partial
from pathlib import Path

from signet.backends.sim import binding
from signet.flow import builder, cache, sources
from signet.flow.builder import Variant
from signet.spec.ntt_design import TOP, Build

HARNESS = Path(__file__).with_name("harness.cpp")
# It runs for so few cycles that it can always afford a RAM that checks its use.
VARIANT = Variant(strict=True)

_CALLS: dict[str, tuple[type, ...]] = {
    "power_up": (c_int32,),
    "write": (c_uint8, c_char_p, c_uint64, c_uint64),
    "read": (c_uint8, c_char_p, c_uint64, c_uint64),
    "run": (c_uint8, c_uint8, c_uint8, c_bool, c_uint32, c_uint64),
    "erase": (c_uint64,),
    "refused": (),
}


class Simulator:
    """A core just out of reset, with its registers and memories at random. Calls return cycles."""

    def __init__(self, build: Build, state_seed: int = 1) -> None:
        self.build = build
        self._row_bytes = -(-build.butterflies * build.width // 8)
        self._harness = binding.Harness(_library(build), _CALLS)
        self._harness.call("power_up", state_seed)

    def close(self) -> None:
        self._harness.close()

    def write(self, memory: int, values: Sequence[int]) -> int:
        lanes, width = self.build.butterflies, self.build.width
        rows = [
            sum(value << width * lane for lane, value in enumerate(values[first : first + lanes]))
            for first in range(0, len(values), lanes)
        ]
        data = b"".join(row.to_bytes(self._row_bytes, "little") for row in rows)
        return self._harness.call("write", memory, data, self._row_bytes, len(rows))

    def read(self, memory: int, count: int) -> tuple[list[int], int]:
        lanes, width, size = self.build.butterflies, self.build.width, self._row_bytes
        buffer = ctypes.create_string_buffer(count // lanes * size)
        cycles = self._harness.call("read", memory, buffer, size, count // lanes)
        data = buffer.raw
        rows = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
        return [(row >> width * lane) % 2**width for row in rows for lane in range(lanes)], cycles

    def run(
        self,
        op: int,
        polynomial: int,
        degree: int,
        modulus: int,
        *,
        incomplete: bool = False,
        reset_after: int = 0,
    ) -> int:
        """From start to done, or with `reset_after`, until a reset after so many cycles."""
        log_degree = degree.bit_length() - 1
        arguments = op, polynomial, log_degree, incomplete, modulus, reset_after
        return self._harness.call("run", *arguments)

    def erase(self) -> None:
        self._harness.call("erase", 2 * self.build.max_degree // self.build.butterflies + 32)

    @property
    def refused(self) -> bool:
        return bool(self._harness.call("refused"))


def verilator_options(build: Build) -> list[str]:
    parameters = [f"-G{name}={value}" for name, value in build.parameters.items()]
    return [*builder.model_options(TOP, VARIANT), *parameters]


def _library(build: Build) -> Path:
    harness = (HARNESS, builder.HARNESS / "library.hpp")
    announce = partial(cache.announce, f"compiling {build.name} with Verilator (once)")
    return builder.cached_library(
        build.name, verilator_options(build), VARIANT, sources.read_ntt(), harness, announce
    )
