"""The core's RTL: the codes on its ports, and a choice of its parameters."""

import operator
from contextlib import suppress
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any

from signet.spec.errors import InputError, WrongTypeError

TOP = "signet_flex_ntt"

BUTTERFLIES = (2, 4, 8, 16)
WIDTHS = range(12, 32)
DEGREES = (128, 256, 512, 1024, 2048)
MAX_DEGREES = DEGREES[1:]
#: Every modulus is 1 modulo 2^DIGIT_BITS, and the core reduces by so many bits in a step.
DIGIT_BITS = 8


def as_integer(name: str, value: Any) -> int:
    """NumPy's integers become Python's, which do not overflow."""
    with suppress(TypeError):
        if not isinstance(value, bool):
            return operator.index(value)
    raise WrongTypeError(f"{name} must be an integer, not {value!r:.40}")


class Op(IntEnum):
    FORWARD = 0
    INVERSE = 1
    POINTWISE = 2


class Memory(IntEnum):
    A = 0
    B = 1
    TWIDDLES = 2


@dataclass(frozen=True)
class Build:
    butterflies: int = 4
    width: int = 23
    max_degree: int = 256

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, as_integer(field.name, getattr(self, field.name)))
        if self.butterflies not in BUTTERFLIES:
            raise InputError(f"the core has 2, 4, 8 or 16 butterflies, not {self.butterflies!r}")
        if self.width not in WIDTHS:
            raise InputError(f"the core is 12 to 31 bits wide, not {self.width!r}")
        if self.max_degree not in MAX_DEGREES:
            raise InputError(f"the core's largest degree is 256 to 2048, not {self.max_degree!r}")

    @property
    def name(self) -> str:
        return f"ntt-{self.butterflies}x{self.width}-{self.max_degree}"

    @property
    def parameters(self) -> dict[str, int]:
        return {"Butterflies": self.butterflies, "Width": self.width, "MaxDegree": self.max_degree}

    @property
    def montgomery_bits(self) -> int:
        return DIGIT_BITS * (self.width // DIGIT_BITS + 1)
