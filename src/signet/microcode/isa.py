"""The instructions of the core and the shared units. The RTL's types are generated from them."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar

from signet.microcode.machine import Machine
from signet.spec.commands import SHAKE256_WORDS
from signet.spec.packed import Packed, bits, one_of

SLOT_BITS = 6
WORD_ADDR_BITS = 10
PROGRESS_BITS = 8
PC_BITS = 13
PAYLOAD_BITS = 25
#: A loaded key may keep so many words at the start of the word memory, which the wipe then spares.
KEY_WORDS = 16
#: The vector and accumulator banks are rings, which turn by one vector on every new attempt.
RING_SLOTS = 16
#: A brief wipe clears so many words at the start of each memory. The program has erased the rest.
BRIEF_WIPE_WORDS = 256

RTL_CONSTANTS = {
    "SlotBits": SLOT_BITS,
    "WordAddrBits": WORD_ADDR_BITS,
    "KeyWords": KEY_WORDS,
    "BriefWipeWords": BRIEF_WIPE_WORDS,
}

#: Typical cycles until a unit can take another instruction, and until this one has ended.
Timing = tuple[int, int]


class Unit(IntEnum):
    """Who runs an instruction. Only signing with the deepest overlap has a second hash unit."""

    MOVE = 0
    HASH = 1
    LOAD = 2
    MATRIX = 3
    NTT = 4
    MAC = 5
    STORE = 6
    MASK_HASH = 7


class Condition(IntEnum):
    """When an instruction runs. One that does not run still waits, and still counts."""

    ALWAYS = 0
    NEVER = 1
    NOT_REJECTED = 2
    FIRST_ATTEMPT = 3
    EXTERNAL_MU = 4
    OWN_MU = 5
    FLAG0 = 6
    FLAG1 = 7
    FLAG2 = 8
    FLAG3 = 9

    @classmethod
    def of_flag(cls, flag: int) -> "Condition":
        """It holds for the commands whose settings have this one bit among their flags."""
        return cls(cls.FLAG0 + flag.bit_length() - 1)


class Variant(IntEnum):
    """Two variants of an algorithm can share a program. Some instructions are for only one."""

    BOTH = 0
    STANDARD = 1
    ALTERNATE = 2


class Transfer(IntEnum):
    """The other end of a move to or from the word memory. Unit means one of the scheme's."""

    INPUT = 0
    HASH = 1
    INPUT_TO_UNIT = 2
    COMPARE_HASH = 3
    TO_UNIT = 4
    COMPARE_INPUT = 5
    OUTPUT = 6
    OUTPUT_TAIL = 7
    ERASE = 8
    OUTPUT_AND_ERASE = 9  # and erase the same addresses of every bank


class Absorb(IntEnum):
    """What a hash takes next. All but words end it. A nonce is two bytes, and may count retries."""

    WORDS = 0
    END = 1
    NONCE = 2
    RETRY_NONCE = 3
    MESSAGE = 4


class Transform(IntEnum):
    """The direction of a transform, and its bank. The challenge goes to the vector bank too."""

    TO_VECTOR = 0
    TO_KEY = 1
    INVERSE = 2
    TO_CHALLENGE = 3


class Factor(IntEnum):
    """What multiplies a vector slot. Or: vector + key * challenge; or x * accumulator."""

    MATRIX = 0
    KEY = 1
    RESPONSE = 2
    ROTATION = 3


class Operand(IntEnum):
    """The bank that a load unit writes."""

    PLAIN = 0
    KEY = 1
    VECTOR = 2


class Flow(IntEnum):
    """What follows a barrier. A retry jumps only if the attempt was rejected."""

    FINISH = 0
    JUMP = 1
    RETRY = 2
    FINISH_ERASED = 3  # a brief wipe will do


