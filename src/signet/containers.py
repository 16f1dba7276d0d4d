"""The ASN.1 objects in a PEM or DER file, and what kind of thing each is."""

import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from asn1crypto import parser, pem

from signet.errors import InputError

# Kinds are named by their PEM labels (RFC 7468), in DER files too.
PRIVATE_KEY = "PRIVATE KEY"
PUBLIC_KEY = "PUBLIC KEY"
ENCRYPTED_KEY = "ENCRYPTED PRIVATE KEY"
CERTIFICATE = "CERTIFICATE"

_INTEGER, _BITS, _OCTETS, _SEQUENCE = 0x02, 0x03, 0x04, 0x30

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
}

# PEM is ASCII, so dropping all else undoes byte-order marks, UTF-16 and no-break spaces alike.
_NOT_ASCII_TEXT = bytes(set(range(256)) - set(string.printable.encode()))
_BOUNDARY = re.compile(rb"-----(?:BEGIN|END) [A-Z0-9 ]+-----")
# A SEQUENCE with a long length, or one that opens with a version or another SEQUENCE.
_DER_START = re.compile(rb"\x30(?:[\x81-\x83]|.[\x02\x30])", re.DOTALL)


@dataclass(frozen=True)
class Item:
    kind: str
    der: bytes = field(repr=False)


def is_pem(data: bytes) -> bool:
    return bool(pem.detect(data.translate(None, _NOT_ASCII_TEXT)))


def is_der(data: bytes) -> bool:
    return _DER_START.match(data) is not None


def unpack(data: bytes) -> list[Item]:
    """Return the blocks of a PEM file, whatever text surrounds them, or a DER file's object."""
    text = data.translate(None, _NOT_ASCII_TEXT)
    if is_pem(data):
        return _pem_items(text)
    if is_der(data):
        return [Item(_der_kind(data), data)]
    if not data or text.isspace():
        raise InputError("the file is empty")
    raise InputError("the file is neither PEM (it has no -----BEGIN line) nor DER")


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


def _pem_items(text: bytes) -> list[Item]:
    # Indented, quoted and run-together boundaries get a line of their own.
    text = _BOUNDARY.sub(rb"\n\g<0>\n", text)
    if text.count(b"-----BEGIN") > text.count(b"-----END"):
        raise InputError("the file is cut off: a PEM block has no -----END line")
    try:
        return [Item(label, der) for label, _, der in pem.unarmor(text, multiple=True)]
    except ValueError as error:
        raise InputError("the file is cut off or damaged: its PEM does not decode") from error


def _der_kind(der: bytes) -> str:
    tags: tuple[int, ...] = ()
    with parsing():
        *_, fields, _ = parser.parse(der)
        while fields and len(tags) < 3:
            tags += (fields[0],)
            fields = fields[parser.peek(fields) :]
    for start, kind in _KINDS_BY_FIELDS.items():
        if tags[: len(start)] == start:
            return kind
    raise InputError("the file is DER, but holds no key")
