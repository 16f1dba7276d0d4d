"""The instruction set. The RTL's package of the same types is generated from this file."""

from dataclasses import dataclass, field, fields
from enum import IntEnum
from typing import Any, ClassVar

SLOT_BITS = 6
WORD_ADDR_BITS = 10
PROGRESS_BITS = 8
PC_BITS = 13
#: The word memory starts with rho, K and tr, which a loaded key keeps there.
RHO_WORDS = 4
KEY_WORDS = 16
#: qTESLA packs everything to the words from here on, and keeps its seeds below.
PACKED_ADDR = 64
#: The vector and accumulator banks are rings, which turn by one vector on every new attempt.
RING_SLOTS = 16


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
    GENERATING = 6
    SIGNING = 7
    CHECKING = 8
    FROM_SEED = 9


class Edition(IntEnum):
    """Whether an instruction is only for FIPS 204, or only for round-3.1 Dilithium."""

    BOTH = 0
    STANDARD = 1
    ROUND3 = 2


class Transfer(IntEnum):
    """The other end of a move to or from the word memory. Hints go from input to store unit."""

    INPUT = 0
    HASH = 1
    HINTS = 2
    COMPARE_HASH = 3
    RHO = 4
    COMPARE_INPUT = 5
    OUTPUT = 6
    OUTPUT_HINTS = 7


class Absorb(IntEnum):
    """What a hash takes next. All but words end it: a nonce is two bytes, with kappa or not."""

    WORDS = 0
    END = 1
    NONCE = 2
    KAPPA = 3
    MESSAGE = 4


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


class Source(IntEnum):
    """What Falcon's load unit reads from the input, or samples from the hash."""

    KEY = 0
    SIGNATURE = 1
    POINT = 2


class Operand(IntEnum):
    """The bank that a kernel's operand goes to."""

    PLAIN = 0
    KEY = 1
    VECTOR = 2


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


class Flow(IntEnum):
    """What follows a barrier. A retry jumps only if the attempt was rejected."""

    FINISH = 0
    JUMP = 1
    RETRY = 2


def width_of(enum: type[IntEnum]) -> int:
    return max(enum).bit_length()


def bits(width: int) -> Any:
    return field(default=0, metadata={"width": width})


def one_of(enum: type[IntEnum]) -> Any:
    return field(default=enum(0), metadata={"width": width_of(enum), "enum": enum})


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


@dataclass(frozen=True)
class Payload(Packed):
    unit: ClassVar[Unit]


@dataclass(frozen=True)
class Move(Payload):
    """Copy or compare words. With `last`, the packet ends with them."""

    unit = Unit.MOVE
    kind: Transfer = one_of(Transfer)
    last: int = bits(1)
    addr: int = bits(WORD_ADDR_BITS)
    words: int = bits(WORD_ADDR_BITS)


@dataclass(frozen=True)
class Hash(Payload):
    """Absorb into SHAKE256. The value is a number of words, or a nonce."""

    unit = Unit.HASH
    kind: Absorb = one_of(Absorb)
    addr: int = bits(WORD_ADDR_BITS)
    value: int = bits(11)


@dataclass(frozen=True)
class MaskHash(Hash):
    unit = Unit.MASK_HASH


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


@dataclass(frozen=True)
class Matrix(Payload):
    """Sample an entry of the matrix. The slot's upper bits choose the core."""

    unit = Unit.MATRIX
    slot: int = bits(SLOT_BITS)
    row: int = bits(3)
    column: int = bits(3)


@dataclass(frozen=True)
class Ntt(Payload):
    """Transform a slot of the plain bank, or transform a slot of the sum bank back."""

    unit = Unit.NTT
    kind: Transform = one_of(Transform)
    source: int = bits(4)
    target: int = bits(5)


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


@dataclass(frozen=True)
class Store(Payload):
    """Pack or check a slot of the result bank, with `row` of the small bank or of the hints."""

    unit = Unit.STORE
    format: Encode = one_of(Encode)
    source: int = bits(4)
    row: int = bits(3)
    addr: int = bits(WORD_ADDR_BITS)


@dataclass(frozen=True)
class FalconLoad(Payload):
    """Make a polynomial, whose parts go to the plain bank from slot `target` on."""

    unit = Unit.LOAD
    source: Source = one_of(Source)
    target: int = bits(3)


@dataclass(frozen=True)
class Norm(Payload):
    """Add the squares of a plain slot, or of that less a result slot, to Falcon's norm."""

    unit = Unit.STORE
    first: int = bits(1)
    less_result: int = bits(1)
    plain: int = bits(3)
    result: int = bits(2)


@dataclass(frozen=True)
class KernelLoad(Payload):
    """Load the words at `addr`, or as a `constant` its last bit; if `scaled`, times 256."""

    unit = Unit.LOAD
    constant: int = bits(1)
    scaled: int = bits(1)
    bank: Operand = one_of(Operand)
    target: int = bits(1)
    addr: int = bits(WORD_ADDR_BITS)


@dataclass(frozen=True)
class KernelStore(Payload):
    """Write a slot of the sum or result bank to a `page` of 128 words."""

    unit = Unit.STORE
    from_sum: int = bits(1)
    source: int = bits(1)
    page: int = bits(WORD_ADDR_BITS - 7)


@dataclass(frozen=True)
class Squeeze(Payload):
    """Take a length from the input, or `send` so many bytes of the hash."""

    unit = Unit.MOVE
    send: int = bits(1)


@dataclass(frozen=True)
class QteslaLoad(Payload):
    """Make a polynomial from block `target` of the bank on. A sampler's seed is at `seed`."""

    unit = Unit.LOAD
    origin: Origin = one_of(Origin)
    target: int = bits(7)
    seed: int = bits(6)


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


@dataclass(frozen=True)
class QteslaRun(Payload):
    """A command of the flexible NTT core."""

    unit = Unit.NTT
    op: int = bits(2)
    on_b: int = bits(1)
    log_degree: int = bits(4)


@dataclass(frozen=True)
class Control(Packed):
    """Wait until every unit is idle. End the command if a key or signature was refused."""

    kind: Flow = one_of(Flow)
    distance: int = bits(PC_BITS)


ENUMS = (
    *(Unit, Condition, Edition, Transfer, Absorb, Decode, Transform, Factor, Encode),
    *(Source, Operand, Origin, Term, Sink, Use, Extent, Flow),
)
QUEUED = (
    *(Move, Hash, Load, Matrix, Ntt, Mac, Store, MaskHash),
    *(FalconLoad, Norm, KernelLoad, KernelStore, Squeeze, QteslaLoad, QteslaRows, QteslaRun),
)
PAYLOADS = (*QUEUED, Control)
PAYLOAD_BITS = max(payload.width() for payload in PAYLOADS)


@dataclass(frozen=True)
class Instruction(Packed):
    """A payload, held back until `after_count` instructions of `after_unit` have ended."""

    barrier: int = bits(1)
    unit: Unit = one_of(Unit)
    condition: Condition = one_of(Condition)
    edition: Edition = one_of(Edition)
    after_unit: Unit = one_of(Unit)
    after_count: int = bits(PROGRESS_BITS)
    payload: int = bits(PAYLOAD_BITS)
    parity: int = bits(1)

    def encode(self) -> int:
        """The parity bit makes the number of ones even."""
        word = super().encode()
        return word ^ word.bit_count() % 2