@dataclass(frozen=True)
class Payload(Packed):
    """An instruction for one unit."""

    unit: ClassVar[Unit]

    def timing(self, machine: Machine, level: Any) -> Timing:
        """It steers only the order of a schedule, so an estimate will do."""
        raise NotImplementedError

    def after_sampling(self, machine: Machine) -> int | None:
        """The cycles for which it goes on once it has told the hash unit that it needs no more.

        None if it does not tell the hash unit, so that the next hash must wait for its end.
        """
        return None


@dataclass(frozen=True)
class Move(Payload):
    """Copy or compare words. With `last`, the packet ends with them."""

    unit = Unit.MOVE
    kind: Transfer = one_of(Transfer)
    last: int = bits(1)
    addr: int = bits(WORD_ADDR_BITS)
    words: int = bits(WORD_ADDR_BITS)

    def timing(self, machine: Machine, level: object) -> Timing:
        only_writes = self.kind in (Transfer.INPUT, Transfer.HASH, Transfer.ERASE)
        return (self.words + (2 if only_writes else 6),) * 2


@dataclass(frozen=True)
class Hash(Payload):
    """Absorb into the sponge. The value is a number of words, or a nonce."""

    unit = Unit.HASH
    kind: Absorb = one_of(Absorb)
    addr: int = bits(WORD_ADDR_BITS)
    value: int = bits(11)

    def timing(self, machine: Machine, level: object) -> Timing:
        permutation, word = machine.permutation_cycles, machine.word_cycles
        if self.kind is not Absorb.WORDS:
            return 4, 6 + permutation
        pauses = self.value // SHAKE256_WORDS * (permutation - SHAKE256_WORDS * word)
        return (5 + self.value * word + pauses,) * 2


@dataclass(frozen=True)
class MaskHash(Hash):
    unit = Unit.MASK_HASH


@dataclass(frozen=True)
class Ntt(Payload):
    """Transform a slot of the plain bank, or transform a slot of the sum bank back."""

    unit = Unit.NTT
    kind: Transform = one_of(Transform)
    source: int = bits(4)
    target: int = bits(5)

    def timing(self, machine: Machine, level: object) -> Timing:
        stages, groups = machine.ntt_stages, machine.groups
        swapped_bits = min(stages, groups.bit_length() - 1)
        commutators: int = sum(2 ** (c % swapped_bits) + 1 for c in range(stages + 1))
        passes, latency = 8 // stages, 10 * stages + commutators + 2
        return passes * groups, passes * (groups + latency) - groups // 4


@dataclass(frozen=True)
class Mac(Payload):
    """Multiply; `add` the accumulator; `keep` the result there; `finish` it to the sum bank."""

    unit = Unit.MAC
    factor: Factor = one_of(Factor)
    factor_slot: int = bits(SLOT_BITS)
    vector: int = bits(4)
    accumulator: int = bits(4)
    add: int = bits(1)
    keep: int = bits(1)
    finish: int = bits(1)
    sum: int = bits(4)

    def timing(self, machine: Machine, level: object) -> Timing:
        return 256 // machine.mac_lanes, 256 // machine.mac_lanes + 10


@dataclass(frozen=True)
class Control(Packed):
    """Wait until every unit is idle. End the command if a key or signature was refused."""

    kind: Flow = one_of(Flow)
    distance: int = bits(PC_BITS)


@dataclass(frozen=True)
class Instruction(Packed):
    """A payload, held back until `after_count` instructions of `after_unit` have ended.

    In a serial build, `after_count` has a bit for each unit that must be idle instead.
    """

    barrier: int = bits(1)
    unit: Unit = one_of(Unit)
    condition: Condition = one_of(Condition)
    variant: Variant = one_of(Variant)
    after_unit: Unit = one_of(Unit)
    after_count: int = bits(PROGRESS_BITS)
    payload: int = bits(PAYLOAD_BITS)
    parity: int = bits(1)

    def encode(self) -> int:
        """The parity bit makes the number of ones even."""
        word = super().encode()
        return word ^ word.bit_count() % 2
