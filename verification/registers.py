"""Simulators in which every register and memory word can be read and written."""

import ctypes
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from signet.backends.sim.simulator import Simulator
from signet.flow import builder, cache, sources, verilator
from signet.flow.builder import Variant
from signet.spec.presets import Preset

_HERE = Path(__file__).parent
_PLAIN = Variant()


class _Entry(ctypes.Structure):
    _fields_ = (
        ("scope", ctypes.c_char_p),
        ("name", ctypes.c_char_p),
        ("data", ctypes.c_void_p),
        ("width", ctypes.c_uint32),
        ("words", ctypes.c_uint32),
        ("word_bytes", ctypes.c_uint32),
    )


@dataclass(frozen=True)
class Register:
    """A variable that a clocked process assigns. `data` is live while its simulator is open."""

    name: str  # from the top module down, as in u_sequencer.pc_o
    width: int
    words: int
    data: memoryview

    @property
    def bits(self) -> int:
        return self.width * self.words

    @property
    def is_memory(self) -> bool:
        return self.name.endswith("u_ram.words")


class Registers:
    """Those of the simulator that was called last. Its next cycle sees what is written to them."""

    def __init__(self, library: Path) -> None:
        entries = ctypes.POINTER(_Entry)()
        count = ctypes.CDLL(str(library)).signet_registers(ctypes.byref(entries))
        self.all = [_register(entry) for entry in entries[:count]]

    def save(self) -> dict[str, bytes]:
        return {each.name: bytes(each.data) for each in self.all}

    def restore(self, state: Mapping[str, bytes]) -> None:
        for each in self.all:
            each.data[:] = state[each.name]


def open_engine(
    preset: Preset, variant: Variant = _PLAIN, *, state_seed: int = 0
) -> tuple[Simulator, Registers]:
    options = builder.verilator_options(preset, variant)
    path = library(preset.name, options, sources.read(), builder.HARNESS.glob("*.[ch]pp"), variant)
    return Simulator(path, state_seed=state_seed), Registers(path)


def library(
    name: str,
    options: list[str],
    rtl: Mapping[str, bytes],
    harness_files: Iterable[Path],
    variant: Variant = _PLAIN,
    *,
    writable: bool = True,
) -> Path:
    """`builder.cached_library`, with registers laid open. A harness may include registers.hpp.

    A model that is not `writable` is faster. It still sees a word written into a block RAM.
    """
    access = "public_flat_rw" if writable else "public_flat_rd"
    opened = {
        "registers.vlt": _configuration(options, rtl, access),
        **rtl,
        # All C++ in the model's folder is compiled with it.
        "model/registers.cpp": (_HERE / "registers.cpp").read_bytes(),
    }

    def announce() -> None:
        cache.announce(f"compiling {name} with its registers laid open (once)")

    harness = [*sorted(harness_files), _HERE / "registers.hpp"]
    return builder.cached_library(f"{name}-open", options, variant, opened, harness, announce)


def _configuration(options: list[str], rtl: Mapping[str, bytes], access: str) -> bytes:
    """Wires stay hidden: they hold no state, and showing them would slow the model down."""

    def fill(folder: Path) -> None:
        lines = {
            f'{access} -module "{module["origName"]}" -var "{name}"\n'
            for module in verilator.tree(options, rtl)["modulesp"]
            for name in _clocked(module)
        }
        (folder / "registers.vlt").write_text("".join(["`verilator_config\n", *sorted(lines)]))

    key = cache.fingerprint(rtl, sorted(options), access, Path(__file__).read_bytes())
    return (cache.entry(f"simulators/registers-{key}", fill) / "registers.vlt").read_bytes()


def _clocked(node: dict[str, Any], assigned: bool = False) -> Iterator[str]:
    """The names of the variables that nonblocking assignments write, in Verilator's tree."""
    if assigned and node["type"] == "VARREF" and node["access"] == "WR":
        yield node["name"]
    for children in node.values():
        for child in children if isinstance(children, list) else ():
            yield from _clocked(child, assigned or node["type"] == "ASSIGNDLY")


def _register(entry: _Entry) -> Register:
    data = (ctypes.c_uint8 * (entry.words * entry.word_bytes)).from_address(entry.data)
    name = f"{entry.scope.decode()}.{entry.name.decode()}".partition(".")[2]
    return Register(name, entry.width, entry.words, memoryview(data).cast("B"))
