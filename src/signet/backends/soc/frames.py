"""Frames on the serial line: a payload and its CRC-32, between SLIP's delimiters (RFC 1055)."""

import zlib

END = b"\xc0"

_ESCAPE = b"\xdb"
_ESCAPED_END, _ESCAPED_ESCAPE = b"\xdb\xdc", b"\xdb\xdd"
_CRC_BYTES = 4


def encode(payload: bytes) -> bytes:
    body = payload + zlib.crc32(payload).to_bytes(_CRC_BYTES, "little")
    return END + body.replace(_ESCAPE, _ESCAPED_ESCAPE).replace(END, _ESCAPED_END) + END


def decode(between_delimiters: bytes) -> bytes | None:
    """Return the payload, or None if the frame is damaged or empty."""
    body = between_delimiters.replace(_ESCAPED_END, END).replace(_ESCAPED_ESCAPE, _ESCAPE)
    payload = body[:-_CRC_BYTES]
    return payload if payload and encode(payload)[1:-1] == between_delimiters else None
