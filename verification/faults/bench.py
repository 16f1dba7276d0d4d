"""An engine that runs a request again and again, each time with another bit flipped."""

import re
from ctypes import POINTER, Structure, c_bool, c_char_p, c_int32, c_uint8, c_uint32, c_uint64
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

from signet.backends.sim.binding import Harness
from signet.device.protocol import Request
from signet.flow import builder, sources
from signet.spec.ports import Status
from signet.spec.presets import Preset
from verification import registers

HARNESS = Path(__file__).with_name("harness.cpp")

_GUARD = "common/signet_guarded.sv"
# When a verification ends, the sponge's output holds the commitment that the engine computed.
_WATCHED = re.compile(r".*\.u_hash\..*u_sponge\.(u_core\.buffer_q|u_output\..*u_ram\.words)")


class Flip(NamedTuple):
    cycle: int  # after the command's acceptance
    register: int  # its place in `Bench.registers`
    bit: int


class Outcome(Structure):
    _fields_ = (("digest", c_uint64), ("status", c_uint8), ("on_a_wire", c_bool))


_Command, _Flip = c_uint8 * 4, c_uint32 * 3
_CALLS: dict[str, tuple[type, ...]] = {
    "power_up": (c_int32,),
    "rehearse": (POINTER(_Command), c_char_p, c_uint64),
    "go_on": (),
    "cycles": (),
    "changes": (c_uint32, POINTER(POINTER(c_uint32))),
    "seek": (c_uint32,),
    "inject": (POINTER(_Flip), c_uint32, POINTER(Outcome)),
}


def library(preset: Preset, *, guarded: bool = True) -> Path:
    rtl = dict(sources.read())
    if not guarded:
        before, _ = rtl[_GUARD].split(b"assign fault_o =")
        rtl[_GUARD] = before + b"assign fault_o = 1'b0;\nendmodule\n"
    options = builder.verilator_options(preset, builder.Variant())
    harness = [HARNESS, builder.HARNESS / "library.hpp"]
    return registers.library(f"{preset.name}-faults", options, rtl, harness)


class Bench:
    def __init__(self, library: Path) -> None:
        self._harness = Harness(library, _CALLS)
        self._harness.call("power_up", 1)
        self.registers = registers.Registers(library).all
        self._watched = max(
            (place for place, each in enumerate(self.registers) if _WATCHED.fullmatch(each.name)),
            key=lambda place: len(self.registers[place].data),
        )

    def find(self, name: str) -> int:
        return [each.name for each in self.registers].index(name)

    def rehearse(self, request: Request) -> Status:
        """Run a request undisturbed. Flips then go into this run, and the next follows it."""
        packet = request.packet.head + b"".join(request.packet.tail)
        command = _Command(*astuple(request.command))
        return Status(self._harness.call("rehearse", command, packet, len(packet)))

    def go_on(self) -> None:
        """Let the next request follow the last flip instead."""
        self._harness.call("go_on")

    @property
    def cycles(self) -> int:
        return self._harness.call("cycles")

    def changes(self, register: int) -> list[int]:
        """The cycles in which a register or a small memory showed a new value."""
        first = POINTER(c_uint32)()
        count = self._harness.call("changes", register, first)
        return first[:count] if count else []

    def value(self, register: int, cycle: int) -> int:
        self._harness.call("seek", cycle)
        return int.from_bytes(self.registers[register].data, "little")

    def inject(self, flip: Flip) -> Outcome:
        outcome = Outcome()
        self._harness.call("inject", _Flip(*flip), self._watched, outcome)
        return outcome
