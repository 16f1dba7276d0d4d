"""The instructions of the masked units. The RTL's types are generated from them."""

from dataclasses import dataclass
from enum import IntEnum

from signet.microcode.isa import SLOT_BITS, WORD_ADDR_BITS, Payload, Timing, Unit
from signet.microcode.machine import Machine
from signet.spec.algorithms import MlDsa
from signet.spec.commands import SHAKE256_WORDS
from signet.spec.packed import bits, one_of

SHARE_ADDR_BITS = 9
SHARE_WORDS = 2**SHARE_ADDR_BITS
#: Sampling s1 or s2 may give up after 481 bytes, by Appendix C of FIPS 204. These are 544.
SAMPLE_WORDS = 4 * SHAKE256_WORDS
#: Two buffers of that size end the share memories, so that one fills while the other is sampled.
SAMPLE_ADDR = SHARE_WORDS - 2 * SAMPLE_WORDS

#: Added to a move's words, it ends the input's packet, or opens to the output and not to rho.
FLAG = 2**WORD_ADDR_BITS
#: This slot of the matrix holds only ones.
ONES_SLOT = 2 ** (SLOT_BITS - 1)
#: On top of a masked store, where no format of the plain store unit has these bits.
STORE_TAG = 0b11

RTL_CONSTANTS = {
    "ShareWords": SHARE_WORDS,
    "SampleWords": SAMPLE_WORDS,
    "SampleAddr": SAMPLE_ADDR,
    "OnesSlot": ONES_SLOT,
    "StoreTag": STORE_TAG,
}

_PERMUTATION_CYCLES = 145


class Carry(IntEnum):
    """Where shared words come from and go to. A hash ends with its padding, or a nonce and that."""

    RECEIVE = 0
    RECEIVE_SECOND = 1
    ABSORB = 2
    ABSORB_PUBLIC = 3
    END = 4
    NONCE = 5
    RETRY_NONCE = 6
    SQUEEZE = 7
    SEND = 8
    SEND_SECOND = 9
    OPEN = 10


class Secret(IntEnum):
    """What the masked load unit makes: y, s1 or s2 from a key, their negative, or a new one."""

    MASK = 0
    KEY = 1
    MINUS_KEY = 2
    SAMPLE = 3


class Rounding(IntEnum):
    """What the masked store unit opens: w1, or whether the low part or z is within its bound."""

    HIGH = 0
    CHECK_LOW = 1
    CHECK_Z = 2


@dataclass(frozen=True)
class MaskedMove(Payload):
    """Move words from or to `addr` of the share memories. The value is their number, or a nonce."""

    unit = Unit.MASK_HASH
    kind: Carry = one_of(Carry)
    addr: int = bits(SHARE_ADDR_BITS)
    value: int = bits(11)

    def timing(self, machine: Machine, level: object) -> Timing:
        words = (
            20 if self.kind in (Carry.END, Carry.NONCE, Carry.RETRY_NONCE) else self.value % FLAG
        )
        blocks = -(-words // SHAKE256_WORDS) if self.kind is Carry.SQUEEZE else 0
        return (8 + words + blocks * _PERMUTATION_CYCLES,) * 2


@dataclass(frozen=True)
class MaskedLoad(Payload):
    """Decode the words at `addr` into a slot of the plain banks, or sample `buffer` into both."""

    unit = Unit.LOAD
    format: Secret = one_of(Secret)
    target: int = bits(4)
    addr: int = bits(SHARE_ADDR_BITS)
    buffer: int = bits(1)

    def timing(self, machine: Machine, level: MlDsa) -> Timing:
        kept = 16 if self.format is not Secret.SAMPLE else 9 if level.eta == 4 else 15
        return (48 + 256 * 16 // kept,) * 2


@dataclass(frozen=True)
class MaskedStore(Payload):
    """Round or check a slot of the result banks, with `row` of w1. A new row goes to `addr`."""

    unit = Unit.STORE
    format: Rounding = one_of(Rounding)
    source: int = bits(4)
    row: int = bits(3)
    addr: int = bits(WORD_ADDR_BITS)

    def encode(self) -> int:
        return STORE_TAG << self.width() | super().encode()

    def timing(self, machine: Machine, level: object) -> Timing:
        return 256, 256 + 46
