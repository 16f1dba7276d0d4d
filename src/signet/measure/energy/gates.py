"""A netlist of the engine, simulated gate by gate. It is a device's transport."""

import ctypes
import secrets
from collections import defaultdict
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from signet.backends.transport import Packet, Reply
from signet.flow import cache
from signet.flow.synth.flat import Net
from signet.flow.synth.liberty import MAX_INPUTS
from signet.flow.toolchain import VERILATOR
from signet.measure.energy.netlist import Netlist
from signet.spec.errors import SimulationError
from signet.spec.ports import BEAT_BYTES, ENTROPY_WORDS, Command, Status

SOURCE = Path(__file__).with_name("gates.cpp")

_LONGEST_CYCLES = 5_000_000
_GATE = np.dtype([("table", "u8"), ("inputs", "u4", MAX_INPUTS)])


class _Memory(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("bits", "nets")),
        *((name, ctypes.c_uint32) for name in ("depth", "width", "address_bits", "before")),
    )


class _Netlist(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("values", "toggles", "gates", "next_states")),
        *((name, ctypes.c_void_p) for name in ("sampled", "memories")),
        *((name, ctypes.c_uint32) for name in ("nets", "gate_count", "flip_flops", "memory_count")),
        ("bits_accessed", ctypes.c_uint64),
    )


class GateSimulator:
    """`toggles`, by gate, `bits_accessed` and `cycles` count from the start of the last command."""

    def __init__(self, netlist: Netlist) -> None:
        self._library = ctypes.CDLL(str(_compiled()))
        self._arrays: list[Any] = []  # The library holds their addresses.
        index: defaultdict[Net, int] = defaultdict(count().__next__)
        for net in chain(netlist.gates, netlist.flip_flops, "01"):
            index[net]

        def numbers(*nets: Net) -> list[int]:
            return [index[net] for net in nets]

        self._ports = {name: np.array(numbers(*nets)) for name, nets in netlist.ports.items()}
        gates = [
            (gate.table, numbers(*gate.inputs, *"0" * (MAX_INPUTS - len(gate.inputs))))
            for gate in netlist.gates.values()
        ]
        self._memories = (_Memory * len(netlist.memories))()
        for place, (memory, before) in enumerate(netlist.memories):
            bits = self._held([bit == "1" for bit in memory.contents], "u1")
            nets = self._held(numbers(*chain(*memory[3:])), "u4")
            shape = memory.depth, len(memory.data_out), len(memory.read_address)
            self._memories[place] = _Memory(bits, nets, *shape, before)
        next_states = self._held(numbers(*netlist.flip_flops.values()), "u4")

        self._values, self.toggles = np.zeros(len(index), "u1"), np.zeros(len(gates), "u4")
        self._values[index["1"]] = 1
        self._netlist = _Netlist(
            *(self._values.ctypes.data, self.toggles.ctypes.data, self._held(gates, _GATE)),
            *(next_states, self._held(self._values, "u1"), ctypes.addressof(self._memories)),
            *(len(index), len(gates), len(netlist.flip_flops), len(netlist.memories)),
        )
        self.cycles = 0
        self._step(rst_ni=0)
        self._step(rst_ni=1, out_ready_i=1)
        self.wait_ready()

    @property
    def bits_accessed(self) -> int:
        return int(self._netlist.bits_accessed)

    def execute(self, command: Command, packet: Packet) -> Reply:
        self.wait_ready()
        for _ in range(ENTROPY_WORDS):  # Only a masked build reads them.
            self._step(entropy_valid_i=1, entropy_i=secrets.randbits(32))
        self._set(entropy_valid_i=0)
        self.toggles[:] = self._netlist.bits_accessed = self.cycles = 0
        fields = {f"cmd_{name}_i": value for name, value in vars(command).items()}
        self._step(cmd_valid_i=1, **fields)
        self._set(cmd_valid_i=0)
        data, output = packet.head + b"".join(packet.tail), b""
        for start in range(0, max(len(data), 1), BEAT_BYTES):
            beat, last = data[start : start + BEAT_BYTES], start + BEAT_BYTES >= len(data)
            self._set(in_data_i=int.from_bytes(beat, "little"), in_bytes_i=len(beat))
            self._step(in_valid_i=1, in_last_i=last)
            while not (self._get("in_ready_o") or self._get("done_o")):
                self._step()
        self._set(in_valid_i=0)
        while not self._get("done_o"):
            self._step()
            if self._get("out_valid_o"):
                word = self._get("out_data_o").to_bytes(BEAT_BYTES, "little")
                output += word[: self._get("out_bytes_o")]
        status = Status(self._get("status_o"))
        return Reply(status, output, self._get("cycles_o"), self._get("attempts_o"))

    def wait_ready(self) -> int:
        start = self.cycles
        while not self._get("cmd_ready_o"):
            self._step()
        return self.cycles - start

    def zeroize(self) -> None:
        self._step(zeroize_i=1)
        self._step(zeroize_i=0)

    def close(self) -> None:
        """It holds nothing but memory."""

    def _step(self, **inputs: int) -> None:
        """One cycle. The outputs stay as they were before its closing edge."""
        self._set(**inputs)
        self._library.settle(ctypes.byref(self._netlist))
        self._library.tick(ctypes.byref(self._netlist))
        self.cycles += 1
        if self.cycles > _LONGEST_CYCLES:
            raise SimulationError("the netlist hangs")

    def _set(self, **inputs: int) -> None:
        for name, value in inputs.items():
            nets = self._ports[name]
            self._values[nets] = [value >> bit & 1 for bit in range(len(nets))]

    def _get(self, name: str) -> int:
        bits = self._values[self._ports[name]]
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def _held(self, values: Any, kind: Any) -> int:
        self._arrays.append(np.array(values, kind))
        return int(self._arrays[-1].ctypes.data)


def _compiled() -> Path:
    def fill(folder: Path) -> None:
        VERILATOR.run("c++", ["-O3", "-shared", "-fPIC", SOURCE, "-o", "gates.so"], folder)

    key = cache.fingerprint(SOURCE.read_bytes(), VERILATOR.identity())
    return cache.entry(f"simulators/gates-{key}", fill) / "gates.so"
