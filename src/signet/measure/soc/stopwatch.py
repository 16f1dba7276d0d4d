"""Times calls of the C driver and of the co-design example on the SoC (firmware/stopwatch.c)."""

import struct
from enum import IntEnum
from typing import NamedTuple

from signet.backends.soc.link import Line, Link
from signet.spec.algorithms import MlDsa
from signet.spec.errors import EngineError
from signet.spec.ports import Command, Status

PROGRAM = "stopwatch"

_TIMING = struct.Struct("<II")


class Slot(IntEnum):
    PUBLIC_KEY = 16
    PRIVATE_KEY = 17
    SIGNATURE = 18


class Function(IntEnum):
    KEYGEN = 19
    SIGN = 20
    VERIFY = 21
    CODESIGN = 22


class Timing(NamedTuple):
    ok: bool  # False for an invalid signature
    cycles: int  # from the call to its return
    signature_sum: int


class Stopwatch:
    """Keys and the signature stay in the SoC's RAM, where each function finds or leaves them."""

    def __init__(self, line: Line) -> None:
        self._link = Link(line)

    def put(self, slot: Slot, value: bytes) -> None:
        self._link.ask(slot, value)

    def call(self, function: Function, alg: MlDsa, data: bytes, context: bytes = b"") -> Timing:
        """`data` is the seed or the message."""
        command = Command(0, alg.code, context_len=len(context))
        response = self._link.ask(function, context + data, command)
        if response.status not in (Status.OK, Status.INVALID):
            raise EngineError(Status(response.status))
        return Timing(response.status == Status.OK, *_TIMING.unpack(response.data))


def word_sum(signature: bytes) -> int:
    words = (signature[start : start + 4] for start in range(0, len(signature), 4))
    return sum(int.from_bytes(word, "little") for word in words) % 2**32
