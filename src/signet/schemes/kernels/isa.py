"""The instructions of the kernels' own units."""

from dataclasses import dataclass

from signet.microcode.isa import WORD_ADDR_BITS, Operand, Payload, Timing, Unit
from signet.microcode.machine import Machine
from signet.spec.packed import bits, one_of


class _Paged(Payload):
    """It moves about a page of 128 words, at a word a cycle."""

    def timing(self, machine: Machine, level: object) -> Timing:
        return 136, 136


@dataclass(frozen=True)
class KernelLoad(_Paged):
    """Load the words at `addr`, or as a `constant` its last bit; if `scaled`, times 256."""

    unit = Unit.LOAD
    constant: int = bits(1)
    scaled: int = bits(1)
    bank: Operand = one_of(Operand)
    target: int = bits(1)
    addr: int = bits(WORD_ADDR_BITS)


@dataclass(frozen=True)
class KernelStore(_Paged):
    """Write a slot of the sum or result bank to a `page` of 128 words."""

    unit = Unit.STORE
    from_sum: int = bits(1)
    source: int = bits(1)
    page: int = bits(WORD_ADDR_BITS - 7)


@dataclass(frozen=True)
class Squeeze(_Paged):
    """Take a length from the input, or `send` so many bytes of the hash."""

    unit = Unit.MOVE
    send: int = bits(1)
