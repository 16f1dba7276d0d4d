"""Falcon's verdicts from PQClean, and signatures of any shape that are the same in every run.

PQClean's signer cannot be seeded. So a case is made backwards: for short s1 and s2 of our choice,
the key h = (c - s1) / s2 makes s2 a valid signature. Tests have PQClean confirm that.
"""

import hashlib
import importlib
import random
from functools import cache
from typing import NamedTuple

from signet.device import protocol
from signet.spec.algorithms import FALCON, NONCE_BYTES
from signet.spec.ports import Status

FALCON_512, FALCON_1024 = FALCON
Q = 12289
FORMATS = ("compressed", "padded", "ct")

# Of an honest signature's coefficients.
_DEVIATION = 160


def pqclean(alg, padded=False):
    return importlib.import_module(f"pqcrypto.sign.falcon{'_padded' * padded}_{alg.degree}")


def pqclean_verdict(alg, pk, msg, sig):
    """None where it has no say: on the constant-time format, and past the longest it writes."""
    scheme = pqclean(alg)
    if len(sig) > scheme.SIGNATURE_SIZE:
        return None
    return len(pk) == scheme.PUBLIC_KEY_SIZE and scheme.verify(pk, msg, sig)


class Signed(NamedTuple):
    alg: object
    pk: bytes
    msg: bytes
    nonce: bytes
    s2: tuple[int, ...]

    def signature(self, format="compressed"):
        log_n = self.alg.degree.bit_length() - 1
        if format == "ct":
            return bytes([0x50 + log_n]) + self.nonce + pack(f"{s % 4096:012b}" for s in self.s2)
        code = pack(f"{s < 0:b}{abs(s) % 128:07b}{'0' * (abs(s) // 128)}1" for s in self.s2)
        sig = bytes([0x30 + log_n]) + self.nonce + code
        return sig.ljust(self.alg.padded_signature_bytes, b"\0") if format == "padded" else sig

    def request(self, sig=None, format=None):
        sig = self.signature() if sig is None else sig
        message = protocol.external_message(self.msg, b"", None)
        return protocol.verify(self.alg, self.pk, sig, message, format)

    def verdict(self, engine, sig=None, format=None):
        reply = engine.execute(*self.request(sig, format))
        assert reply.status in (Status.OK, Status.INVALID) and reply.output == b""
        return reply.status == Status.OK

    def run(self, engine, format="compressed"):
        reply = engine.execute(*self.request(self.signature(format)))
        assert (reply.status, reply.output) == (Status.OK, b""), (self.alg.name, format)
        return reply


@cache
def signed(alg, msg=b"a message", length=None):
    """Return a case like an honest signer's, or one whose compressed signature has `length`."""
    draw = random.Random(b"%d %r " % (alg.degree, length) + msg)
    nonce = draw.randbytes(NONCE_BYTES)
    places = range(alg.degree)
    while True:
        if length is None:
            s1, s2 = ([round(draw.gauss(0, _DEVIATION)) for _ in places] for _ in range(2))
        else:
            s1, s2 = [draw.randint(-9, 9) for _ in places], _of_length(alg, length, draw)
        if case := made_of(alg, msg, nonce, s1, s2):
            return case


def made_of(alg, msg, nonce, s1, s2):
    """Return the case with these two halves, or None if s2 has no inverse."""
    point, root = hash_to_point(alg.degree, nonce + msg), 49 if alg.degree == 512 else 7
    divisors = _evaluate(s2, root)
    if not all(divisors):
        return None
    dividends = _evaluate([c - s for c, s in zip(point, s1, strict=True)], root)
    quotients = [a * pow(b, -1, Q) for a, b in zip(dividends, divisors, strict=True)]
    header = bytes([alg.degree.bit_length() - 1])
    pk = header + pack(f"{h:014b}" for h in _interpolate(quotients, root))
    return Signed(alg, pk, msg, nonce, tuple(s2))


def shortest(alg):
    """No coefficient takes fewer than nine bits."""
    return 1 + NONCE_BYTES + alg.degree * 9 // 8


def _of_length(alg, length, draw):
    """Spread the extra bits evenly, which keeps the norm as low as it can be."""
    extra = max(8 * (length - shortest(alg)) - draw.randrange(8), 0)
    high, more = divmod(extra, alg.degree)
    s2 = [
        draw.choice((-1, 1)) * (128 * (high + (index < more)) + draw.randrange(4))
        for index in range(alg.degree)
    ]
    draw.shuffle(s2)
    return s2


def pack(fields):
    bits = "".join(fields)
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)


def hash_to_point(degree, data):
    stream = hashlib.shake_256(data).digest(4 * degree)
    samples = (int.from_bytes(stream[start : start + 2]) for start in range(0, len(stream), 2))
    return [sample % Q for sample in samples if sample < 5 * Q][:degree]


def _transform(values, root):
    if len(values) == 1:
        return values
    even, odd = (_transform(values[start::2], root * root % Q) for start in (0, 1))
    odd = [value * power for value, power in zip(odd, _powers(root), strict=False)]
    return [(a + sign * b) % Q for sign in (1, -1) for a, b in zip(even, odd, strict=True)]


def _evaluate(polynomial, root):
    """Return its values at the odd powers of `root`, which are the zeros of x^n + 1."""
    twisted = [value * power for value, power in zip(polynomial, _powers(root), strict=False)]
    return _transform(twisted, root * root % Q)


def _interpolate(values, root):
    inverse, scale = pow(root, -1, Q), pow(len(values), -1, Q)
    twisted = _transform(values, inverse * inverse % Q)
    return [v * power * scale % Q for v, power in zip(twisted, _powers(inverse), strict=False)]


@cache
def _powers(root):
    return [pow(root, exponent, Q) for exponent in range(FALCON_1024.degree)]
