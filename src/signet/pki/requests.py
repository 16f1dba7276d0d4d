"""Certificate requests (PKCS #10), with which a key's holder asks a CA for a certificate."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from asn1crypto import core, csr, parser, x509
from cryptography import x509 as x509_text

from signet.device import Device
from signet.pki import certificates, containers, identifiers
from signet.pki.chain import Link, Report, signatures
from signet.pki.keys import PublicKey
from signet.pki.names import MAX_BYTES, Name
from signet.spec.algorithms import Algorithm
from signet.spec.errors import InputError, UnsupportedAlgorithmError

_OIDS = x509_text.NameOID
_MORE_ATTRIBUTES = {
    "EMAILADDRESS": _OIDS.EMAIL_ADDRESS,
    "SERIALNUMBER": _OIDS.SERIAL_NUMBER,
    "TITLE": _OIDS.TITLE,
}
_NO_ATTRIBUTES = parser.emit(2, 1, 0, b"")
_KEY = re.compile(r"(^|(?<!\\)[,+/]) *([A-Za-z]+|[\d.]+) *= *")


def subject(text: str) -> bytes:
    """Encode a name as RFC 4514 writes it, "CN=Sensor,O=Example", or as OpenSSL does, "/O=/CN="."""
    if len(text) > MAX_BYTES // 2:
        raise InputError(f"the subject is over {MAX_BYTES // 2:,} characters, the limit")
    if (written := text.strip()).startswith("/"):
        parts = re.split(r"(?<!\\)/", written.strip("/"))
        written = ",".join(part.replace("\\/", "/").replace(",", "\\,") for part in parts[::-1])
    written = _KEY.sub(
        lambda key: key[0] if key[1] == "/" else f"{key[1]}{key[2].upper()}=", written
    )
    try:
        name = x509_text.Name.from_rfc4514_string(
            re.sub(r"(?<!\\) +,", ",", written), _MORE_ATTRIBUTES
        )
        if not name.rdns:
            raise ValueError("it is empty")
        return name.public_bytes()
    except ValueError as error:
        cause = f" ({error})" * bool(str(error))
        raise InputError(f'the subject must be like "CN=Sensor 7,O=Example"{cause}') from None


def make(name: bytes, key: PublicKey, sign: Callable[[bytes], bytes]) -> bytes:
    """Return the request in DER. `sign` uses the private half of `key`."""
    info = containers.sequence(core.Integer(0).dump(), name, key.encode("der"), _NO_ATTRIBUTES)
    signature = core.OctetBitString(sign(info)).dump()
    return containers.sequence(info, identifiers.encode(key.scheme), signature)


@dataclass(frozen=True)
class Request:
    source: str
    subject: Name
    key_info: bytes = field(repr=False)
    signed_bytes: bytes = field(repr=False)
    algorithm: bytes = field(repr=False)
    signature: bytes = field(repr=False)

    @classmethod
    def from_der(cls, der: bytes, source: str = "") -> Self:
        if len(der) > certificates.MAX_BYTES:
            raise InputError(f"a request is over {certificates.MAX_BYTES // 1024} KiB, the limit")
        with containers.parsing():
            containers.require_der(der)
            containers.complete(csr.CertificationRequest.load(der))
            signed, algorithm, signature = containers.split(parser.parse(der)[4])
            version, name, key_info, _ = containers.split(parser.parse(signed)[4])
            if core.Integer.load(version).native != 0:
                raise InputError("a certificate request has an unknown version")
            bits = containers.whole_bytes(core.OctetBitString.load(signature))
            return cls(source, Name.of(x509.Name.load(name)), key_info, signed, algorithm, bits)

    @property
    def needs(self) -> Algorithm:
        return signatures.scheme_in(self.algorithm).algorithm

    def verify(self, device: Device, *, twice: bool = False) -> Report:
        """Valid means that its sender holds its key. Nobody vouches for its subject."""
        parts = self.signed_bytes, self.signature, self.algorithm, self.key_info
        outcome = signatures.verify(device, *parts, twice=twice)
        if outcome.unsupported:
            raise UnsupportedAlgorithmError(f"{self}: {outcome.fault}")
        faults = [outcome.fault] if outcome.fault else []
        link = Link(None, None, faults, outcome.scheme, outcome.cycles, other=self)
        note = "a request proves only that its sender holds its key"
        return Report(device.preset.name, [link], [], [note])

    def __str__(self) -> str:
        return f"the request of {self.subject}" + f" ({self.source})" * bool(self.source)
