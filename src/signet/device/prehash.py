"""The hash functions of HashML-DSA (FIPS 204, algorithms 4 and 5)."""

import hashlib
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

from signet.spec.algorithms import MlDsa, spelling
from signet.spec.arguments import as_bytes, as_type
from signet.spec.errors import InputError, WeakPrehashWarning

# The DER encoding of 2.16.840.1.101.3.4.2.x, without x.
_OID_PREFIX = bytes.fromhex("06096086480165030402")


@dataclass(frozen=True)
class Digest:
    """Stands for a message that was hashed elsewhere, with the function that `prehash` names."""

    value: bytes


@dataclass(frozen=True)
class Prehash:
    name: str
    hashlib_name: str
    oid_arc: int
    xof_bytes: int | None = None

    @property
    def digest_bytes(self) -> int:
        return self.xof_bytes or hashlib.new(self.hashlib_name).digest_size

    @property
    def oid(self) -> bytes:
        """In DER."""
        return _OID_PREFIX + bytes([self.oid_arc])

    @property
    def dotted(self) -> str:
        return f"2.16.840.1.101.3.4.2.{self.oid_arc}"

    def encode(self, message: Iterable[bytes] | Digest) -> bytes:
        """Return OID ‖ digest, which stands in for the message."""
        return self.oid + self.of(message)

    def warn_if_weak(self, alg: MlDsa) -> None:
        """FIPS 204, section 5.4, asks for a digest of at least twice the collision strength."""
        if 8 * self.digest_bytes < 2 * alg.collision_bits:
            cause = (
                f"{self.name} is weaker than {alg} needs: FIPS 204 asks for a digest of "
                f"{2 * alg.collision_bits} bits or more, such as that of SHA2-512"
            )
            warnings.warn(cause, WeakPrehashWarning, stacklevel=1)

    def of(self, message: Iterable[bytes] | Digest) -> bytes:
        if isinstance(message, Digest):
            digest = as_bytes("the digest", message.value)
            if len(digest) != self.digest_bytes:
                raise InputError(
                    f"a {self.name} digest is {self.digest_bytes} bytes, not {len(digest)}"
                )
            return digest
        state = hashlib.new(self.hashlib_name)
        for piece in message:
            state.update(piece)
        return state.digest(*(() if self.xof_bytes is None else (self.xof_bytes,)))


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
    """Return the hash function with this name, however other tools spell it: `SHA-256` will do."""
    as_type("prehash", name, str, "the name of a hash function")
    for prehash in PREHASHES:
        if spelling(name) in (spelling(prehash.name), spelling(prehash.hashlib_name)):
            return prehash
    known = ", ".join(prehash.name for prehash in PREHASHES)
    raise InputError(f"unknown pre-hash {name!r}: choose from {known}")
