"""Reads X.509 certificates. Whether one is valid is for signet.chain to say."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from numbers import Integral
from typing import Any, Self

from asn1crypto import core, parser, x509

from signet.pki import containers, encodings, foreign, trust
from signet.pki.names import Name
from signet.spec.algorithms import ALGORITHMS
from signet.spec.arguments import as_bytes, as_type
from signet.spec.errors import InputError

MAX_BYTES = 64 * 1024
# Room for a system's bundle of roots.
MAX_FILE_BYTES = 1024 * 1024
MAX_CHAIN = 16

_SEQUENCE, _VERSION, _EXTENSIONS = 0x30, 0xA0, 0xA3


@dataclass(frozen=True, eq=False)
class Certificate:
    der: bytes = field(repr=False)
    source: str  # where it came from, for messages
    subject: Name
    issuer: Name
    not_before: datetime
    not_after: datetime
    version: int
    key_info: bytes = field(repr=False)  # a SubjectPublicKeyInfo
    signed_bytes: bytes = field(repr=False)
    signature: bytes = field(repr=False)
    # Two AlgorithmIdentifiers, of which the signature covers only the inner one.
    inner_algorithm: bytes = field(repr=False)
    outer_algorithm: bytes = field(repr=False)
    extensions: Mapping[str, bool]  # whether each is critical, by its name or else its OID
    is_ca: bool
    path_length: int | None
    key_usage: frozenset[str] | None
    key_id: bytes | None = field(repr=False)
    issuer_key_id: bytes | None = field(repr=False)
    # These two come from its file, and no signature covers them.
    restriction: str | None = None  # what OpenSSL's trust settings hold against it
    notes: tuple[str, ...] = field(default=(), repr=False)  # on what else the file holds
    purposes: frozenset[str] | None = None  # the identifiers of its extended key usage

    @classmethod
    def from_der(cls, der: bytes, source: str = "") -> Self:
        der, source = as_bytes("der", der), str(source)
        if len(der) > MAX_BYTES:
            raise InputError(f"a certificate is over {MAX_BYTES // 1024} KiB, the limit for one")
        with containers.parsing():
            containers.require_der(der)
            # The library would encode these parts anew, and a signature is on the very bytes.
            signed_bytes, outer_algorithm, signature = _fields(der)
            signed = containers.complete(x509.TbsCertificate.load(signed_bytes))
            version = ("v1", "v2", "v3").index(signed["version"].native) + 1
            fields = _fields(signed_bytes)
            _, inner_algorithm, _, _, _, key_info, *_ = fields[fields[0][0] == _VERSION :]
            for each in fields:
                if each[0] in (_VERSION, _EXTENSIONS):  # The library would pass over a second.
                    parser.parse(parser.parse(each)[4], strict=True)
            validity = containers.complete(signed["validity"])
            extensions = _extensions(signed, version)
            constraints = _value(extensions, "basic_constraints") or {}
            usage = _value(extensions, "key_usage")
            authority = _value(extensions, "authority_key_identifier") or {}
            return cls(
                der,
                source,
                subject=Name.of(signed["subject"]),
                issuer=Name.of(signed["issuer"]),
                not_before=_time(validity["not_before"]),
                not_after=_time(validity["not_after"]),
                version=version,
                key_info=key_info,
                signed_bytes=signed_bytes,
                signature=containers.whole_bytes(core.OctetBitString.load(signature)),
                inner_algorithm=inner_algorithm,
                outer_algorithm=outer_algorithm,
                extensions={name: each["critical"].native for name, each in extensions.items()},
                is_ca=constraints.get("ca", False),
                path_length=constraints.get("path_len_constraint"),
                key_usage=None if usage is None else frozenset(usage),
                key_id=_value(extensions, "key_identifier"),
                issuer_key_id=authority.get("key_identifier"),
                purposes=_purposes(extensions),
            )

    @property
    def self_issued(self) -> bool:
        return self.subject == self.issuer

    @property
    def self_signed(self) -> bool:
        """By its own word. A CA's new key under its old name is only self-issued."""
        return self.may_have_issued(self)

    @property
    def may_be_ca(self) -> bool:
        """A root of version 1 has no extensions in which to say that it is one."""
        return self.is_ca or (self.version == 1 and self.self_issued)

    def may_have_issued(self, other: "Certificate") -> bool:
        """Judge by the names and key identifiers alone."""
        known = self.key_id is not None and other.issuer_key_id is not None
        return self.subject == other.issuer and not (known and self.key_id != other.issuer_key_id)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Certificate) and self.der == other.der

    def __hash__(self) -> int:
        return hash(self.der)

    def __str__(self) -> str:
        return f"{self.subject} ({self.source})" if self.source else str(self.subject)


