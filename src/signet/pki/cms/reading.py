"""Reads a SignedData in DER, BER or PEM, or from the end of a Linux kernel module."""

from dataclasses import dataclass, field
from typing import Any, Self

from asn1crypto import cms, core, x509

from signet.pki import certificates, containers
from signet.pki.certificates import Certificate
from signet.pki.names import Name
from signet.spec.arguments import as_bytes
from signet.spec.errors import InputError

MAX_FILE_BYTES = 64 << 20
MAX_SIGNERS = 8
MAX_ATTRIBUTE_BYTES = 64 * 1024

_MODULE_MARK = b"~Module signature appended~\n"
# Before the mark: this says PKCS #7, and then comes the signature's length.
_MODULE_KIND, _MODULE_TAIL_BYTES = bytes([0, 0, 2, 0, 0, 0, 0, 0]), 12
_SET = b"\x31"


@dataclass(frozen=True)
class Attributes:
    """The signed attributes that verification needs."""

    signed_bytes: bytes = field(repr=False)
    content_type: str
    digest: bytes
    protected: tuple[str, str] | None  # the digest's and the signature's algorithm (RFC 6211)


@dataclass(frozen=True)
class Signer:
    identifier: bytes | tuple[Name, int]  # a key's, or a certificate's issuer and serial number
    digest_algorithm: str
    algorithm: bytes = field(repr=False)  # an AlgorithmIdentifier
    signature: bytes = field(repr=False)
    attributes: Attributes | None

    def has(self, certificate: Certificate) -> bool:
        with containers.parsing():
            serial = x509.TbsCertificate.load(certificate.signed_bytes)["serial_number"].native
        return self.identifier in (certificate.key_id, (certificate.issuer, serial))

    def __str__(self) -> str:
        if isinstance(self.identifier, bytes):
            return f"key identifier {self.identifier[:64].hex()}"
        return f"serial number {self.identifier[1] % 2**512:#x} of {self.identifier[0]}"


@dataclass(frozen=True)
class SignedData:
    content_type: str
    content: bytes | None = field(repr=False)  # None if it is detached
    certificates: tuple[Certificate, ...]
    signers: tuple[Signer, ...]
    has_lists: bool

    @classmethod
    def decode(cls, data: bytes, source: str = "") -> Self:
        if len(data := as_bytes("data", data)) > MAX_FILE_BYTES:
            raise InputError(
                f"the file is over {MAX_FILE_BYTES >> 20} MiB, the limit for CMS: "
                "a detached signature's message has none"
            )
        module, data = _split_module(data)
        items = containers.unpack(data)
        (encoded, *_) = containers.select(items, containers.CMS)
        if len(items) > 1:
            raise InputError("the file holds more than its CMS message: keep that alone")
        with containers.parsing():
            outer = containers.complete(cms.ContentInfo.load(encoded, strict=True))
            if (kind := outer["content_type"].native) != "signed_data":
                raise InputError(f"the CMS message is {kind.replace('_', ' ')}, not signed data")
            signed = containers.complete(outer["content"])
            # At version 1 the library takes this for PKCS #7's, and parses any content but data.
            inner = containers.complete(signed["encap_content_info"])
            content = None if isinstance(inner["content"], core.Void) else bytes(inner["content"])
            if module is not None and content is not None:
                raise InputError("the module's signature has a content of its own")
            if not 1 <= (count := len(signed["signer_infos"])) <= MAX_SIGNERS:
                raise InputError(f"the CMS message has {count} signers, not 1 to {MAX_SIGNERS}")
            included = [each for each in signed["certificates"] if each.name == "certificate"]
            certificates.require_at_most(certificates.MAX_CHAIN, len(included))
            return cls(
                inner["content_type"].dotted,
                content if module is None else module,
                tuple(Certificate.from_der(each.chosen.dump(), source) for each in included),
                tuple(map(_signer, signed["signer_infos"])),
                has_lists=bool(len(signed["crls"])),
            )


def _split_module(data: bytes) -> tuple[bytes | None, bytes]:
    if not data.endswith(_MODULE_MARK):
        return None, data
    end = len(data) - len(_MODULE_MARK) - _MODULE_TAIL_BYTES
    start = end - int.from_bytes(data[end + len(_MODULE_KIND) : -len(_MODULE_MARK)])
    if start < 0 or not data.startswith(_MODULE_KIND, end):
        raise InputError("the module's appended signature is damaged, or is not PKCS #7")
    return data[:start], data[start:end]


def _signer(info: Any) -> Signer:
    sid = containers.complete(info)["sid"].chosen
    by_key = isinstance(sid, core.OctetString)
    attributes = info["signed_attrs"]
    return Signer(
        sid.native if by_key else (Name.of(sid["issuer"]), sid["serial_number"].native),
        info["digest_algorithm"]["algorithm"].dotted,
        info["signature_algorithm"].dump(),
        info["signature"].native,
        None if isinstance(attributes, core.Void) else _attributes(_SET + attributes.dump()[1:]),
    )


def _attributes(der: bytes) -> Attributes:
    """They are read from the very bytes that are signed."""
    if len(der) > MAX_ATTRIBUTE_BYTES:
        raise InputError(f"the signed attributes are over {MAX_ATTRIBUTE_BYTES // 1024} KiB")
    containers.require_der(der)
    every = cms.CMSAttributes.load(der)

    def only(name: str, *, needed: bool = True) -> Any:
        values = [
            value for each in every if each["type"].native == name for value in each["values"]
        ]
        if len(values) > 1 or (needed and not values):
            raise InputError(f"the signed attributes need one {name.replace('_', ' ')}")
        return values[0] if values else None

    protected = None
    if (named := only("cms_algorithm_protection", needed=False)) is not None:
        digest, signature = named["digest_algorithm"], named["signature_algorithm"]
        protected = digest["algorithm"].dotted, signature["algorithm"].dotted
    return Attributes(der, only("content_type").dotted, only("message_digest").native, protected)
