"""Packed structs: Python encodes them into ROMs, and the RTL gets types of the same shape."""

from dataclasses import dataclass, field, fields
from enum import IntEnum
from typing import Any


def width_of(enum: type[IntEnum]) -> int:
    return max(enum).bit_length()


def bits(width: int, why: str = "") -> Any:
    return field(default=0, metadata={"width": width, "why": why})


def one_of(enum: type[IntEnum], why: str = "") -> Any:
    return field(default=enum(0), metadata={"width": width_of(enum), "enum": enum, "why": why})


@dataclass(frozen=True)
class Packed:
    """A packed struct, with its first field in the highest bits."""

    @classmethod
    def width(cls) -> int:
        return sum(member.metadata["width"] for member in fields(cls))

    def encode(self) -> int:
        word = 0
        for member in fields(self):
            value, width = int(getattr(self, member.name)), member.metadata["width"]
            if not 0 <= value < 2**width:
                raise ValueError(f"{member.name} does not fit {width} bits in {self}")
            word = word << width | value
        return word
