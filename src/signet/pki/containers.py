"""The ASN.1 objects in a PEM or DER file, and what kind of thing each is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice

from asn1crypto import core, parser, pem

from signet.pki import armor, encodings, foreign
from signet.spec.errors import InputError

# Kinds are named by their PEM labels (RFC 7468), in DER files too.
PRIVATE_KEY = "PRIVATE KEY"
PUBLIC_KEY = "PUBLIC KEY"
ENCRYPTED_KEY = "ENCRYPTED PRIVATE KEY"
CERTIFICATE = "CERTIFICATE"
REVOCATION_LIST = "X509 CRL"
REQUEST = "CERTIFICATE REQUEST"
CMS = "PKCS7"

MAX_ITEMS = 1000

_BOOLEAN, _INTEGER, _BITS, _OCTETS, _OID, _SEQUENCE, _SET = 0x01, 0x02, 0x03, 0x04, 0x06, 0x30, 0x31
_TIMES = (0x17, 0x18)

# DER has no label, but the types of the first fields tell the usual objects apart.
_KINDS_BY_FIELDS: dict[tuple[int, ...], str] = {
    (_INTEGER, _SEQUENCE, _OCTETS): PRIVATE_KEY,
    (_SEQUENCE, _BITS): PUBLIC_KEY,
    (_SEQUENCE, _OCTETS): ENCRYPTED_KEY,
    (_SEQUENCE, _SEQUENCE, _BITS): CERTIFICATE,
    (_INTEGER, _INTEGER, _INTEGER): "RSA PRIVATE KEY",
    (_INTEGER, _INTEGER): "RSA PUBLIC KEY",
    (_INTEGER, _OCTETS): "EC PRIVATE KEY",
    (_INTEGER, _SEQUENCE): "PKCS12",
}

# Signed objects differ in the first fields of what is signed.
_KINDS_BY_SIGNED_FIELDS: dict[tuple[int, ...], str] = {
    (_INTEGER, _SEQUENCE, _SEQUENCE, 0xA0): REQUEST,
    **{(_INTEGER, _SEQUENCE, _SEQUENCE, time): REVOCATION_LIST for time in _TIMES},
    **{(_SEQUENCE, _SEQUENCE, time): REVOCATION_LIST for time in _TIMES},
}

# OpenSSL puts its trust settings after the certificate in such a block.
_TRUSTED = "TRUSTED CERTIFICATE"
_OTHER_LABELS = {
    _TRUSTED: CERTIFICATE,
    "X509 CERTIFICATE": CERTIFICATE,
    "X.509 CERTIFICATE": CERTIFICATE,
    "NEW CERTIFICATE REQUEST": REQUEST,
    "CRL": REVOCATION_LIST,
    "CMS": CMS,
}

_DESCRIPTIONS = {
    PRIVATE_KEY: "a private key",
    PUBLIC_KEY: "a public key",
    ENCRYPTED_KEY: "an encrypted private key",
    CERTIFICATE: "a certificate",
    "RSA PRIVATE KEY": "an RSA private key",
    "RSA PUBLIC KEY": "an RSA public key",
    "EC PRIVATE KEY": "an EC private key",
    "OPENSSH PRIVATE KEY": "an OpenSSH private key",
    REQUEST: "a certificate request",
    REVOCATION_LIST: "a revocation list",
    CMS: "a CMS message or PKCS #7 bundle",
    "PKCS12": "a PKCS #12 bundle",
}

BARE_KEY_REMEDY = "a bare key has no place in a chain, but 'signet verify --pub' takes one"

# (wanted, found): how to get from the one to the other.
_REMEDIES = {
    (PRIVATE_KEY, ENCRYPTED_KEY): "'openssl pkey' decrypts it",
    (PUBLIC_KEY, PRIVATE_KEY): "'signet pubkey' gives its public key",
    (PUBLIC_KEY, CMS): "'openssl pkcs7 -print_certs' unpacks it",
    (CERTIFICATE, CMS): "'openssl pkcs7 -print_certs' unpacks it",
    (CERTIFICATE, "PKCS12"): "'openssl pkcs12 -nokeys' unpacks it",
    (CERTIFICATE, PUBLIC_KEY): BARE_KEY_REMEDY,
    (CERTIFICATE, REVOCATION_LIST): "give it with --crl",
    (CERTIFICATE, REQUEST): "without --ca, 'signet verify-cert' checks a request's own signature",
}

# A SEQUENCE with a long length, or one that opens with a version or another SEQUENCE.
_DER_START = re.compile(rb"\x30(?:[\x81-\x83]|.[\x02\x30])", re.DOTALL)
_LONG_DER_START = re.compile(rb"\x30[\x81-\x83]")
# Known by its content type alone, as it is often in BER.
_CMS_START = re.compile(
    rb"\x30.{1,4}\x06[\x09\x0b]\x2a\x86\x48\x86\xf7\x0d\x01[\x07\x09]", re.DOTALL
)
_SPACE = re.compile(rb"\s*")
_NOT_DER = "the file is damaged, or in BER: its ASN.1 is not DER"


@dataclass(frozen=True)
class Item:
    kind: str
    der: bytes = field(repr=False)
    trust_settings: bytes = field(default=b"", repr=False)  # OpenSSL's, for a certificate


def is_pem(data: bytes) -> bool:
    # DER may carry PEM in one of its strings, and no text starts as it does.
    return not _LONG_DER_START.match(data) and armor.has_block(data)


def is_der(data: bytes) -> bool:
    return bool(_DER_START.match(data) or _CMS_START.match(data))


def unpack(data: bytes) -> list[Item]:
    """Return every object in a file: PEM blocks, or DER, which may be spelled in hex or base64."""
    if is_pem(data):
        return _limited(_pem_item(*block) for block in armor.blocks(data))
    if is_der(der := encodings.from_text(data) or data):
        with parsing():
            return _limited(_der_items(der))
    if not data or armor.text_of(data).isspace():
        raise InputError("the file is empty")
    if found := foreign.describe(data):
        raise InputError(f"the file is {found}, which is not read")
    raise InputError("the file is neither PEM (it has no -----BEGIN line) nor DER")


def describe(data: bytes) -> str | None:
    """Say what a file plainly is, such as "a certificate". Random bytes are nothing: None."""
    if is_pem(data):
        label = armor.first_label(data)
        return label and describe_kind(_OTHER_LABELS.get(label, label))
    with suppress(InputError):
        return describe_kind(unpack(data)[0].kind)
    return foreign.describe(data)


def describe_kind(kind: str) -> str:
    return _DESCRIPTIONS.get(kind, f"a block labelled {kind}")


def select(items: list[Item], wanted: str) -> list[bytes]:
    """Return the different objects of one kind, or say what the file holds instead."""
    if matches := dict.fromkeys(item.der for item in items if item.kind == wanted):
        return list(matches)
    kinds = list(dict.fromkeys(item.kind for item in items))
    found = " and ".join(map(describe_kind, kinds[:4]))
    remedies = [_REMEDIES[wanted, kind] for kind in kinds if (wanted, kind) in _REMEDIES]
    cause = f"the file holds {found}, not {_DESCRIPTIONS[wanted]}"
    raise InputError(": ".join([cause, *remedies[:1]]))


def notes_on_rest(items: list[Item], used: set[str], source: str) -> tuple[str, ...]:
    """Say what a verdict leaves out of a file, and refuse what may hide a key or a certificate."""
    notes = []
    for kind in dict.fromkeys(item.kind for item in items):
        if kind in used or kind.endswith((PRIVATE_KEY, " PARAMETERS")):
            continue
        if kind not in (REVOCATION_LIST, REQUEST, PUBLIC_KEY):
            remedy = _REMEDIES.get((CERTIFICATE, kind), "remove it")
            raise InputError(
                f"the file also holds {describe_kind(kind)}, which is not read: {remedy}"
            )
        reason = ": only those of --crl are" * (kind == REVOCATION_LIST)
        notes.append(f"{describe_kind(kind)} in {source} was not used{reason}")
    return tuple(notes)


def split(der: bytes) -> Iterator[bytes]:
    """Yield the objects that follow each other, each with its header."""
    start = 0
    while start < len(der):
        end = _end(der, start)
        yield der[start:end]
        start = end


def require_der(der: bytes) -> None:
    """Refuse BER's other lengths, other truth values and strings in pieces."""
    class_, constructed, tag, _, contents, _ = parser.parse(der, strict=True)
    in_pieces = constructed and class_ == 0 and der[0] not in (_SEQUENCE, _SET)
    odd_truth = der[0] == _BOOLEAN and contents not in (b"\x00", b"\xff")
    if in_pieces or odd_truth or parser.emit(class_, constructed, tag, contents) != der:
        raise InputError(_NOT_DER)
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


