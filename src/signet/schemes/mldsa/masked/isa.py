"""The instructions of the masked units. The RTL's types are generated from them."""

from dataclasses import dataclass
from enum import IntEnum

from signet.microcode.isa import WORD_ADDR_BITS
from signet.spec.commands import SHAKE256_WORDS
from signet.spec.packed import Packed, bits, one_of

SHARE_ADDR_BITS = 9
SHARE_WORDS = 2**SHARE_ADDR_BITS
#: Sampling s1 or s2 may give up after 481 bytes, by Appendix C of FIPS 204. These are 544.
SAMPLE_WORDS = 4 * SHAKE256_WORDS
#: Two buffers of that size end the share memories, so that one fills while the other is sampled.
SAMPLE_ADDR = SHARE_WORDS - 2 * SAMPLE_WORDS

RTL_CONSTANTS = {"ShareWords": SHARE_WORDS, "SampleWords": SAMPLE_WORDS, "SampleAddr": SAMPLE_ADDR}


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
class MaskedMove(Packed):
    """Move words from or to `addr` of the share memories. The value is their number, or a nonce."""

    kind: Carry = one_of(Carry)
    addr: int = bits(SHARE_ADDR_BITS)
    value: int = bits(11)


@dataclass(frozen=True)
class MaskedLoad(Packed):
    """Decode the words at `addr` into a slot of the plain banks, or sample `buffer` into both."""

    format: Secret = one_of(Secret)
    target: int = bits(4)
    addr: int = bits(SHARE_ADDR_BITS)
    buffer: int = bits(1)


@dataclass(frozen=True)
class MaskedStore(Packed):
    """Round or check a slot of the result banks, with `row` of w1. A new row goes to `addr`."""

    format: Rounding = one_of(Rounding)
    source: int = bits(4)
    row: int = bits(3)
    addr: int = bits(WORD_ADDR_BITS)
