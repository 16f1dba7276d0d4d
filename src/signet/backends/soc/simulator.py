"""The whole board in Verilator, with a host on its UART pins."""

import ctypes
from contextlib import closing
from ctypes import c_bool, c_char_p, c_double, c_int32, c_uint8, c_uint64
from enum import IntFlag
from pathlib import Path
from typing import Self

from signet.backends.sim import binding
from signet.flow import builder, cache, elaboration
from signet.flow.builder import Variant
from signet.flow.soc import boards, design, firmware
from signet.flow.soc.boards import Target
from signet.spec.errors import InputError, SimulationError
from signet.spec.presets import Preset

HARNESS = Path(__file__).with_name("harness.cpp")
# The harness fills the RAM. The CPU is not ours to lint, nor to fill a waveform.
CONFIGURATION = {
    "soc.vlt": f"""`verilator_config
public_flat_rw -module "signet_main_memory" -var "words"
lint_off -file "*{design.CPU}"
tracing_off -file "*{design.CPU}"
""".encode()
}

# Three heartbeats.
_SILENCE_CYCLES = 100_000
_SILENCE_BYTES = 4
_BOOT_CYCLES = 20_000_000
# Python sees Ctrl-C only between calls into the harness.
_CYCLES_PER_CALL = 10_000

_CALLS: dict[str, tuple[type, ...]] = {
    "power_up": (c_int32, c_char_p, c_uint64),
    "record": (c_char_p,),
    "stop_recording": (),
    "set_rates": (c_uint8, c_double),
    "set_button": (c_bool,),
    "send": (c_char_p, c_uint64),
    "unsent": (),
    "run": (c_uint64,),
    "receive": (c_char_p, c_uint64),
    "cycles": (),
    "leds": (),
    "read_ram": (c_char_p,),
}


class Led(IntFlag):
    READY = 1
    WORKING = 2
    KEY = 4
    FAULT = 8


class Board:
    """A powered board whose program has lit READY or FAULT. It is a `Line` in simulated time."""

    name = "the simulated SoC"

    def __init__(
        self,
        build: Preset,
        ram: bytes | None = None,
        baud: int = design.DEFAULT_BAUD,
        *,
        trace: Path | None = None,
        state_seed: int = 0,
        target: Target = boards.DEFAULT,
    ) -> None:
        """`ram` is the server firmware if None. A `state_seed` starts all else at random."""
        kib = design.ram_kib(build, target)
        self._ram_bytes = 1024 * kib
        ram = firmware.image(firmware.server(kib)) if ram is None else ram
        if len(ram) > self._ram_bytes:
            raise InputError(f"the image is {len(ram):,} bytes, and the RAM {self._ram_bytes:,}")
        target.switches(baud)  # Refuses a rate before the long build.
        self.target = target
        variant = Variant() if trace is None else Variant(builder.waveform_format(trace))
        self._harness = binding.Harness(library(build, variant, target), _CALLS)
        ram = ram.ljust(self._ram_bytes, b"\0")
        self._harness.call("power_up", state_seed, ram, target.clock.hz)
        self._recording = False
        self.set_baud(baud)
        self._boot()
        if trace is not None:
            self._harness.record(trace)
            self._recording = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with closing(self._harness):
            if self._recording:
                self._recording = False
                self._harness.stop_recording()

    def set_baud(self, baud: int, host_baud: float | None = None) -> None:
        """Set the switches, and the host's rate, which is the same unless given."""
        rate = (host_baud or baud) / self.target.clock.hz
        self._harness.call("set_rates", self.target.switches(baud), rate)
        self.baud = baud

    def write(self, data: bytes) -> None:
        self._harness.call("send", data, len(data))
        self._last_traffic = self.cycles

    def read(self) -> bytes:
        while not (data := self.step()) and not self.silent:
            pass
        return data

    @property
    def silent(self) -> bool:
        byte_cycles = design.byte_cycles(self.baud, self.target.clock.hz)
        silence = _SILENCE_CYCLES + _SILENCE_BYTES * byte_cycles
        return self.cycles > self._last_traffic + silence

    def now(self) -> float:
        return self.cycles / self.target.clock.hz

    def step(self) -> bytes:
        """Run for a moment, or until a byte arrives, and return what has arrived."""
        self._harness.call("run", _CYCLES_PER_CALL)
        buffer = ctypes.create_string_buffer(256)
        count = self._harness.call("receive", buffer, len(buffer))
        if count or self._harness.call("unsent"):
            self._last_traffic = self.cycles
        return buffer.raw[:count]

    @property
    def cycles(self) -> int:
        return self._harness.call("cycles")

    @property
    def leds(self) -> Led:
        return Led(self._harness.call("leds"))

    def ram(self) -> bytes:
        buffer = ctypes.create_string_buffer(self._ram_bytes)
        self._harness.call("read_ram", buffer)
        return buffer.raw

    def press_reset(self) -> None:
        self._harness.call("set_button", True)
        while self.leds:
            self._harness.call("run", 1)
        self._harness.call("set_button", False)
        self._boot()

    def _boot(self) -> None:
        deadline = self.cycles + _BOOT_CYCLES
        while not self.leds & (Led.READY | Led.FAULT):
            if self.cycles > deadline:
                raise SimulationError("the SoC's program did not start")
            self._harness.call("run", _CYCLES_PER_CALL)
        self._last_traffic = self.cycles


def verilator_options(variant: Variant, target: Target = boards.DEFAULT) -> list[str]:
    clock = f"-DSIGNET_SIMULATED_HZ={target.clock.hz}"
    return [*builder.model_options(target.top, variant), '-GFirmware=""', clock]


def files(build: Preset, target: Target) -> dict[str, bytes]:
    """Return what Verilator reads."""
    return CONFIGURATION | design.rtl(build, target) | target.primitives()


def library(build: Preset, variant: Variant, target: Target = boards.DEFAULT) -> Path:
    """Return the simulator of the SoC with this engine, building it if the cache lacks it."""
    rtl, options = files(build, target), verilator_options(variant, target)
    shared = [builder.HARNESS / name for name in ("library.hpp", "waveform.hpp", "fst_writer.cpp")]

    def prepare() -> None:
        elaboration.check(build)
        cache.announce(f"compiling the SoC around {build.name} with Verilator (once)")

    return builder.cached_library(
        f"soc-{build.name}", options, variant, rtl, (HARNESS, *shared), prepare
    )
