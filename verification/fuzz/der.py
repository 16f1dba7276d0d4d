"""Changes to one object inside DER, with the lengths around it put right."""

from random import Random

from asn1crypto import parser

from verification.fuzz.mutation import damaged, resized

_CONSTRUCTED = 0x20
_TAGS = bytes.fromhex("01 02 03 04 05 06 0c 13 14 16 17 18 1e 1f 23 24 30 31 80 81 a0 a1 a3")


def changed(draw: Random, der: bytes) -> bytes:
    tag, contents = der[:1], parser.parse(der)[4]
    parts = _parts(contents) if tag[0] & _CONSTRUCTED or tag == b"\x04" else []
    if parts and draw.randrange(8):
        at = draw.randrange(len(parts))
        parts[at] = changed(draw, parts[at])
        return _wrapped(tag, b"".join(parts))
    nested = der
    for _ in range(draw.choice([1, 1, 1, 1500])):
        nested = _wrapped(bytes([tag[0] | _CONSTRUCTED]), nested)
    return draw.choice(
        [
            b"",
            der + der,
            der + b"\x05\x00",
            nested,
            _wrapped(tag, b""),
            _wrapped(tag, damaged(draw, contents)),
            _wrapped(tag, damaged(draw, contents[:1]) + contents[1:]),
            _wrapped(tag, resized(draw, contents)),
            _wrapped(tag, contents + draw.choice([b"\xff", b"9"]) * 3000 + b"\x01"),
            _wrapped(tag, b"".join(draw.sample(parts, len(parts))) or contents[::-1]),
            _wrapped(bytes([draw.choice(_TAGS)]), contents),
            tag + b"\x83" + len(contents).to_bytes(3) + contents,
            bytes([tag[0] | _CONSTRUCTED, 0x80]) + (contents if parts else der) + bytes(2),
            tag + b"\x84\xff\xff\xff\xff" + contents,
        ]
    )


def _wrapped(tag: bytes, contents: bytes) -> bytes:
    return tag + bytes(parser.emit(0, 0, 0, contents))[1:]


def _parts(contents: bytes) -> list[bytes]:
    parts = []
    try:
        while contents:
            length = parser.peek(contents)
            parts.append(contents[:length])
            contents = contents[length:]
    except ValueError:
        return []
    return parts
