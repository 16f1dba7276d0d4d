"""Falcon's headers, lengths, keys and codes, against PQClean.

PQClean has no constant-time format and no very long signatures, so a model of the specification
judges every case, and PQClean checks the model wherever it has a say. Keys are made to fit the
signature, so that a code that breaks a rule would be valid but for that rule.
"""

import math
import re
from random import Random
from typing import Any

import numpy as np

from signet import Device
from signet.backends.sim.simulator import Simulator
from signet.spec.algorithms import FALCON, NONCE_BYTES, Falcon
from signet.spec.presets import Preset
from verification.fuzz.campaign import expect
from verification.fuzz.mutation import damaged, place, resized
from verification.support.falcon_reference import (
    FORMATS,
    Q,
    hash_to_point,
    made_of,
    pack,
    pqclean_verdict,
)

_BOUNDS = {512: 34_034_726, 1024: 70_265_242}
_BODY = 1 + NONCE_BYTES
_COEFFICIENT = re.compile("([01])([01]{7})(0{0,15})1")


def case(engine: Simulator, build: Preset, draw: Random) -> str:
    device = Device(engine, build)
    alg = draw.choice(FALCON)
    made, format = _near_the_limits(alg, draw), draw.choice(FORMATS)
    pk, sig = made.pk, made.signature(format)
    match draw.randrange(10):
        case 0:
            pk = draw.choice([damaged, _with_q_added])(draw, pk)
        case 1:
            sig = damaged(draw, sig)
        case 2:
            sig = resized(draw, sig)
        case 3:
            sig = bytes([sig[0] ^ draw.choice([3, 0x60, 1 << draw.randrange(8)])]) + sig[1:]
        case 4:
            tail = draw.choice([1, 2, 30])
            sig = sig[:-tail] + damaged(draw, sig[-tail:])
        case 5 if format != "ct":
            sig = _with_minus_zero(draw, made).ljust(len(sig), b"\0")

    formats = _valid_formats(alg, pk, made.msg, sig)
    theirs = pqclean_verdict(alg, pk, made.msg, sig)
    if theirs is not None:
        expect(bool(formats - {"ct"}), theirs, "the model's verdict, beside PQClean's")
    named = draw.choice([None, format, draw.choice(FORMATS)])
    valid = named in formats if named else bool(formats)
    expect(device.verify(alg, pk, made.msg, sig, format=named), valid, f"{alg}'s verdict")
    return "valid" if valid else "invalid"


def _near_the_limits(alg: Falcon, draw: Random) -> Any:
    while True:
        s1, s2 = (
            [round(draw.gauss(0, deviation)) for _ in range(alg.degree)]
            for deviation in (draw.choice([1, 100]), draw.choice([2, 100, 165, 200]))
        )
        for _ in range(draw.randrange(4)):
            size = draw.choice([0, 0, 127, 128, 1920, 2047, 2047, 2048, draw.randrange(2300)])
            s2[place(draw, alg.degree)] = draw.choice([size, -size])
        match draw.randrange(12):
            case 0 | 1 | 2:
                _fill_to(_BOUNDS[alg.degree] + draw.choice([-1, 0, 1]), s1, s2, draw)
            case 3:  # A sum of 32 bits would wrap to a small norm.
                _fill_to(2**32 + draw.randrange(_BOUNDS[alg.degree]), s1, s2, draw)
        msg, nonce = draw.randbytes(draw.randrange(120)), draw.randbytes(NONCE_BYTES)
        if made := made_of(alg, msg, nonce, s1, s2):
            return made


def _fill_to(norm: int, s1: list[int], s2: list[int], draw: Random) -> None:
    missing = norm - sum(value * value for value in s1 + s2)
    for index in draw.sample(range(len(s1)), len(s1)):
        if missing <= 0:
            return
        missing += s1[index] ** 2
        s1[index] = draw.choice([-1, 1]) * min(math.isqrt(missing), Q // 2)
        missing -= s1[index] ** 2


def _with_q_added(draw: Random, pk: bytes) -> bytes:
    """The same key modulo q."""
    h = _fields(pk[1:], 14)
    small = [index for index, value in enumerate(h) if value + Q < 2**14]
    h[small[place(draw, len(small))]] += Q
    return pk[:1] + bytes(pack(f"{value:014b}" for value in h))


def _with_minus_zero(draw: Random, made: Any) -> bytes:
    sig = bytearray(made.signature())
    if zeros := [index for index, value in enumerate(made.s2) if value == 0]:
        sign_bit = 8 * _BODY + sum(9 + abs(value) // 128 for value in made.s2[: draw.choice(zeros)])
        sig[sign_bit // 8] |= 0x80 >> sign_bit % 8
    return bytes(sig)


def _bits(data: bytes) -> str:
    return "".join(f"{byte:08b}" for byte in data)


def _fields(data: bytes, width: int) -> list[int]:
    bits = _bits(data)
    return [int(bits[start : start + width], 2) for start in range(0, len(bits), width)]


def _decoded(alg: Falcon, sig: bytes) -> tuple[list[int], set[str]]:
    """Return s2, and the formats of which these bytes are the right encoding."""
    log_n = alg.degree.bit_length() - 1
    if sig[:1] == bytes([0x50 + log_n]) and len(sig) == _BODY + alg.degree * 12 // 8:
        s2 = [value - 4096 * (value >= 2048) for value in _fields(sig[_BODY:], 12)]
        return s2, set() if -2048 in s2 else {"ct"}
    bits, end, s2 = _bits(sig[_BODY:]), 0, []
    while len(s2) < alg.degree:
        code = _COEFFICIENT.match(bits, end)
        if code is None or code[0] == "100000001":
            return s2, set()
        s2.append((1 - 2 * int(code[1])) * (int(code[2], 2) + 128 * len(code[3])))
        end = code.end()
    if sig[0] != 0x30 + log_n or "1" in bits[end:]:
        return s2, set()
    fits = {"compressed": len(bits) - end < 8, "padded": len(sig) == alg.padded_signature_bytes}
    return s2, {format for format, right in fits.items() if right}


def _valid_formats(alg: Falcon, pk: bytes, msg: bytes, sig: bytes) -> set[str]:
    h, (s2, formats) = _fields(pk[1:], 14), _decoded(alg, sig)
    if not formats or 2 ** pk[0] != alg.degree or max(h) >= Q:
        return set()
    low, high = np.append(np.convolve(s2, h), 0).reshape(2, -1)
    point = np.array(hash_to_point(alg.degree, sig[1:_BODY] + msg))
    s1 = (point - low + high + Q // 2) % Q - Q // 2
    return formats if s1 @ s1 + np.dot(s2, s2) <= _BOUNDS[alg.degree] else set()
