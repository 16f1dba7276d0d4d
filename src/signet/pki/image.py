"""Signed firmware in MCUboot's image layout. driver/signet_image.c reads the same."""

import hashlib
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from signet.device import Device
from signet.pki.keys import PublicKey
from signet.spec.algorithms import ML_DSA
from signet.spec.arguments import as_bytes
from signet.spec.errors import InputError

MAX_BYTES = 64 << 20
HEADER_BYTES = 32

_MAGIC, _PROTECTED_AREA, _UNPROTECTED_AREA = 0x96F3B83D, 0x6908, 0x6907
_RAM_LOAD = 0x20
_PUBLIC_KEY, _PURE, _COUNTER = 0x02, 0x25, 0x50
# MCUboot has assigned ML-DSA no type, so this is from the range for vendors.
_SIGNATURE = 0xA4
_HEADER, _TLV = struct.Struct("<IIHHIIBBHI4x"), struct.Struct("<HH")
_ERASED = b"\xff"


class Version(NamedTuple):
    major: int
    minor: int = 0
    revision: int = 0
    build: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(
            r"[vV]?(\d{1,3})(?:\.(\d{1,3})(?:\.(\d{1,5}))?)?(?:\+(\d{1,10}))?", text.strip()
        )
        numbers = [int(each) for each in found.groups("0")] if found else []
        if not found or any(n >> bits for n, bits in zip(numbers, (8, 8, 16, 32), strict=True)):
            raise InputError("a version is like 1.2.3 or 1.2.3+4, up to 255.255.65535+4294967295")
        return cls(*numbers)

    @property
    def counter(self) -> int:
        """The security counter that follows from it, as in imgtool."""
        return self.major << 24 | self.minor << 16 | self.revision

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.revision}" + f"+{self.build}" * bool(self.build)


@dataclass(frozen=True)
class Image:
    """What an image says of itself. Only `fault` checks it."""

    version: Version
    counter: int
    load_address: int | None
    header_bytes: int
    body_bytes: int
    key: PublicKey
    signed_bytes: bytes = field(repr=False)  # the header, the body and the protected TLVs
    signature: bytes = field(repr=False)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Erased flash may follow the image, and nothing else."""
        if len(data := as_bytes("data", data)) > MAX_BYTES:
            raise InputError(f"the image is over {MAX_BYTES >> 20} MiB, the limit")
        if len(data) < HEADER_BYTES or _HEADER.unpack_from(data)[0] != _MAGIC:
            raise InputError("it is no MCUboot image: it does not start with that header")
        _, address, header, protected, body, flags, *version = _HEADER.unpack_from(data)
        if header < HEADER_BYTES or flags & ~_RAM_LOAD:
            raise InputError("the image's header is damaged, or has flags that are not supported")
        end = header + body + protected
        entries, size = _area(data, header + body, _PROTECTED_AREA)
        counters = [value for kind, value in entries if kind == _COUNTER]
        if size != protected or list(map(len, counters)) != [4]:
            raise InputError("the image's protected TLVs are damaged, or lack a security counter")
        entries, size = _area(data, end, _UNPROTECTED_AREA)
        if [kind for kind, _ in entries] != [_PUBLIC_KEY, _PURE, _SIGNATURE]:
            raise InputError("the image's last TLVs are not those of a signature by ML-DSA")
        info, pure, signature = (value for _, value in entries)
        key = _require_key(PublicKey.from_info(info))
        if pure != b"\1" or len(signature) != key.algorithm.longest_signature_bytes:
            raise InputError("the image's signature is damaged")
        if data[end + size :].strip(_ERASED):
            raise InputError("other data follows the image, and no signature covers it")
        counter, address = int.from_bytes(counters[0], "little"), address if flags else None
        return cls(Version(*version), counter, address, header, body, key, data[:end], signature)

    def fault(
        self, device: Device, key: PublicKey, min_counter: int = 0, *, twice: bool = False
    ) -> str | None:
        """Say why the image is not valid under a trusted key, or return None."""
        if key != self.key:
            return "it names another key as its signer's"
        if not device.verify(
            key.algorithm, key.raw, self.signed_bytes, self.signature, twice=twice
        ):
            return "its signature does not verify"
        if self.counter < min_counter:
            return f"its security counter, {self.counter:,}, is below {min_counter:,}"
        return None


def sign(
    body: bytes,
    key: PublicKey,
    signer: Callable[[bytes], bytes],
    version: Version,
    counter: int,
    *,
    load_address: int | None = None,
    header_bytes: int = HEADER_BYTES,
) -> bytes:
    """Return the image. `signer` uses the private half of `key`."""
    if not HEADER_BYTES <= header_bytes < 2**16:
        raise InputError(f"a header has {HEADER_BYTES} to 65,535 bytes")
    if not (0 <= counter < 2**32 and 0 <= (load_address or 0) < 2**32):
        raise InputError("the security counter and the load address must fit in 32 bits")
    if not 0 < len(body) <= MAX_BYTES - 2**17:
        raise InputError(
            f"the firmware is empty, or too long for an image of {MAX_BYTES >> 20} MiB"
        )
    if int.from_bytes(body[:4], "little") == _MAGIC:
        raise InputError("the firmware is an image already: sign the binary that it was made from")
    info = _require_key(key).encode("der")
    protected = _encode_area(_PROTECTED_AREA, {_COUNTER: counter.to_bytes(4, "little")})
    flags = 0 if load_address is None else _RAM_LOAD
    sizes = header_bytes, len(protected), len(body)
    header = _HEADER.pack(_MAGIC, load_address or 0, *sizes, flags, *version)
    signed = header.ljust(header_bytes, b"\0") + body + protected
    entries = {_PUBLIC_KEY: info, _PURE: b"\1", _SIGNATURE: signer(signed)}
    return signed + _encode_area(_UNPROTECTED_AREA, entries)


def key_hash(key: PublicKey) -> bytes:
    """What a device holds of a root key."""
    return hashlib.sha3_256(_require_key(key).encode("der")).digest()


def _require_key(key: PublicKey) -> PublicKey:
    if key.algorithm not in ML_DSA or key.prehash:
        raise InputError(f"an image takes a key of pure ML-DSA, not of {key.scheme}")
    return key


def _encode_area(magic: int, entries: dict[int, bytes]) -> bytes:
    encoded = b"".join(_TLV.pack(kind, len(value)) + value for kind, value in entries.items())
    return _TLV.pack(magic, _TLV.size + len(encoded)) + encoded


def _area(data: bytes, start: int, magic: int) -> tuple[list[tuple[int, bytes]], int]:
    """Return its entries, and its size."""

    def pair(place: int, end: int) -> tuple[int, int]:
        if place + _TLV.size > end:
            raise InputError("the image is cut off, or a length in it is wrong")
        return _TLV.unpack_from(data, place)

    def entries(place: int, end: int) -> Iterator[tuple[int, bytes]]:
        while place != end:
            kind, length = pair(place, end)
            place += _TLV.size + length
            yield kind, data[place - length : place]

    found, size = pair(start, len(data))
    if found != magic or start + size > len(data):
        raise InputError("the image is cut off, or has no TLVs where its header says")
    return list(entries(start + _TLV.size, start + size)), size
