"""The C interface of harness.cpp."""

import ctypes
import os
import weakref
from collections.abc import Mapping
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_int32,
    c_int64,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
)
from enum import IntEnum
from pathlib import Path

from signet.spec.errors import InputError, SignetError, SimulationError, ToolError
from signet.spec.ports import UNITS

# The bits of a sample, from bit 0: activity_o, a beat on each stream, and a step of attempts_o.
SAMPLE_BITS = (*UNITS, "input", "output", "attempt")


class Signal(IntEnum):
    NONE = 0
    ABORT = 1
    ZEROIZE = 2
    RESET = 3


class Entropy(IntEnum):
    """What is on the engine's entropy port."""

    SYSTEM = 0
    NONE = 1
    STUCK = 2


class Progress(IntEnum):
    RUNNING = 0
    STARVED = 1
    ENDED = 2


class Noise(Structure):
    _fields_ = (
        ("seed", c_uint64),
        ("input_stalls", c_double),
        ("output_stalls", c_double),
        ("longest_stall", c_uint32),
        ("garbage", c_bool),
    )


class Command(Structure):
    _fields_ = (
        ("op", c_uint8),
        ("alg", c_uint8),
        ("mode", c_uint8),
        ("context_len", c_uint8),
        ("interrupt", c_int32),
        ("interrupt_cycle", c_uint64),
    )


class Result(Structure):
    _fields_ = (
        ("cycles", c_uint64),
        ("edges", c_uint64),
        ("waited", c_uint64),
        ("busy", c_uint64 * len(UNITS)),
        ("output", c_void_p),
        ("output_size", c_uint64),
        ("samples", POINTER(c_uint16)),
        ("sample_count", c_uint64),
        ("status", c_uint32),
        ("attempts", c_uint32),
    )


# The arguments of each call, after the simulation's handle.
_CALLS: dict[str, tuple[type, ...]] = {
    "power_up": (c_int32, c_uint64),
    "record": (c_char_p,),
    "stop_recording": (),
    "start_profiling": (),
    "set_noise": (POINTER(Noise),),
    "set_entropy": (c_int32,),
    "offer": (POINTER(Command),),
    "push": (c_char_p, c_uint64, c_int32),
    "run": (c_uint64, c_bool),
    "result": (POINTER(Result),),
    "cancel": (),
    "pulse": (c_int32, c_uint64),
    "wait_ready": (),
}


class Harness:
    """One simulation. Ctrl-C falls between calls, never inside one, so its state stays whole."""

    def __init__(self, library: Path, calls: Mapping[str, tuple[type, ...]] = _CALLS) -> None:
        try:
            self._library = ctypes.CDLL(str(library))
        except OSError as error:
            raise ToolError(f"cannot load the simulator (delete its folder): {error}") from error
        self._calls = {
            name: self._function(name, c_int64, c_void_p, *arguments)
            for name, arguments in calls.items()
        }
        self._fault = self._function("fault", c_char_p, c_void_p)
        self._handle = self._function("new", c_void_p)()
        self._delete = weakref.finalize(
            self, self._function("delete", None, c_void_p), self._handle
        )

    def call(self, name: str, *arguments: object) -> int:
        if not self._delete.alive:
            raise SignetError("the device is closed")
        result: int = self._calls[name](self._handle, *arguments)
        if result < 0:
            fault = self._fault(self._handle).decode(errors="replace")
            raise SimulationError(f"simulation failed: {fault}")
        return result

    def record(self, path: Path) -> None:
        # A waveform shows the private key, so it gets a private key's permissions.
        try:
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from error
        self.call("record", os.fsencode(path))

    def stop_recording(self) -> None:
        if error := self.call("stop_recording"):
            raise InputError(f"cannot write the waveform: {os.strerror(error)}")

    def close(self) -> None:
        self._delete()

    def _function(
        self, name: str, result: type | None, *arguments: type
    ) -> "ctypes._NamedFuncPointer":
        function = self._library[f"signet_{name}"]
        function.restype = result
        function.argtypes = arguments
        return function
