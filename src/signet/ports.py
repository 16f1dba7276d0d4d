"""The values on the engine's command and status ports, as docs/ports.md lists them."""

from dataclasses import dataclass
from enum import IntEnum

BEAT_BYTES = 8

# The bits of activity_o, from bit 0.
UNITS = ("move", "hash", "load", "matrix", "ntt", "mac", "store")


class Op(IntEnum):
    KEYGEN = 0
    SIGN = 1
    SIGN_FROM_SEED = 2
    VERIFY = 3
    CHECK_KEY = 4
    LOAD_PRIVATE_KEY = 5
    SIGN_LOADED = 6
    LOAD_PUBLIC_KEY = 7
    VERIFY_LOADED = 8
    SHAKE128 = 9
    SHAKE256 = 10
    EXPAND_A = 11
    ADD = 12
    NTT = 13
    INVERSE_NTT = 14
    POINTWISE = 15


KERNELS = tuple(op for op in Op if op >= Op.SHAKE128)


class Mode(IntEnum):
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


class Status(IntEnum):
    NONE = 0
    OK = 1
    INVALID = 2
    BAD_COMMAND = 3
    BAD_KEY = 4
    INPUT_SHORT = 5
    INPUT_LONG = 6
    ATTEMPT_LIMIT = 7
    ABORTED = 8
    ZEROIZED = 9
    NO_KEY = 10
    BAD_OPERAND = 11
    FAULT = 12


@dataclass(frozen=True)
class Command:
    op: int
    alg: int
    mode: int = Mode.PURE
    context_len: int = 0
