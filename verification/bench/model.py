"""A simulated top module with strict RAMs, whose ports, registers and probed wires have names."""

import ctypes
import itertools
import re
from collections.abc import Callable, Iterable, Mapping
from ctypes import c_bool, c_int32, c_uint64, c_void_p
from pathlib import Path

from signet.backends.sim import binding
from signet.flow import builder
from signet.flow.builder import Variant
from verification import registers

State = Mapping[str, bytes]

_HERE = Path(__file__).parent
_STRICT = Variant(strict=True)
_CALLS: dict[str, tuple[type, ...]] = {
    "power_up": (c_int32,),
    "assertions": (c_bool,),
    "settle": (),
    "clock": (c_uint64,),
    "gather": (c_void_p, c_uint64, c_void_p),
}


class Design:
    def __init__(self, top: str, parameters: Mapping[str, int], rtl: Mapping[str, bytes]) -> None:
        self.parameters = parameters
        source = next(text for name, text in rtl.items() if Path(name).stem == top).decode()
        ports = re.findall(r"^ +(in|out)put +logic.*?(\w+)(?: = \S+?)?,?$", source, re.MULTILINE)
        self.inputs = [name for way, name in ports if way == "in" and name != "clk_i"]
        probes = (_HERE / "probes.vlt").read_text()
        probes += "".join(f'public_flat_rw -module "{top}" -var "{name}"\n' for _, name in ports)
        options = builder.model_options(top, _STRICT)
        options += [f"-G{name}={value}" for name, value in parameters.items()]
        files = {"probes.vlt": probes.encode(), **rtl}
        harness = [_HERE / "harness.cpp", builder.HARNESS / "library.hpp"]
        self.library = registers.library(top, options, files, harness, _STRICT)


class Model:
    """Starts at random, with its inputs at rest and no reset."""

    def __init__(self, design: Design, state_seed: int) -> None:
        self._design = design
        self._harness = binding.Harness(design.library, _CALLS)
        self._harness.call("power_up", state_seed)
        self._registers = registers.Registers(design.library)
        # A port is listed twice: first as it is outside the module, where it can be driven.
        self.signals = {each.name: each for each in reversed(self._registers.all)}
        self.set_assertions(False)
        self.rest_inputs()

    def __getitem__(self, name: str) -> int:
        return int.from_bytes(self.signals[name].data, "little")

    def drive(self, **values: int) -> None:
        for name, value in values.items():
            data = self.signals[name].data
            data[:] = value.to_bytes(len(data), "little")

    def rest_inputs(self) -> None:
        self.drive(**{name: name == "rst_ni" for name in self._design.inputs})
        self.settle()

    def set_assertions(self, on: bool) -> None:
        self._harness.call("assertions", on)

    def settle(self) -> None:
        """Lower the clock, and let the logic follow the inputs."""
        self._harness.call("settle")

    def clock(self, cycles: int = 1) -> None:
        """Give rising edges. Inputs that were driven since the last `settle` count too."""
        self.settle()  # or the assertions would sample their old values
        self._harness.call("clock", cycles)

    def save(self) -> State:
        return self._registers.save()

    def restore(self, state: State) -> None:
        self._registers.restore(state)
        self.settle()

    def reader(self, names: Iterable[str]) -> Callable[[], bytes]:
        """Return a function that reads these signals, quickly enough to call in every cycle."""
        views = [self.signals[name].data for name in names]
        spans = [(ctypes.addressof(ctypes.c_char.from_buffer(view)), len(view)) for view in views]
        table = (c_uint64 * (2 * len(spans)))(*itertools.chain(*spans))
        out = ctypes.create_string_buffer(sum(map(len, views)))

        def read() -> bytes:
            self._harness.call("gather", table, len(spans), out)
            return out.raw

        return read


def differences(one: State, other: State) -> list[str]:
    return [name for name in one if one[name] != other[name]]
