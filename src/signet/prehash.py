"""The hash functions of HashML-DSA (FIPS 204, algorithms 4 and 5)."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from signet.errors import InputError

# The DER encoding of 2.16.840.1.101.3.4.2.x, without x.
_OID_PREFIX = bytes.fromhex("06096086480165030402")


@dataclass(frozen=True)
class Prehash:
    name: str
    hashlib_name: str
    oid_arc: int
    xof_bytes: int | None = None

    def encode(self, message: Iterable[bytes]) -> bytes:
        """Return OID ‖ digest, which stands in for the message."""
        state = hashlib.new(self.hashlib_name)
        for piece in message:
            state.update(piece)
        length = () if self.xof_bytes is None else (self.xof_bytes,)
        return _OID_PREFIX + bytes([self.oid_arc]) + state.digest(*length)


PREHASHES = (
    Prehash("SHA2-224", "sha224", 4),
    Prehash("SHA2-256", "sha256", 1),
    Prehash("SHA2-384", "sha384", 2),
    Prehash("SHA2-512", "sha512", 3),
    Prehash("SHA2-512/224", "sha512_224", 5),
    Prehash("SHA2-512/256", "sha512_256", 6),
    Prehash("SHA3-224", "sha3_224", 7),
    Prehash("SHA3-256", "sha3_256", 8),
    Prehash("SHA3-384", "sha3_384", 9),
    Prehash("SHA3-512", "sha3_512", 10),
    Prehash("SHAKE-128", "shake_128", 11, xof_bytes=32),
    Prehash("SHAKE-256", "shake_256", 12, xof_bytes=64),
)


def lookup(name: str) -> Prehash:
    """Return the hash function with this name, in any letter case."""
    for prehash in PREHASHES:
        if prehash.name.casefold() == name.casefold():
            return prehash
    known = ", ".join(prehash.name for prehash in PREHASHES)
    raise InputError(f"unknown pre-hash {name!r}: choose from {known}")