def sequence(*fields: bytes) -> bytes:
    return bytes(parser.emit(0, 1, 16, b"".join(fields)))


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


def _end(der: bytes, start: int) -> int:
    """The library finds only the end of a string's first object, which makes a walk quadratic."""
    tag, length = der[start : start + 2]
    if tag & 0x1F == 0x1F or length == 0x80:  # A long tag, or an indefinite length.
        raise InputError(_NOT_DER)
    start += 2
    if length > 0x80:
        digits = length - 0x80
        length = digits + int.from_bytes(der[start : start + digits])
    if start + length > len(der):
        raise ValueError("cut off")
    return start + length


def _pem_item(label: str, der: bytes) -> Item:
    kind = _OTHER_LABELS.get(label, label)
    if label == _TRUSTED:
        with parsing():
            end = _end(der, 0)
        return Item(kind, der[:end], der[end:])
    # A wrong label, or two lost lines between blocks, must not hide what a verdict rests on.
    hidden: set[str] = set()
    with suppress(ValueError):
        for each in islice(split(der), 4):
            hidden |= {CERTIFICATE, PUBLIC_KEY, REVOCATION_LIST} & {_der_kind(each) or kind} - {
                kind
            }
    if hidden:
        raise InputError(
            f"the file is damaged: a block labelled {label} holds {describe_kind(min(hidden))}"
        )
    return Item(kind, der)


def _der_items(data: bytes) -> Iterator[Item]:
    start = 0
    while start < len(data):
        if _CMS_START.match(data, start):
            yield Item(CMS, data[start:])
            return
        if data[start] != _SEQUENCE:
            raise InputError("the file is damaged, or mixes formats: other data follows its DER")
        der = data[start : _end(data, start)]
        kind = _der_kind(der)
        if kind is None:
            raise InputError("the file has DER that is no key or certificate")
        yield Item(kind, der)
        space = _SPACE.match(data, start + len(der))
        assert space is not None
        start = space.end()


def _der_kind(der: bytes) -> str | None:
    kind = _by_fields(der, _KINDS_BY_FIELDS) if der[0] == _SEQUENCE else None
    if kind == CERTIFICATE:
        return _by_fields(next(split(parser.parse(der)[4])), _KINDS_BY_SIGNED_FIELDS) or kind
    return kind


def _by_fields(der: bytes, kinds: dict[tuple[int, ...], str]) -> str | None:
    tags = tuple(each[0] for each in islice(split(parser.parse(der)[4]), 4))
    return next((kind for start, kind in kinds.items() if tags[: len(start)] == start), None)
