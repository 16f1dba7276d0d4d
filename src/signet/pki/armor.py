"""Reads PEM's blocks, and refuses a file in which anything else looks like an object.

The usual readers pass over whatever they do not recognise. A certificate that is dropped in that
way is never checked, and the rest of its file may then be called valid.
"""

import base64
import json
import re
import string
from collections.abc import Iterator

from signet.pki import encodings
from signet.spec.errors import InputError

# PEM is ASCII, so dropping all else undoes byte-order marks, UTF-16 and no-break spaces alike.
_NOT_ASCII_TEXT = bytes(set(range(256)) - set(string.printable.encode()))
_BOUNDARY = re.compile(r"-----(BEGIN|END) ([A-Z0-9][A-Z0-9 #._/-]{0,63}?)-----", re.IGNORECASE)
_BEGIN = re.compile(r"-----BEGIN", re.IGNORECASE)
# OpenSSL's older encrypted keys have these.
_HEADER = re.compile(r"(?:Proc-Type|DEK-Info): *\S+")
# A mail program quotes with ">".
_LAYOUT = re.compile(r"[\s>]+")

_BROKEN_BOUNDARY = re.compile(
    r"--- ?(?:BEGIN|END)\b|(?:CERTIFICATE|KEY|CRL)---|(?i:-----BEGIN)|-----B[EGI]*\Z"
)
_CONTROL_BYTE = re.compile(rb"[\x01-\x08]")
# An object identifier from the arcs of the usual algorithms and names. Each object has one.
_IDENTIFIER = re.compile(
    rb"\x06[\x05-\x0b](?:\x2a\x86\x48|\x60\x86\x48|\x2b\xce\x0f)"
    rb"|\x30[\x05-\x7f]\x06\x03(?:\x55[\x04\x1d]|\x2b\x65)"
)
# How a certificate or a public key starts. A text dump shows their inner parts in hex.
_START_IN_HEX = re.compile(r"3082.{4}30(?:8[12].{2,4}(?:a003|02[01])|0.060)")
_ENCODED_LINE = re.compile(r"[A-Za-z0-9][A-Za-z0-9+/]{59}")
# A comment may give a fingerprint or two.
_MAX_ENCODED_LINES = 3


def text_of(data: bytes) -> str:
    return data.translate(None, _NOT_ASCII_TEXT).decode()


def has_block(data: bytes) -> bool:
    return _BEGIN.search(text_of(data)) is not None


def first_label(data: bytes) -> str | None:
    boundary = _BOUNDARY.search(text_of(data))
    return boundary[2].upper() if boundary else None


def blocks(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield each block's label, in upper case, and its contents."""
    # In UTF-16, letters of many alphabets have a control byte as one of their halves.
    wide = not json.detect_encoding(data).startswith("utf-8")
    if (_IDENTIFIER if wide else _CONTROL_BYTE).search(data):
        raise InputError("the file mixes PEM with DER or other binary data: keep to one format")
    text, position = text_of(data), 0
    boundaries = _BOUNDARY.finditer(text)
    for begin in boundaries:
        label = begin[2].upper()
        if begin[1].upper() != "BEGIN":
            raise InputError(f"the file is damaged: a PEM block, {label}, has no -----BEGIN line")
        _require_comment(text[position : begin.start()])
        end = next(boundaries, None)
        if end is None or end[0].upper() != f"-----END {label}-----":
            raise InputError(
                f"the file is cut off or damaged: a PEM block, {label}, has no -----END line"
            )
        body = _LAYOUT.sub("", _HEADER.sub("", text[begin.end() : end.start()]))
        contents = None if len(body) % 4 else encodings.from_base64(body)
        if contents is None:
            raise InputError(f"the file is cut off or damaged: a PEM block, {label}, is not base64")
        yield label, contents
        position = end.end()
    _require_comment(text[position:])


def _require_comment(text: str) -> None:
    """Refuse text between blocks that is more than a remark or a dump of their fields."""
    if _BROKEN_BOUNDARY.search(text.rstrip()):
        raise InputError("the file is cut off or damaged: a -----BEGIN or -----END line is broken")
    digits = re.sub(r"[^A-Za-z0-9+/]+", "", text)
    # A block's first digit may be anywhere in a group of four.
    decoded = (base64.b64decode(digits[shift:][: (len(digits) - shift) & ~3]) for shift in range(4))
    if (
        any(map(_IDENTIFIER.search, decoded))
        or _START_IN_HEX.search(digits.lower().replace("0x", ""))
        or len(_ENCODED_LINE.findall(text)) > _MAX_ENCODED_LINES
    ):
        raise InputError(
            "the file has base64 or hex outside its PEM blocks: "
            "put it between -----BEGIN and -----END lines, or remove it"
        )
