"""The order of segments in the engine's packets (docs/ports.md), whatever carries them."""

import io
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import IO, NamedTuple, Protocol

from signet import prehash as prehashes
from signet.algorithms import (
    DILITHIUM,
    K_BYTES,
    MAX_CONTEXT_BYTES,
    ML_DSA,
    MU_BYTES,
    RHO_BYTES,
    RND_BYTES,
    SEED_BYTES,
    T0_ROW_BYTES,
    T1_ROW_BYTES,
    Algorithm,
    Falcon,
    MlDsa,
    QTesla,
)
from signet.arguments import as_bytes
from signet.errors import BadKeyError, InputError, WrongTypeError
from signet.ports import BEAT_BYTES, Command, Mode, Op, SignatureFormat
from signet.prehash import Digest, Prehash
from signet.transport import Packet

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
        return MessageSegment(Mode.PURE, chain([context], _pieces(message)), len(context))
    function = prehashes.lookup(prehash)
    digest = function.encode(message if isinstance(message, Digest) else _pieces(message))
    return MessageSegment(Mode.PREHASH, [context, digest], len(context), function)


def internal_message(message: Message) -> MessageSegment:
    return MessageSegment(Mode.INTERNAL, _pieces(message))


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
        yield from _pieces(self.copy)
        for piece in self.unread:
            self.copy.write(piece)
            yield piece


def keygen(alg: MlDsa | QTesla, seed: bytes) -> Request:
    seed = _of_length("the seed", seed, SEED_BYTES)
    return Request(Command(Op.KEYGEN, alg.code), Packet(b"", [seed]))


def sign(alg: MlDsa | QTesla, sk: bytes, rnd: bytes | None, message: MessageSegment) -> Request:
    if len(sk) == SEED_BYTES and isinstance(alg, MlDsa):
        op = Op.SIGN_FROM_SEED
    else:
        op = Op.SIGN
        _require_expanded_key(alg, sk)
    return _with_message(op, alg, [sk, _rnd(alg, rnd)], message)


def verify(
    alg: Algorithm, pk: bytes, sig: bytes, message: MessageSegment, format: str | None = None
) -> Request | None:
    """Return None for a key or signature of the wrong length, which the stream cannot delimit.

    A Falcon signature goes with its length, so the engine judges that too.
    """
    if isinstance(alg, Falcon):
        check_options(alg, message.mode, message.context_len, format)
        segments = (len(sig).to_bytes(BEAT_BYTES, "little"), pk, _filler(pk), sig, _filler(sig))
        command = Command(Op.VERIFY, alg.code, signature_format(format))
        packet = Packet(b"".join(segments), message.pieces)
        return Request(command, packet) if len(pk) == alg.public_key_bytes else None
    if isinstance(alg, QTesla):
        request = _with_message(Op.VERIFY, alg, [pk, sig], message, format)
    else:
        assert isinstance(alg, MlDsa)
        rho, t1 = pk[:RHO_BYTES], pk[RHO_BYTES:]
        request = _with_message(Op.VERIFY, alg, [rho, sig, _filler(sig), t1], message, format)
    return request if (len(pk), len(sig)) == (alg.public_key_bytes, alg.signature_bytes) else None


def verify_held(alg: MlDsa | QTesla, pk: bytes, message: MessageSegment) -> Request:
    """A verification without its signature, which the SoC's firmware puts in."""
    return _with_message(Op.VERIFY, alg, [pk], message)


def check_key(alg: MlDsa, sk: bytes) -> Request:
    _require_expanded_key(alg, sk)
    return Request(Command(Op.CHECK_KEY, alg.code), Packet(b"", [sk]))


def load_private_key(alg: MlDsa, sk: bytes) -> Request:
    _require_expanded_key(alg, sk)
    return Request(Command(Op.LOAD_PRIVATE_KEY, alg.code), Packet(b"", [sk]))


def sign_loaded(alg: MlDsa, rnd: bytes | None, message: MessageSegment) -> Request:
    return _with_message(Op.SIGN_LOADED, alg, [_rnd(alg, rnd)], message)


def load_public_key(alg: MlDsa, pk: bytes) -> Request:
    require_public_key(alg, pk)
    return Request(Command(Op.LOAD_PUBLIC_KEY, alg.code), Packet(b"", [pk]))


def verify_loaded(alg: MlDsa, sig: bytes, message: MessageSegment) -> Request | None:
    """Return None for a signature of the wrong length."""
    request = _with_message(Op.VERIFY_LOADED, alg, [sig, _filler(sig)], message)
    return request if len(sig) == alg.signature_bytes else None


def key_pair(alg: MlDsa | QTesla, output: bytes) -> tuple[bytes, bytes]:
    """Sort key generation's output into the standard public and private keys."""
    if isinstance(alg, QTesla):
        return output[: alg.public_key_bytes], output[alg.public_key_bytes :]
    take = io.BytesIO(output).read
    rho, key, s1 = take(RHO_BYTES), take(K_BYTES), take(alg.l * alg.secret_row_bytes)
    s2 = take(alg.k * alg.secret_row_bytes)
    t1 = t0 = b""
    for _ in range(alg.k):
        t1 += take(T1_ROW_BYTES)
        t0 += take(T0_ROW_BYTES)
    tr = take(alg.tr_bytes)
    return rho + t1, rho + key + tr + s1 + s2 + t0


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


def _with_message(
    op: Op, alg: Algorithm, head: list[bytes], message: MessageSegment, format: str | None = None
) -> Request:
    mode = message.mode
    check_options(alg, mode, message.context_len, format)
    if message.prehash and isinstance(alg, MlDsa):
        message.prehash.warn_if_weak(alg)
    if alg in DILITHIUM:
        # It puts nothing before the message, and neither does the internal mode.
        mode = Mode.INTERNAL if mode == Mode.PURE else mode
    command = Command(op, alg.code, mode, message.context_len)
    return Request(command, Packet(b"".join(head), message.pieces))


def _rnd(alg: Algorithm, rnd: bytes | None) -> bytes:
    """None stands for the scheme's default: fresh bytes, or none for Dilithium."""
    if rnd is None:
        return bytes(RND_BYTES) if alg in DILITHIUM else secrets.token_bytes(RND_BYTES)
    rnd = _of_length("rnd", rnd, RND_BYTES)
    if alg in DILITHIUM and any(rnd):
        raise InputError(f"{alg} signs deterministically, and takes no rnd: only ML-DSA is hedged")
    return rnd


def _filler(segment: bytes) -> bytes:
    return bytes(-len(segment) % BEAT_BYTES)


def _pieces(message: Message) -> Iterator[bytes]:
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
