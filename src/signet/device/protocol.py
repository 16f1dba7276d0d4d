"""Turns operations into the engine's commands and packets, whatever carries them."""

import io
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import IO, NamedTuple, Protocol

from signet.backends.transport import Packet
from signet.device import prehash as prehashes
from signet.device.prehash import Digest, Prehash
from signet.schemes import COMMANDS
from signet.spec import packets
from signet.spec.algorithms import (
    DILITHIUM,
    MAX_CONTEXT_BYTES,
    ML_DSA,
    MU_BYTES,
    RND_BYTES,
    SEED_BYTES,
    SHARED_CODES,
    SHARED_SEED_BYTES,
    Algorithm,
    Falcon,
    MlDsa,
    QTesla,
    spelling,
)
from signet.spec.arguments import as_bytes
from signet.spec.errors import BadKeyError, InputError, WrongTypeError
from signet.spec.ports import BEAT_BYTES, Command, Mode, Op, SignatureFormat

_READ_BYTES = 1 << 16
_MEMORY_BYTES = 1 << 20  # of a message that is needed twice


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


Message = bytes | bytearray | memoryview | Readable | Digest


class Request(NamedTuple):
    command: Command
    packet: Packet


@dataclass(frozen=True)
class MessageSegment:
    """The end of a signing or verification packet, and how the engine is to read it."""

    mode: Mode
    pieces: Iterable[bytes]
    context_len: int = 0
    prehash: Prehash | None = None


def external_message(message: Message, context: bytes, prehash: str | None) -> MessageSegment:
    context = as_bytes("context", context)
    if len(context) > MAX_CONTEXT_BYTES:
        raise InputError(f"the context is {len(context)} bytes; the limit is {MAX_CONTEXT_BYTES}")
    if prehash is None:
        return MessageSegment(Mode.PURE, chain([context], pieces(message)), len(context))
    function = prehashes.lookup(prehash)
    digest = function.encode(message if isinstance(message, Digest) else pieces(message))
    return MessageSegment(Mode.PREHASH, [context, digest], len(context), function)


def internal_message(message: Message) -> MessageSegment:
    return MessageSegment(Mode.INTERNAL, pieces(message))


def external_mu(mu: bytes) -> MessageSegment:
    return MessageSegment(Mode.MU, [_of_length("mu", mu, MU_BYTES)])


@contextmanager
def repeatable(message: MessageSegment) -> Iterator[MessageSegment]:
    """For a segment that goes to the engine twice. Its source is read once, so it may be a pipe."""
    with tempfile.SpooledTemporaryFile(_MEMORY_BYTES) as copy:
        yield replace(message, pieces=_Repeating(iter(message.pieces), copy))


@dataclass(frozen=True)
class _Repeating:
    unread: Iterator[bytes]
    copy: IO[bytes]

    def __iter__(self) -> Iterator[bytes]:
        self.copy.seek(0)
        yield from pieces(self.copy)
        for piece in self.unread:
            self.copy.write(piece)
            yield piece


def is_seed(alg: Algorithm, key: bytes) -> bool:
    return len(key) == SEED_BYTES or (alg in SHARED_CODES and len(key) == SHARED_SEED_BYTES)


def keygen(alg: MlDsa | QTesla, seed: bytes) -> Request:
    if not is_seed(alg, seed := as_bytes("the seed", seed)):
        raise InputError(f"the seed must be {SEED_BYTES} bytes, not {len(seed)}")
    return _request(Op.KEYGEN, alg, in_shares=len(seed) > SEED_BYTES, seed=seed)


def sign(alg: MlDsa | QTesla, sk: bytes, rnd: bytes | None, message: MessageSegment) -> Request:
    if is_seed(alg, sk) and (Op.SIGN_FROM_SEED, alg.code) in COMMANDS:
        op, name, in_shares = Op.SIGN_FROM_SEED, "seed", len(sk) > SEED_BYTES
    else:
        op, name, in_shares = Op.SIGN, "sk", _is_in_shares(alg, sk)
        if not in_shares:
            _require_expanded_key(alg, sk)
    return _request(op, alg, message, None, in_shares, **{name: sk}, rnd=_rnd(alg, rnd))


def _is_in_shares(alg: MlDsa | QTesla, sk: bytes) -> bool:
    return alg in ML_DSA and len(sk) == COMMANDS[Op.SIGN, SHARED_CODES[alg]].takes[0].size


def verify(
    alg: Algorithm, pk: bytes, sig: bytes, message: MessageSegment, format: str | None = None
) -> Request | None:
    """Return None for a key or signature of the wrong length, which the stream cannot delimit.

    A Falcon signature goes with its length, so the engine judges that too.
    """
    length = len(sig).to_bytes(BEAT_BYTES, "little")
    request = _request(Op.VERIFY, alg, message, format, pk=pk, sig=sig, sig_length=length)
    delimited = isinstance(alg, Falcon) or len(sig) == alg.longest_signature_bytes
    return request if delimited and len(pk) == alg.public_key_bytes else None


def verify_held(alg: MlDsa | QTesla, pk: bytes, message: MessageSegment) -> Request:
    """A verification without its signature, which the SoC's firmware puts in."""
    return _request(Op.VERIFY, alg, message, pk=pk, sig=b"")


def check_key(alg: MlDsa, sk: bytes) -> Request:
    if _is_in_shares(alg, sk):
        raise InputError("a public key comes from a seed in shares, not from a key in shares")
    _require_expanded_key(alg, sk)
    return _request(Op.CHECK_KEY, alg, sk=sk)


def load_private_key(alg: MlDsa, sk: bytes) -> Request:
    _require_expanded_key(alg, sk)
    return _request(Op.LOAD_PRIVATE_KEY, alg, sk=sk)


