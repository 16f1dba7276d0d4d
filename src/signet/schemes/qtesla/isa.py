"""The instructions of qTESLA's own units."""

from dataclasses import dataclass
from enum import IntEnum

from signet.microcode.isa import Payload, Timing, Unit
from signet.microcode.machine import Machine
from signet.spec.algorithms import QTesla
from signet.spec.packed import bits, one_of

#: The store unit packs to the words from here on. The seeds lie below.
PACKED_ADDR = 64
RTL_CONSTANTS = {"PackedAddr": PACKED_ADDR}


class Origin(IntEnum):
    """What qTESLA's load unit reads from the input (the first three), or samples."""

    SECRET = 0
    Z = 1
    T = 2
    PUBLIC = 3
    MASK = 4
    CHALLENGE = 5
    GAUSS_E = 6
    GAUSS_S = 7


class Term(IntEnum):
    """What qTESLA's store unit takes. The difference is the core's A less the bank's."""

    ZERO = 0
    BANK = 1
    CORE = 2
    SUM = 3
    DIFFERENCE = 4
    TWIDDLES = 5
    MIXER = 6
    UNMIXER = 7


class Sink(IntEnum):
    """Where qTESLA's store unit writes. Twiddles go to their own table."""

    NONE = 0
    BANK = 1
    A = 2
    B = 3


class Use(IntEnum):
    """What else qTESLA's store unit does. It packs the high parts too."""

    NONE = 0
    HIGH = 1
    CHECK_W = 2
    CHECK_Z = 3
    PACK_T = 4
    PACK_Z = 5
    PACK_SECRET = 6


class Extent(IntEnum):
    """A whole polynomial, one block of 128 coefficients, or one block again and again."""

    WHOLE = 0
    BLOCK = 1
    REPEAT = 2


@dataclass(frozen=True)
class QteslaLoad(Payload):
    """Make a polynomial from block `target` of the bank on. A sampler's seed is at `seed`."""

    unit = Unit.LOAD
    origin: Origin = one_of(Origin)
    target: int = bits(7)
    seed: int = bits(6)

    def timing(self, machine: Machine, level: QTesla) -> Timing:
        return (
            100 + level.degree * {Origin.CHALLENGE: 0, Origin.PUBLIC: 2}.get(self.origin, 1),
        ) * 2


@dataclass(frozen=True)
class QteslaRows(Payload):
    """Move rows. `source` and `target` are blocks of the bank; a mixer's `source` is its number."""

    unit = Unit.STORE
    term: Term = one_of(Term)
    sink: Sink = one_of(Sink)
    purpose: Use = one_of(Use)
    extent: Extent = one_of(Extent)
    source: int = bits(7)
    target: int = bits(7)

    def timing(self, machine: Machine, level: QTesla) -> Timing:
        return (12 + level.degree // 4,) * 2


@dataclass(frozen=True)
class QteslaRun(Payload):
    """A command of the flexible NTT core."""

    unit = Unit.NTT
    op: int = bits(2)
    on_b: int = bits(1)
    log_degree: int = bits(4)

    def timing(self, machine: Machine, level: object) -> Timing:
        return (16 + self.log_degree * 2**self.log_degree // 8,) * 2
