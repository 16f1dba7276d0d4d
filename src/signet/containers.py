"""The ASN.1 objects in a PEM or DER file, and what kind of thing each is."""

import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from asn1crypto import core, parser, pem

from signet.errors import InputError

# Kinds are named by their PEM labels (RFC 7468), in DER files too.
PRIVATE_KEY = "PRIVATE KEY"
PUBLIC_KEY = "PUBLIC KEY"
ENCRYPTED_KEY = "ENCRYPTED PRIVATE KEY"
CERTIFICATE = "CERTIFICATE"

MAX_ITEMS = 1000

_BOOLEAN, _INTEGER, _BITS, _OCTETS, _OID, _SEQUENCE, _SET = 0x01, 0x02, 0x03, 0x04, 0x06, 0x30, 0x31

# DER has no label, but the types of the first fields tell the usual objects apart.
_KINDS_BY_FIELDS = {
    (_INTEGER, _SEQUENCE, _OCTETS): PRIVATE_KEY,
    (_SEQUENCE, _BITS): PUBLIC_KEY,
    (_SEQUENCE, _OCTETS): ENCRYPTED_KEY,
    (_SEQUENCE, _SEQUENCE, _BITS): CERTIFICATE,
    (_INTEGER, _INTEGER, _INTEGER): "RSA PRIVATE KEY",
    (_INTEGER, _INTEGER): "RSA PUBLIC KEY",
    (_INTEGER, _OCTETS): "EC PRIVATE KEY",
    (_INTEGER, _SEQUENCE): "PKCS12",
    (_OID,): "PKCS7",
}

# Signed objects differ in the fourth field of what is signed.
_KINDS_BY_FOURTH_FIELD = {0xA0: "CERTIFICATE REQUEST", 0x17: "X509 CRL", 0x18: "X509 CRL"}

_DESCRIPTIONS = {
    PRIVATE_KEY: "a private key",
    PUBLIC_KEY: "a public key",
    ENCRYPTED_KEY: "an encrypted private key",
    CERTIFICATE: "a certificate",
    "RSA PRIVATE KEY": "an RSA private key",
    "RSA PUBLIC KEY": "an RSA public key",
    "EC PRIVATE KEY": "an EC private key",
    "OPENSSH PRIVATE KEY": "an OpenSSH private key",
    "CERTIFICATE REQUEST": "a certificate request",
    "X509 CRL": "a revocation list",
    "PKCS7": "a PKCS #7 bundle",
    "PKCS12": "a PKCS #12 bundle",
}

# (wanted, found): how to get from the one to the other.
_REMEDIES = {
    (PRIVATE_KEY, ENCRYPTED_KEY): "'openssl pkey' decrypts it",
    (PUBLIC_KEY, PRIVATE_KEY): "'signet pubkey' gives its public key",
    (PUBLIC_KEY, "PKCS7"): "'openssl pkcs7 -print_certs' unpacks it",
    (CERTIFICATE, "PKCS7"): "'openssl pkcs7 -print_certs' unpacks it",
    (CERTIFICATE, "PKCS12"): "'openssl pkcs12 -nokeys' unpacks it",
}

# PEM is ASCII, so dropping all else undoes byte-order marks, UTF-16 and no-break spaces alike.
_NOT_ASCII_TEXT = bytes(set(range(256)) - set(string.printable.encode()))
_BOUNDARY = re.compile(rb"-----(?:BEGIN|END) [A-Z0-9 ]+-----")
# A SEQUENCE with a long length, or one that opens with a version or another SEQUENCE.
_DER_START = re.compile(rb"\x30(?:[\x81-\x83]|.[\x02\x30])", re.DOTALL)
_LONG_DER_START = re.compile(rb"\x30[\x81-\x83]")


@dataclass(frozen=True)
class Item:
    kind: str
    der: bytes = field(repr=False)


def is_pem(data: bytes) -> bool:
    # DER may carry PEM in one of its strings, and no text starts as it does.
    if _LONG_DER_START.match(data):
        return False
    return bool(pem.detect(data.translate(None, _NOT_ASCII_TEXT)))


def is_der(data: bytes) -> bool:
    return _DER_START.match(data) is not None


