"""What there is to say of a command. Each scheme describes its own in these terms."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from signet.spec.algorithms import SHARED_CODES, Algorithm
from signet.spec.packed import Packed, bits, one_of
from signet.spec.packets import Segment
from signet.spec.ports import NO_ALGORITHM, Op, Status
from signet.spec.presets import Preset

SHAKE128_WORDS, SHAKE256_WORDS = 21, 17
SHAKE_SUFFIX = 0x1F


@dataclass(frozen=True)
class Rights(Packed):
    """What a command may do. With every bit low it is wiped after, and gets no key."""

    public_data: int = bits(1, "it holds no secret, so no wipe follows its verdict")
    loads_key: int = bits(1)
    uses_loaded_key: int = bits(1)
    key_is_private: int = bits(1, "the one that it loads or uses")
    takes_stored_seed: int = bits(1, "the key port may put its seed before the input")
    public_output: int = bits(1, "or else, from a stored seed, only a public key may leave")
    refusal: Status = one_of(Status, "how it ends if a check refuses its input")


@dataclass(frozen=True)
class Settings(Packed):
    """How the shared units work during a command."""

    rate: int = bits(SHAKE128_WORDS, "of its hash, in words: see rate_t")
    suffix: int = bits(8, "the first byte of its hash's padding")
    prefixed: int = bits(1, "the mode decides what is hashed before the message")
    small_modulus: int = bits(1, "the arithmetic is modulo 12,289, not 8,380,417")
    flags: int = bits(4, "the program's own conditions")
    alternate: int = bits(1, "the variant of the program")
    nonce_step: int = bits(3, "what a retry adds to the nonce")
    ring_step: int = bits(2, "the quarter turns of the rings at a retry")
    tail_bytes: int = bits(3, "of a last output word that is not full")
    operand_bits: int = bits(8, "if any, cmd_context_len_i is an operand in these bits alone")


def hashing(rate_words: int, suffix: int = SHAKE_SUFFIX, **others: int) -> Settings:
    return Settings(rate=1 << rate_words - 1, suffix=suffix, **others)


class Need(NamedTuple):
    """Something that a build has if any one of these parameters is 1."""

    name: str
    switches: tuple[str, ...]

    def is_met(self, build: Preset) -> bool:
        return any(build[switch] for switch in self.switches)


class Entry(NamedTuple):
    """Where a program starts."""

    section: str  # of the ROM
    label: int | str
    level: Algorithm | None = None  # if the section has a program for each


@dataclass(frozen=True)
class Descriptor:
    """One command: a value of cmd_op_i together with a value of cmd_alg_i."""

    op: int
    alg: Algorithm | None
    needs: tuple[Need, ...]
    entry: Entry
    units: Mapping[str, tuple[str, ...]]  # by scheme, the queues that its own units serve
    takes: tuple[Segment, ...]
    gives: tuple[Segment, ...] = ()
    rights: Rights = field(default_factory=Rights)
    settings: Settings = field(default_factory=lambda: hashing(SHAKE256_WORDS))
    modes: tuple[int, ...] = (0, 1, 2, 3)  # the values of cmd_mode_i that it accepts
    name: str = ""  # of a command that has no algorithm
    in_shares: bool = False  # its private key is

    @property
    def alg_code(self) -> int:
        if self.alg and self.in_shares:
            return SHARED_CODES[self.alg]
        return NO_ALGORITHM if self.alg is None else self.alg.code

    @property
    def title(self) -> str:
        return self.name or f"{Op(self.op).meaning}, {self.alg}{' in shares' * self.in_shares}"

    def __post_init__(self) -> None:
        if self.rights.refusal not in (Status.INVALID, Status.BAD_KEY, Status.BAD_OPERAND):
            raise ValueError(f"{self.entry} must say how it ends when it refuses its input")
