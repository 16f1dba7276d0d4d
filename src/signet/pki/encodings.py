"""Bytes that were saved as text: hex, base64 or base64url."""

import base64
import json
import re

_HEX_SEPARATOR = re.compile(r"0[xX]|[:,]")
_HEX_BYTES = re.compile(r"(?:[0-9a-fA-F]{2})*+")
_URL_ALPHABET = str.maketrans("-_", "+/")


def as_text(data: bytes) -> str | None:
    """Return the text of a file in UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError:
        return None


def from_text(data: bytes) -> bytes | None:
    """Return the bytes that a file spells in hex or base64, or None if it is no such text.

    White space does not count. A few plain words can be base64 too, so check the result's length.
    """
    text = "".join((as_text(data) or "").split())
    # Each group must be whole bytes, or "0x1, 0x2" would be read as 0x12.
    groups = _HEX_SEPARATOR.split(text)
    if all(map(_HEX_BYTES.fullmatch, groups)):
        return bytes.fromhex("".join(groups)) or None
    return from_base64(text) or None


def from_base64(text: str) -> bytes | None:
    """Either alphabet will do, and the padding may be left out."""
    digits = text.rstrip("=").translate(_URL_ALPHABET)
    padding = -len(digits) % 4
    if text.endswith("=") and len(text) != len(digits) + padding:
        return None
    try:
        return base64.b64decode(digits + "=" * padding, validate=True)
    except ValueError:
        return None
