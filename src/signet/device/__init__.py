"""An engine as a Python object, wherever it runs."""

import os
from collections.abc import Mapping
from pathlib import Path

from signet.backends.sim.simulator import Simulator
from signet.backends.soc.port import Port
from signet.backends.soc.simulator import Board
from signet.device.operations import Operations
from signet.device.soc import KeptKey, SocOperations
from signet.flow.soc import design
from signet.spec import presets
from signet.spec.arguments import as_type
from signet.spec.errors import InputError
from signet.spec.presets import Preset

__all__ = ["SIMULATED", "Device", "KeptKey", "SocDevice", "address", "connect"]

SIMULATED = "soc"


class Device(Operations):
    """One engine. Every operation runs on it; the host only puts bytes in order."""

    @classmethod
    def open(
        cls,
        device: str = "sim",
        preset: str | Preset | None = None,
        trace: str | os.PathLike[str] | None = None,
        params: Mapping[str, int] | None = None,
    ) -> "Device":
        """Open `sim`, `soc` or a serial port. `@BAUD` after the last two gives the baud rate.

        `params` changes parameters of the preset.
        `trace` names a waveform to write: FST if it ends in .fst, else VCD.
        """
        as_type("device", device, str, "a string")
        as_type("params", params or {}, Mapping, "a mapping of names to integers")
        as_type("trace", trace or "", str | os.PathLike, "a file's name")
        waveform = None if trace is None else Path(trace)
        if device != "sim":
            return connect(device, preset, waveform, params)
        build = presets.lookup(preset).with_parameters(params or {})
        return cls(Simulator(build, trace=waveform), build)


class SocDevice(SocOperations, Device):
    """The SoC, simulated or on a serial port."""


def address(device: str) -> tuple[str, int]:
    """Split `NAME@BAUD`."""
    name, at, rate = device.rpartition("@")
    return (name, design.baud_rate(rate)) if at else (device, design.DEFAULT_BAUD)


def connect(
    device: str, preset: str | Preset | None, trace: Path | None, params: Mapping[str, int] | None
) -> SocDevice:
    name, baud = address(device)
    build = design.engine(preset, params)
    if name == SIMULATED:
        return SocDevice(Board(build, baud=baud, trace=trace))
    if trace is not None:
        raise InputError("a waveform needs a simulation: the device sim or soc")
    opened = SocDevice(Port(name, baud))
    if (preset is not None or params) and opened.preset != design.named(build.parameters):
        opened.close()
        raise InputError(f"{opened.line.name} has {opened.preset.name}, not {build.name}")
    return opened
