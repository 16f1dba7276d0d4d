"""The values on the engine's command and status ports."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

BEAT_BYTES = 8
#: A masked build takes so many words of 32 bits before each command that has a private key.
ENTROPY_WORDS = 4

#: The bits of activity_o, from bit 0.
UNITS = ("move", "hash", "load", "matrix", "ntt", "mac", "store")

#: No algorithm has this code. With it, cmd_op_i picks among the commands that need none.
NO_ALGORITHM = 3


class Code(IntEnum):
    """A value, with the sentence that the manual and the register description give it."""

    meaning: str

    def __new__(cls, value: int, meaning: str = "") -> Self:
        member = int.__new__(cls, value)
        member._value_, member.meaning = value, meaning
        return member


class Op(Code):
    """The operation on cmd_op_i."""

    KEYGEN = 0, "Key generation"
    SIGN = 1, "Sign with an expanded private key"
    SIGN_FROM_SEED = 2, "Sign from a seed"
    VERIFY = 3, "Verify"
    CHECK_KEY = 4, "Check a private key"
    LOAD_PRIVATE_KEY = 5, "Load a private key"
    SIGN_LOADED = 6, "Sign with the loaded key"
    LOAD_PUBLIC_KEY = 7, "Load a public key"
    VERIFY_LOADED = 8, "Verify with the loaded key"
    SHAKE128 = 9, "SHAKE128"
    SHAKE256 = 10, "SHAKE256"
    EXPAND_A = 11, "One entry of ExpandA"
    ADD = 12, "Sum of two vectors"
    NTT = 13, "NTT"
    INVERSE_NTT = 14, "Inverse NTT"
    POINTWISE = 15, "Pointwise product"


KERNELS = (Op.SHAKE128, Op.SHAKE256, Op.EXPAND_A, Op.ADD, Op.NTT, Op.INVERSE_NTT, Op.POINTWISE)


class Mode(IntEnum):
    """What cmd_mode_i says of the message."""

    PURE = 0
    PREHASH = 1
    INTERNAL = 2
    MU = 3


class SignatureFormat(IntEnum):
    """What cmd_mode_i means to Falcon."""

    ANY = 0
    COMPRESSED = 1
    PADDED = 2
    CT = 3


class Status(Code):
    """How a command ended."""

    NONE = 0, "No command has ended since reset, or one is running."
    OK = 1, "The command is done. For a verification, the signature is valid."
    INVALID = 2, "The signature is not valid."
    BAD_COMMAND = 3, "This build has no such operation, algorithm or mode."
    BAD_KEY = 4, "The private key is malformed, or a key check found that its parts disagree."
    INPUT_SHORT = 5, "The input ended early, or the message is shorter than its context."
    INPUT_LONG = 6, "The input went on past its end, or a beat had an illegal count of bytes."
    ATTEMPT_LIMIT = 7, "As many attempts as MaxAttempts allows were rejected."
    ABORTED = 8, "An abort ended the command."
    ZEROIZED = 9, "A zeroize ended the command."
    NO_KEY = 10, "No key of this kind and algorithm is loaded or stored."
    BAD_OPERAND = 11, "A kernel's coefficient or length is out of range."
    FAULT = 12, "A guarded register changed by itself, so there is no result."
    NO_ENTROPY = 13, "A masked build has had no fresh entropy since its last use of a private key."
    STUCK_ENTROPY = 14, "A masked build has no fresh entropy, because its source repeats itself."


@dataclass(frozen=True)
class Command:
    op: int
    alg: int
    mode: int = Mode.PURE
    context_len: int = 0