def unpack(data: bytes) -> list[Item]:
    """Return the blocks of a PEM file, whatever text surrounds them, or a DER file's objects."""
    text = data.translate(None, _NOT_ASCII_TEXT)
    if is_pem(data):
        return _pem_items(text)
    if is_der(data):
        with parsing():
            return _limited(Item(_der_kind(der), der) for der in split(data))
    if not data or text.isspace():
        raise InputError("the file is empty")
    raise InputError("the file is neither PEM (it has no -----BEGIN line) nor DER")


def select(items: list[Item], wanted: str) -> list[bytes]:
    """Return the different objects of one kind, or say what the file holds instead."""
    if matches := dict.fromkeys(item.der for item in items if item.kind == wanted):
        return list(matches)
    kinds = dict.fromkeys(item.kind for item in items)
    found = " and ".join(_DESCRIPTIONS.get(kind, f"a block labelled {kind}") for kind in kinds)
    remedies = [_REMEDIES[wanted, kind] for kind in kinds if (wanted, kind) in _REMEDIES]
    cause = f"the file holds {found}, not {_DESCRIPTIONS[wanted]}"
    raise InputError(": ".join([cause, *remedies[:1]]))


def split(der: bytes) -> Iterator[bytes]:
    """Yield the objects that follow each other, each with its header."""
    while der:
        length = parser.peek(der)
        yield der[:length]
        der = der[length:]


def require_der(der: bytes) -> None:
    """Refuse BER's other lengths, other truth values and strings in pieces."""
    class_, constructed, tag, _, contents, _ = parser.parse(der, strict=True)
    in_pieces = constructed and class_ == 0 and der[0] not in (_SEQUENCE, _SET)
    odd_truth = der[0] == _BOOLEAN and contents not in (b"\x00", b"\xff")
    if in_pieces or odd_truth or parser.emit(class_, constructed, tag, contents) != der:
        raise InputError("the file is damaged, or in BER: its ASN.1 is not DER")
    for part in split(contents) if constructed else ():
        require_der(part)


def complete(value: core.Sequence) -> core.Sequence:
    """Refuse fields past those of a schema, which the library would pass over."""
    if len(value) > len(value._fields):
        raise ValueError("surplus fields")
    return value


def whole_bytes(bits: core.OctetBitString) -> bytes:
    """Refuse unused bits, which the library would clear."""
    if bits.contents[0] != 0:
        raise ValueError("unused bits")
    return bytes(bits.native)


def pack(item: Item, *, as_pem: bool) -> bytes:
    return bytes(pem.armor(item.kind, item.der)) if as_pem else item.der


@contextmanager
def parsing() -> Iterator[None]:
    """Give one message for the many ways in which the ASN.1 library fails on broken input."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError("the file is cut off or damaged: its ASN.1 does not parse") from error


def _limited(items: Iterator[Item]) -> list[Item]:
    taken = list(islice(items, MAX_ITEMS + 1))
    if len(taken) > MAX_ITEMS:
        raise InputError(f"the file holds over {MAX_ITEMS:,} keys or certificates, the limit")
    return taken


def _pem_items(text: bytes) -> list[Item]:
    # Indented, quoted and run-together boundaries get a line of their own.
    text = _BOUNDARY.sub(rb"\n\g<0>\n", text)
    if text.count(b"-----BEGIN") > text.count(b"-----END"):
        raise InputError("the file is cut off: a PEM block has no -----END line")
    try:
        return _limited(Item(label, der) for label, _, der in pem.unarmor(text, multiple=True))
    except InputError:
        raise
    except ValueError as error:
        raise InputError("the file is cut off or damaged: its PEM does not decode") from error


def _der_kind(der: bytes) -> str:
    fields = _first_fields(der, 3)
    tags = tuple(each[0] for each in fields)
    kind = next(
        (kind for start, kind in _KINDS_BY_FIELDS.items() if tags[: len(start)] == start), None
    )
    if kind is None:
        raise InputError("the file is DER, but holds no key or certificate")
    if kind == CERTIFICATE:
        return _KINDS_BY_FOURTH_FIELD.get(_first_fields(fields[0], 4)[-1][0], kind)
    return kind


def _first_fields(der: bytes, count: int) -> list[bytes]:
    *_, contents, _ = parser.parse(der)
    return list(islice(split(contents), count))