def decode(data: bytes, source: str = "", limit: int = containers.MAX_ITEMS) -> list[Certificate]:
    """Read every certificate in a PEM or DER file's contents, or none if there are over `limit`."""
    data = as_bytes("data", data)
    as_type("limit", limit, Integral, "an integer")
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the file is over {MAX_FILE_BYTES >> 20} MiB, the limit for certificates")
    raw = encodings.from_text(data) or data
    key_sized = any(len(raw) == each.public_key_bytes for each in ALGORITHMS)
    is_jwk = foreign.describe(data) in (foreign.JWK, foreign.JWK_SET)
    if is_jwk or (key_sized and not containers.is_der(raw) and not containers.is_pem(data)):
        found = "a JWK" if is_jwk else "as long as a raw public key"
        raise InputError(f"the file is {found}, and no certificate: {containers.BARE_KEY_REMEDY}")
    items = containers.unpack(data)
    read = among(items, source, limit=limit)
    notes = containers.notes_on_rest(
        items, {containers.CERTIFICATE}, source or "a certificate's file"
    )
    return [replace(each, notes=notes) for each in read]


def among(items: list[containers.Item], source: str = "", *, limit: int) -> list[Certificate]:
    found = containers.select(items, containers.CERTIFICATE)
    require_at_most(limit, len(found))
    restrictions = {
        item.der: restriction
        for item in items
        if item.trust_settings and (restriction := trust.restriction(item.trust_settings))
    }
    return [
        replace(Certificate.from_der(der, source), restriction=restrictions.get(der))
        for der in found
    ]


def require_at_most(limit: int, count: int) -> None:
    if count > limit:
        raise InputError(f"there are {count:,} certificates; the limit is {limit:,}")


def ends(certificates: Sequence[Certificate]) -> list[Certificate]:
    """Return those that issued none of the others. A chain has one, in whatever order it is."""
    issued = Counter(each.issuer for each in certificates)
    by_name = [each for each in certificates if issued[each.subject] == each.self_issued]
    if by_name:
        return by_name
    # Where names repeat, key identifiers may still tell.
    signed = {(each.issuer, each.issuer_key_id) for each in certificates if not each.self_signed}
    return [each for each in certificates if (each.subject, each.key_id) not in signed]


def _fields(sequence: bytes) -> list[bytes]:
    if sequence[0] != _SEQUENCE:
        raise ValueError("not a SEQUENCE")
    return list(containers.split(parser.parse(sequence)[4]))


def _time(time: x509.Time) -> datetime:
    if not isinstance(time.native, datetime) or time.native.utcoffset() is None:
        raise InputError("a certificate's validity is not given in UTC, from the year 1 on")
    return time.native


def _extensions(signed: x509.TbsCertificate, version: int) -> dict[str, x509.Extension]:
    found: dict[str, x509.Extension] = {}
    for extension in signed["extensions"]:
        name = containers.complete(extension)["extn_id"].native
        if name in found:
            raise InputError(f"a certificate has the extension {name} twice")
        found[name] = extension
    if found and version != 3:
        raise InputError(f"a certificate has extensions, but its version is {version}, not 3")
    return found


def _purposes(extensions: Mapping[str, x509.Extension]) -> frozenset[str] | None:
    """If the extension does not parse, the certificate is for no purpose."""
    if "extended_key_usage" not in extensions:
        return None
    with suppress(ValueError, TypeError):
        return frozenset(map(x509.KeyPurposeId.unmap, _value(extensions, "extended_key_usage")))
    return frozenset()


def _value(extensions: Mapping[str, x509.Extension], name: str) -> Any:
    if name not in extensions:
        return None
    containers.require_der(extensions[name]["extn_value"].contents)
    value = extensions[name]["extn_value"].parsed
    return (containers.complete(value) if isinstance(value, core.Sequence) else value).native
