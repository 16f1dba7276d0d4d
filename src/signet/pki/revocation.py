"""Reads lists of revoked certificates. Whether one counts is for signet.chain to say."""

from dataclasses import dataclass, field
from typing import Self

from asn1crypto import crl

from signet.pki import containers
from signet.pki.names import Name
from signet.spec.arguments import as_bytes
from signet.spec.errors import InputError

MAX_FILE_BYTES = 4 << 20
MAX_LISTS = 256


@dataclass(frozen=True)
class RevocationList:
    der: bytes = field(repr=False)
    source: str = field(compare=False)  # where it came from, for messages
    issuer: Name = field(compare=False)
    signed_bytes: bytes = field(repr=False, compare=False)
    algorithm: bytes = field(repr=False, compare=False)  # an AlgorithmIdentifier

    @classmethod
    def from_der(cls, der: bytes, source: str = "") -> Self:
        with containers.parsing():
            containers.require_der(der)
            parsed = containers.complete(crl.CertificateList.load(der))
            containers.whole_bytes(parsed["signature"])
            signed = containers.complete(parsed["tbs_cert_list"])
            # Reissued lists name their old algorithm inside. The signer's key allows only one.
            algorithm = parsed["signature_algorithm"].dump()
            return cls(der, source, Name.of(signed["issuer"]), signed.dump(), algorithm)

    def __str__(self) -> str:
        return f"the revocation list of {self.issuer}" + f" ({self.source})" * bool(self.source)


def decode(data: bytes, source: str = "") -> list[RevocationList]:
    """Read every list in a PEM or DER file's contents. Certificates beside them are passed over."""
    if len(data := as_bytes("data", data)) > MAX_FILE_BYTES:
        raise InputError(f"the file is over {MAX_FILE_BYTES >> 20} MiB, the limit for lists")
    items = containers.unpack(data)
    found = containers.select(items, containers.REVOCATION_LIST)
    containers.notes_on_rest(items, {containers.REVOCATION_LIST, containers.CERTIFICATE}, source)
    require_at_most(len(found))
    return [RevocationList.from_der(der, source) for der in found]


def require_at_most(count: int) -> None:
    if count > MAX_LISTS:
        raise InputError(f"there are {count:,} revocation lists; the limit is {MAX_LISTS}")
