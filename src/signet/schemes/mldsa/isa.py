"""The instructions of ML-DSA's own units."""

from dataclasses import dataclass
from enum import IntEnum

from signet.microcode.isa import SLOT_BITS, WORD_ADDR_BITS, Payload, Timing, Unit
from signet.microcode.machine import Machine
from signet.spec.algorithms import T0_BITS, T1_BITS, MlDsa
from signet.spec.packed import bits, one_of

#: The word memory starts with rho, K and tr, which a loaded key keeps there.
RHO_ADDR = 0
RTL_CONSTANTS = {"RhoAddr": RHO_ADDR}


class Decode(IntEnum):
    """What the load unit reads from the word memory (z: from the input), or samples from a hash."""

    Z = 0
    MINUS_T1 = 1
    SAMPLE_CHALLENGE = 2
    SAMPLE_MASK = 3
    SAMPLE_SECRET = 4
    SECRET = 5
    MINUS_SECRET = 6
    T0 = 7


class Encode(IntEnum):
    """What the store unit packs or checks. Z does both."""

    USE_HINT = 0
    CHECK_PADDING = 1
    HIGH = 2
    SECRET = 3
    T1 = 4
    T0 = 5
    Z = 6
    CHECK_LOW = 7
    CHECK_CT0 = 8
    MAKE_HINT = 9
    HINTS = 10


@dataclass(frozen=True)
class Load(Payload):
    """Make a polynomial, for slot `target` of the plain bank, `row` of the small bank, or both."""

    unit = Unit.LOAD
    format: Decode = one_of(Decode)
    to_plain: int = bits(1)
    to_small: int = bits(1)
    target: int = bits(4)
    row: int = bits(3)
    addr: int = bits(WORD_ADDR_BITS)

    def timing(self, machine: Machine, level: MlDsa) -> Timing:
        groups, permutation = machine.groups, machine.permutation_cycles
        cycles = {
            Decode.SAMPLE_CHALLENGE: groups + level.tau + 14,
            Decode.SAMPLE_SECRET: max(
                permutation * 3 // 2, groups * 16 // (9 if level.eta == 4 else 15)
            ),
            Decode.SAMPLE_MASK: max(groups, 4 * permutation),
            Decode.Z: max(groups, 4 * level.mask_bits),
            Decode.T0: max(groups, 4 * T0_BITS),
            Decode.MINUS_T1: max(groups, 4 * T1_BITS),
        }.get(self.format, groups)
        return 8 + cycles, 8 + cycles

    def after_sampling(self, machine: Machine) -> int:
        return 8 + (self.format is Decode.SAMPLE_CHALLENGE) * machine.groups


@dataclass(frozen=True)
class Matrix(Payload):
    """Sample an entry of the matrix. Slot n belongs to core n modulo the number of cores."""

    unit = Unit.MATRIX
    slot: int = bits(SLOT_BITS)
    row: int = bits(3)
    column: int = bits(3)

    def timing(self, machine: Machine, level: object) -> Timing:
        cycles = max(5 * machine.permutation_cycles + 19, 285 if machine.mac_lanes == 1 else 0)
        return cycles // max(machine.matrix_cores, 1), cycles


@dataclass(frozen=True)
class Store(Payload):
    """Pack or check a slot of the result bank, with `row` of the small bank or of the hints."""

    unit = Unit.STORE
    format: Encode = one_of(Encode)
    source: int = bits(4)
    row: int = bits(3)
    addr: int = bits(WORD_ADDR_BITS)

    def timing(self, machine: Machine, level: MlDsa) -> Timing:
        groups = machine.groups
        cycles = {
            Encode.HINTS: -(-level.hint_bytes // 8) * 8,
            Encode.CHECK_PADDING: level.omega // 4,
            Encode.USE_HINT: groups + level.omega // level.k,
            Encode.Z: max(groups, 4 * level.mask_bits),
            Encode.T0: max(groups, 4 * T0_BITS),
            Encode.T1: max(groups, 4 * T1_BITS),
        }.get(self.format, groups)
        return cycles, cycles + 9
