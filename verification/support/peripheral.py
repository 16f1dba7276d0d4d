"""The C driver, loaded with ctypes, on signet_axi and the whole engine in Verilator."""

import ctypes
import re
import tempfile
from ctypes import c_int, c_size_t, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from functools import cache as once
from pathlib import Path

from signet.flow import builder, sources
from signet.flow.toolchain import VERILATOR
from signet.spec import presets

# One build has everything, so that the tests compile only one.
BUILD = presets.COMPACT.with_parameters({"KeyCache": 1, "Falcon": 1, "Kernels": 1})
OPTIONS = {"Streams": 1, "KeyPort": 1}
PARAMETERS = {**BUILD.parameters, **OPTIONS}

C_WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
C_OPTIONS = ["-std=c99", *C_WARNINGS, "-I", sources.DRIVER, "-I", sources.DRIVER / "sim"]
C_FILES = sorted(sources.DRIVER.glob("*.c"))
#: The compiler's arguments that put faulty_bus.c between the driver and the model.
FAULTY_BUS = (
    Path(__file__).with_name("faulty_bus.c"),
    "-Wl,--wrap=signet_io_read,--wrap=signet_io_write",
)


def _constants(header, pattern):
    found = re.findall(pattern, (sources.DRIVER / header).read_text())
    return {name: int(value, 0) for name, value in found}


#: The macros of the generated header, without their prefix.
REGS = _constants("signet_regs.h", r"#define SIGNET_(\w+) (0x[0-9A-F]+|\d+)")
Result = IntEnum(
    "Result", _constants("signet.h", r"SIGNET_(?:ERR_)?(\w+) = (-\d+|0(?=,\n.*generated))")
)
Source = IntEnum("Source", ["BYTES", "LOADED", "STORED"], start=0)

Wait = ctypes.CFUNCTYPE(c_int, c_void_p)
Entropy = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)


class Device(ctypes.Structure):
    _fields_ = (
        ("base", c_size_t),
        ("capabilities", c_uint32),
        ("max_polls", c_uint32),
        ("wait", Wait),
        ("user", c_void_p),
        ("own", c_uint32 * 5),
        ("dma", c_void_p),
        ("entropy", Entropy),
    )


class Key(ctypes.Structure):
    _fields_ = (("alg", c_int), ("source", c_int), ("bytes", ctypes.c_char_p), ("len", c_size_t))


class Options(ctypes.Structure):
    _fields_ = (
        ("mode", c_int),
        ("context", ctypes.c_char_p),
        ("context_len", c_size_t),
        ("falcon_format", c_int),
    )


class Counts(ctypes.Structure):
    _fields_ = tuple(
        (name, c_uint64) for name in ("cycles", "reads", "writes", "refusals", "packets_received")
    )


def key(alg, data=None, source=Source.BYTES):
    return ctypes.pointer(Key(alg.code, source, data, len(data or b"")))


def options(mode=0, context=b"", falcon_format=0):
    return ctypes.pointer(Options(mode, context or None, len(context), falcon_format))


class Buffer:
    """Bytes that start `offset` past a word's boundary, between guards that must not change."""

    GUARD = b"\xa5"

    def __init__(self, content, offset=0):
        content = self.GUARD * content if isinstance(content, int) else content
        self._start, self.size = 8 + offset, len(content)
        self._memory = ctypes.create_string_buffer(
            self.GUARD * self._start + content + self.GUARD * 8, self._start + self.size + 8
        )
        self._as_parameter_ = self.at(0)

    def at(self, index):
        return c_void_p(ctypes.addressof(self._memory) + self._start + index)

    def __bytes__(self):
        raw, end = self._memory.raw, self._start + self.size
        assert raw[: self._start] + raw[end:] == self.GUARD * (self._start + 8)
        return raw[self._start : end]

    @property
    def untouched(self):
        return bytes(self) == self.GUARD * self.size


class Driver:
    """`driver.verify(...)` calls signet_verify(dev, ...), and `driver.model.reset()` the model."""

    def __init__(self, library, seed, stall_percent):
        self.library, self.dev, self.model = library, Device(), _Model(library)
        self.model.power_up(seed, stall_percent)
        assert self.init(0) == Result.OK

    def __getattr__(self, name):
        function = getattr(self.library, f"signet_{name}")

        def call(*arguments):
            value = function(ctypes.byref(self.dev), *_widened(arguments))
            return Result(value) if function.restype is c_int else value

        return call

    def peek(self, register):
        return self.library.signet_io_read(None, REGS[f"REG_{register}"])

    def poke(self, register, value):
        self.library.signet_io_write(None, REGS[f"REG_{register}"], c_uint32(value))


class _Model:
    def __init__(self, library):
        self._library = library

    def __getattr__(self, name):
        function = getattr(self._library, f"signet_model_{name}")
        return lambda *arguments: function(*_widened(arguments))


def _widened(arguments):
    """Every integer argument travels in a 64-bit register, whatever its type."""
    return [c_uint64(each) if isinstance(each, int) else each for each in arguments]


@once
def library(*defines, program="", build=None):
    """The driver and a program's source. Undefined behaviour, as a misaligned word, traps."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "program.c"), Path(folder, "driver.so")
        source.write_text(_RANDOM_BYTES + program)
        arguments = [*C_OPTIONS, "-O2", "-fPIC", "-shared", "-DSIGNET_CUSTOM_IO", *defines]
        arguments += ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
        VERILATOR.run("cc", [*arguments, *C_FILES, source, model(build), "-o", output])
        loaded = ctypes.CDLL(str(output))
    for name, restype in {
        "model_counts": Counts,
        "model_receive": c_size_t,
        "io_read": c_uint32,
        "cycles": c_uint64,
        "attempts": c_uint32,
        "abort": None,
        "zeroize": None,
        "irq": None,
    }.items():
        getattr(loaded, f"signet_{name}").restype = restype
    return loaded


_RANDOM_BYTES = """
#include <string.h>
#include "signet_nist.h"
unsigned char test_random[32];
int test_random_fails;
int randombytes(unsigned char *x, unsigned long long xlen) {
  memcpy(x, test_random, (size_t)xlen);
  return test_random_fails;
}
"""


def verilator_options(build=None):
    parameters = {**presets.lookup(build).parameters, **OPTIONS} if build else PARAMETERS
    arguments = ["--cc", "--top-module", "signet_axi", "-O3", "--x-initial", "unique"]
    return arguments + [f"-G{name}={value}" for name, value in parameters.items()]


# The driver's own library links against this one, and the model uses Verilator's default handlers.
_FLAGS = "-DSIGNET_CUSTOM_IO -UVL_USER_STOP -UVL_USER_FATAL -fvisibility=default -Wl,-Bsymbolic"
VARIANT = builder.Variant(flags=tuple(_FLAGS.split()))


def model(build=None):
    rtl = sources.read() | sources.read_bus()
    harness = [*sources.DRIVER.glob("sim/signet_model.*"), *sources.DRIVER.glob("*.h")]
    harness.append(Path(__file__).with_name("harness.cpp"))
    return builder.cached_library(
        "peripheral", verilator_options(build), VARIANT, rtl, harness, bool
    )
