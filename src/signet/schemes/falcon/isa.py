"""The instructions of Falcon's own units."""

from dataclasses import dataclass
from enum import IntEnum

from signet.microcode.isa import Payload, Timing, Unit
from signet.microcode.machine import Machine
from signet.spec.algorithms import Falcon
from signet.spec.commands import SHAKE256_WORDS
from signet.spec.packed import bits, one_of


class Source(IntEnum):
    """What Falcon's load unit reads from the input, or samples from the hash."""

    KEY = 0
    SIGNATURE = 1
    POINT = 2


@dataclass(frozen=True)
class FalconLoad(Payload):
    """Make a polynomial, whose parts go to the plain bank from slot `target` on."""

    unit = Unit.LOAD
    source: Source = one_of(Source)
    target: int = bits(3)

    def timing(self, machine: Machine, level: Falcon) -> Timing:
        # It takes fields of the key, bytes of the signature, or samples of the hash.
        pieces = {Source.KEY: 1, Source.SIGNATURE: 1.22, Source.POINT: 1.07}[self.source]
        cycles = 2 * (level.degree // machine.lanes) * pieces
        if self.source is Source.POINT:
            blocks = level.degree * pieces / (4 * SHAKE256_WORDS)
            cycles = max(cycles, blocks * machine.permutation_cycles)
        return (20 + round(cycles),) * 2


@dataclass(frozen=True)
class Norm(Payload):
    """Add the squares of a plain slot, or of that less a result slot, to Falcon's norm."""

    unit = Unit.STORE
    first: int = bits(1)
    less_result: int = bits(1)
    plain: int = bits(3)
    result: int = bits(2)

    def timing(self, machine: Machine, level: object) -> Timing:
        return 2 * machine.groups, 2 * machine.groups + 9