def sign_loaded(alg: MlDsa, rnd: bytes | None, message: MessageSegment) -> Request:
    return _request(Op.SIGN_LOADED, alg, message, rnd=_rnd(alg, rnd))


def load_public_key(alg: MlDsa, pk: bytes) -> Request:
    require_public_key(alg, pk)
    return _request(Op.LOAD_PUBLIC_KEY, alg, pk=pk)


def verify_loaded(alg: MlDsa, sig: bytes, message: MessageSegment) -> Request | None:
    """Return None for a signature of the wrong length."""
    request = _request(Op.VERIFY_LOADED, alg, message, sig=sig)
    return request if len(sig) == alg.signature_bytes else None


def hash(function: str, message: Message) -> Request:
    for each in COMMANDS.values():
        if each.name and spelling(each.name) == spelling(function):
            return Request(Command(each.op, each.alg_code), Packet(b"", pieces(message)))
    known = ", ".join(each.name for each in COMMANDS.values() if each.name)
    raise InputError(f"unknown hash function {function!r}: choose from {known}")


def key_pair(alg: MlDsa | QTesla, output: bytes, *, in_shares: bool = False) -> tuple[bytes, bytes]:
    """Sort key generation's output into the standard public and private keys."""
    keys = packets.unpack(COMMANDS[Op.KEYGEN, _code(alg, in_shares)].gives, output)
    return keys["pk"], keys["sk"]


def signature_format(name: str | None) -> SignatureFormat:
    """Return the format of a Falcon signature with this name, in any letter case."""
    if name is None:
        return SignatureFormat.ANY
    if str(name).upper() not in SignatureFormat.__members__:
        known = ", ".join(each.name.lower() for each in SignatureFormat)
        raise InputError(f"unknown signature format {name!r}: choose from {known}")
    return SignatureFormat[name.upper()]


def check_options(alg: Algorithm, mode: Mode, context_len: int, format: str | None = None) -> None:
    """Refuse a way of signing or verifying that the algorithm does not have."""
    if alg not in ML_DSA:
        if mode == Mode.PREHASH:
            raise InputError(f"{alg} has no pre-hash variant: only ML-DSA does")
        if context_len:
            raise InputError(f"{alg} takes no context: only ML-DSA does")
    if not isinstance(alg, Falcon) and signature_format(format) != SignatureFormat.ANY:
        raise InputError(f"{alg} has one signature format: only Falcon has several")
    if not isinstance(alg, MlDsa) and mode != Mode.PURE:
        missing = "external mu" if mode == Mode.MU else "internal interface"
        raise InputError(f"{alg} has no {missing}: it hashes the message itself")


def require_public_key(alg: Algorithm, pk: bytes) -> None:
    if len(pk) != alg.public_key_bytes:
        raise BadKeyError(
            f"{alg.with_article} public key is {alg.public_key_bytes} bytes, not {len(pk)}"
        )


def _code(alg: Algorithm, in_shares: bool) -> int:
    return SHARED_CODES[alg] if in_shares else alg.code


def _request(
    op: Op,
    alg: Algorithm,
    message: MessageSegment | None = None,
    format: str | None = None,
    in_shares: bool = False,
    **values: bytes,
) -> Request:
    """Lay out the values as the command's descriptor says."""
    descriptor = COMMANDS[op, code := _code(alg, in_shares)]
    head = packets.pack(descriptor.takes, values)
    if message is None:
        return Request(Command(op, code), Packet(b"", [head]))
    check_options(alg, message.mode, message.context_len, format)
    if message.prehash and isinstance(alg, MlDsa):
        message.prehash.warn_if_weak(alg)
    mode: int = signature_format(format) if isinstance(alg, Falcon) else message.mode
    if mode not in descriptor.modes:
        # Dilithium puts nothing before the message, and neither does the internal mode.
        mode = Mode.INTERNAL
    return Request(Command(op, code, mode, message.context_len), Packet(head, message.pieces))


def _rnd(alg: Algorithm, rnd: bytes | None) -> bytes:
    """None stands for the scheme's default: fresh bytes, or none for Dilithium."""
    if rnd is None:
        return bytes(RND_BYTES) if alg in DILITHIUM else secrets.token_bytes(RND_BYTES)
    rnd = _of_length("rnd", rnd, RND_BYTES)
    if alg in DILITHIUM and any(rnd):
        raise InputError(f"{alg} signs deterministically, and takes no rnd: only ML-DSA is hedged")
    return rnd


def pieces(message: Message) -> Iterator[bytes]:
    if isinstance(message, Digest):
        raise InputError("a Digest needs prehash, the name of the function that made it")
    if isinstance(message, bytes | bytearray | memoryview):
        return _read(io.BytesIO(bytes(message)))
    if isinstance(message, io.TextIOBase) or not hasattr(message, "read"):
        raise WrongTypeError(
            f"msg, the message, is bytes or a binary file, not {type(message).__name__}"
        )
    return _read(message)


def _read(stream: Readable) -> Iterator[bytes]:
    """Only an empty read ends a message. `iter(read, b"")` would end it at a StopIteration too."""
    while piece := as_bytes("what msg.read returns", stream.read(_READ_BYTES)):
        yield piece


def _of_length(name: str, value: bytes, length: int) -> bytes:
    value = as_bytes(name, value)
    if len(value) != length:
        raise InputError(f"{name} must be {length} bytes, not {len(value)}")
    return value


def _require_expanded_key(alg: MlDsa | QTesla, sk: bytes) -> None:
    if len(sk) != alg.private_key_bytes:
        seed = f" or {SEED_BYTES} as a seed," if isinstance(alg, MlDsa) else ""
        raise BadKeyError(
            f"{alg.with_article} private key is {alg.private_key_bytes} bytes,{seed} not {len(sk)}"
        )
