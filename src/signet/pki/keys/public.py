"""A public key, from a key file or from the certificate at the end of a chain."""

from dataclasses import dataclass, field, replace
from typing import Self

from signet.pki import certificates, containers
from signet.pki.containers import CERTIFICATE, PUBLIC_KEY, Item
from signet.pki.identifiers import Scheme
from signet.pki.keys import asn1, formats, jwk
from signet.pki.keys.formats import Format
from signet.spec.algorithms import Algorithm
from signet.spec.arguments import as_bytes
from signet.spec.errors import BadKeyError


@dataclass(frozen=True)
class PublicKey:
    algorithm: Algorithm
    raw: bytes = field(repr=False)
    prehash: str | None = None  # the only one that a HashML-DSA key is for
    # What else its file holds that the user may think was used, such as a revocation list.
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        algorithm = formats.algorithm_of(self.algorithm)
        raw = formats.of_length(algorithm, "public key", self.raw, algorithm.public_key_bytes)
        object.__setattr__(self, "algorithm", algorithm)
        object.__setattr__(self, "raw", raw)

    @classmethod
    def decode(cls, data: bytes, algorithm: Algorithm | None = None) -> Self:
        """Read the one public key in a file's contents. Only a raw one needs its `algorithm`.

        A certificate gives its key, and a chain the key at its end. Neither is checked.
        """
        data = formats.contents(data)
        algorithm = None if algorithm is None else formats.algorithm_of(algorithm)
        if jwk.is_jwk(data):
            return cls._from_parts(jwk.read(data, private=False), algorithm)
        if raw := formats.raw_key(data, algorithm, "public", lambda each: [each.public_key_bytes]):
            assert algorithm is not None
            return cls(algorithm, raw)
        items = containers.unpack(data)
        key = cls.from_info(_key_info(items), algorithm)
        notes = containers.notes_on_rest(items, {PUBLIC_KEY, CERTIFICATE}, "the key's file")
        return replace(key, notes=notes)

    @classmethod
    def from_info(cls, der: bytes, algorithm: Algorithm | None = None) -> Self:
        """Read a SubjectPublicKeyInfo."""
        return cls._from_parts(asn1.read_public(as_bytes("der", der)), algorithm)

    @classmethod
    def _from_parts(cls, parts: asn1.Parts, algorithm: Algorithm | None) -> Self:
        formats.require_algorithm(parts.scheme, algorithm)
        assert parts.public is not None
        return cls(parts.scheme.algorithm, parts.public, parts.scheme.prehash)

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.algorithm, self.prehash)

    def choose_prehash(self, wanted: str | None) -> str | None:
        """Return the pre-hash to verify with: a HashML-DSA key names its own."""
        return self.scheme.choose_prehash(wanted)

    def encode(self, format: Format | None = None) -> bytes:
        format = formats.choose_format(self.algorithm, format)
        if format == "raw":
            return self.raw
        item = Item(PUBLIC_KEY, asn1.write_public(self.scheme, self.raw))
        return containers.pack(item, as_pem=format == "pem")


def _key_info(items: list[Item]) -> bytes:
    """Return the one key that a file's public keys and the end of its certificates agree on."""
    if not any(item.kind == CERTIFICATE for item in items):
        return formats.only(items, PUBLIC_KEY)
    found = certificates.among(items, limit=certificates.MAX_CHAIN)
    # One that is no CA issued none of the others, whatever its name says.
    signers = [
        *(certificates.ends(found) or found),
        *(each for each in found if not each.may_be_ca),
    ]
    info, *others = {each.key_info for each in signers}
    if others:
        raise BadKeyError("the file's certificates are not one chain: keep the signer's")
    if any(item.kind == PUBLIC_KEY and item.der != info for item in items):
        raise BadKeyError(
            "the file is ambiguous: it holds a public key, and a certificate for another key: "
            "keep the signer's"
        )
    return info
