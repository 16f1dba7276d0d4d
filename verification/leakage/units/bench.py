"""The masked units in Verilator, driven by scripts in the place of the engine's sequencer."""

from collections.abc import Mapping, Sequence
from ctypes import POINTER, Structure, c_bool, c_int32, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from signet.backends.sim.binding import Harness
from signet.flow import builder
from signet.flow.builder import Variant
from signet.microcode.isa import WORD_ADDR_BITS, Mac, Ntt
from signet.schemes.mldsa.masked.isa import Carry, MaskedLoad, MaskedMove, MaskedStore
from signet.spec import presets
from signet.spec.algorithms import COEFFICIENTS, ML_DSA, MlDsa, Q
from signet.spec.packed import Packed
from signet.spec.ports import ENTROPY_WORDS
from verification import registers
from verification.leakage.tracing import TOGGLES, Numbers, Sums

TOP = "bench"
HARNESS = Path(__file__).with_name("harness.cpp")
COEFFICIENT_BITS, HIGH_BITS, GROUPS = Q.bit_length(), 6, COEFFICIENTS // 2

ANY_LEVEL = ML_DSA[0]

Words = NDArray[np.uint64]

_UNITS = (MaskedMove, MaskedLoad, Ntt, Mac, MaskedStore)
_Action = IntEnum(
    "_Action", "JOIN OPEN MATRIX ENTROPY DRAW WIPE IDLE PLANT RECORD", start=len(_UNITS)
)


def with_top(rtl: Mapping[str, bytes]) -> dict[str, bytes]:
    top = Path(__file__).with_name(f"{TOP}.sv")
    return {**rtl, top.name: top.read_bytes()}


def verilator_options(variant: Variant) -> list[str]:
    values = [f"-G{name}={value}" for name, value in presets.MASKED.parameters.items()]
    return builder.model_options(TOP, variant) + values


def library(rtl: Mapping[str, bytes], *, strict: bool = False) -> Path:
    variant = Variant(strict=strict)
    options, harness = (
        verilator_options(variant),
        [HARNESS, TOGGLES, builder.HARNESS / "library.hpp"],
    )
    return registers.library(
        "masked-units", options, with_top(rtl), harness, variant, writable=False
    )


def in_pairs(values: ArrayLike, bits: int = COEFFICIENT_BITS) -> Words:
    """A polynomial as a bank holds it."""
    each = np.asarray(values, np.uint64)
    return each[::2] | each[1::2] << np.uint64(bits)


def from_pairs(words: Words, bits: int = COEFFICIENT_BITS) -> Numbers:
    return np.asarray(np.stack([words, words >> np.uint64(bits)], 1).ravel() % 2**bits, np.int64)


class Script:
    """Steps, and the words that they take. Each ends before the next, unless it says otherwise."""

    def __init__(self) -> None:
        self.steps: list[tuple[int, int, int, int]] = []
        self.words: list[Words] = [np.zeros(0, np.uint64)]

    def _add(self, action: int, a: int = 0, b: int = 0, c: int = 0, data: ArrayLike = ()) -> Self:
        self.steps.append((action, a, b, c))
        self.words.append(np.asarray(data, np.uint64))
        return self

    def start(self, instruction: Packed, data: ArrayLike = ()) -> Self:
        """The next step does not wait for this one."""
        return self._add(_UNITS.index(type(instruction)), instruction.encode(), data=data)

    def join(self) -> Self:
        return self._add(_Action.JOIN)

    def run(self, *instructions: Packed) -> Self:
        for instruction in instructions:
            self.start(instruction).join()
        return self

    def feed(self, kind: Carry, addr: int, words: Words) -> Self:
        return self.start(MaskedMove(kind, addr, len(words)), words).join()

    def receive(self, addr: int, first: Words, second: Words) -> Self:
        return self.feed(Carry.RECEIVE, addr, first).feed(Carry.RECEIVE_SECOND, addr, second)

    def open(self, slot: int, row: int = 0) -> Self:
        return self._add(_Action.OPEN, slot, row)

    def matrix(self, entry: ArrayLike) -> Self:
        return self._add(_Action.MATRIX, data=in_pairs(entry))

    def entropy(self, words: ArrayLike) -> Self:
        for word in np.asarray(words):
            self._add(_Action.ENTROPY, data=[word])
        return self

    def draw(self) -> Self:
        return self._add(_Action.DRAW)

    def reseed(self, generator: np.random.Generator) -> Self:
        return self.entropy(generator.integers(2**32, size=ENTROPY_WORDS)).draw()

    def wipe(self) -> Self:
        return self._add(_Action.WIPE)

    def idle(self, cycles: int) -> Self:
        return self._add(_Action.IDLE, cycles)

    def plant(self, memory: int, addr: int, words: Words) -> Self:
        """Write into a RAM, by its place in `Bench.registers`."""
        return self._add(_Action.PLANT, memory, addr, len(words), words)

    def record(self, cycles: int) -> Self:
        return self._add(_Action.RECORD, cycles)


class _Outcome(Structure):
    _fields_ = (
        *((name, POINTER(c_uint64)) for name in ("output", "w1")),
        *((name, c_uint64) for name in ("output_words", "cycles", "refusals", "rejections")),
        *((name, c_bool) for name in ("has_seed", "stuck")),
    )


class Outcome(NamedTuple):
    output: Words  # what was sent or opened. An opened pair has its two high parts on top.
    w1: Words  # the word memory that w1 is packed into
    cycles: int
    refusals: int
    rejections: int
    has_seed: bool
    stuck: bool


_Settings = c_uint32 * 3
_CALLS: dict[str, tuple[type, ...]] = {
    "power_up": (c_int32,),
    "watch": (c_void_p, c_uint64),
    "run": (
        POINTER(_Settings),
        c_void_p,
        c_uint64,
        c_void_p,
        c_uint64,
        c_void_p,
        POINTER(_Outcome),
    ),
}


class Bench:
    def __init__(self, path: Path, state_seed: int = 1) -> None:
        self._harness = Harness(path, _CALLS)
        self._harness.call("power_up", state_seed)
        self.registers = registers.Registers(path).all

    def watch(self, places: Sequence[int]) -> None:
        self._harness.call("watch", (c_uint32 * len(places))(*places), len(places))

    def run(
        self,
        alg: MlDsa,
        script: Script,
        *,
        nonce: int = 0,
        stall_seed: int = 0,
        sums: Sums | None = None,
    ) -> Outcome:
        steps, words = np.array(script.steps, np.uint32), np.concatenate(script.words)
        found = _Outcome()
        self._harness.call(
            "run",
            _Settings(alg.code, nonce, stall_seed),
            *(steps.ctypes.data, len(steps), words.ctypes.data, len(words)),
            None if sums is None else sums.ctypes.data,
            found,
        )
        return Outcome(
            np.array(found.output[: found.output_words], np.uint64),
            np.ctypeslib.as_array(found.w1, (2**WORD_ADDR_BITS,)).copy(),
            *(getattr(found, name) for name in Outcome._fields[2:]),
        )
