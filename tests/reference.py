"""Expected answers, from dilithium-py: an implementation that shares nothing with the engine."""

import copy
from functools import cache
from typing import NamedTuple

from dilithium_py import ml_dsa

from signet import protocol
from signet.algorithms import ALGORITHMS, K_BYTES, RHO_BYTES, T0_ROW_BYTES, TR_BYTES
from signet.ports import Op, Status

ML_DSA_44, ML_DSA_65, ML_DSA_87 = ALGORITHMS

SEED = bytes(range(32))
DETERMINISTIC = bytes(32)

TR_OFFSET = RHO_BYTES + K_BYTES
S1_OFFSET = TR_OFFSET + TR_BYTES


def scheme(alg):
    return getattr(ml_dsa, alg.name.replace("-", "_"))


def t0_offset(alg):
    return alg.private_key_bytes - alg.k * T0_ROW_BYTES


@cache
def keys(alg, seed=SEED):
    return scheme(alg).key_derive(seed)


def pure(msg, context=b""):
    """M' of FIPS 204, algorithm 2."""
    return bytes([0, len(context)]) + context + msg


@cache
def sign(alg, msg, context=b"", rnd=DETERMINISTIC):
    return sign_internal(alg, pure(msg, context), rnd)


def sign_internal(alg, formatted, rnd=DETERMINISTIC):
    return scheme(alg)._sign_internal(keys(alg)[1], formatted, rnd)


class TooManyAttemptsError(Exception):
    pass


def sign_counting(alg, sk, msg, limit=821):
    """Return a deterministic signature and its attempts; no signature after `limit` of them."""
    signer, attempts = copy.copy(scheme(alg)), 0

    def start_attempt(*arguments):
        nonlocal attempts
        if attempts == limit:
            raise TooManyAttemptsError
        attempts += 1
        return scheme(alg)._expand_mask_vector(*arguments)

    signer._expand_mask_vector = start_attempt
    try:
        return signer.sign(sk, msg, deterministic=True), attempts
    except TooManyAttemptsError:
        return None, attempts


@cache
def message_with_attempts(alg, attempts):
    """Return a message that the key of SEED signs deterministically in so many attempts."""
    messages = (b"message %d" % number for number in range(1000))
    for msg in messages:
        signature, made = sign_counting(alg, keys(alg)[1], msg, attempts)
        if signature and made == attempts:
            return msg
    raise LookupError(attempts)


def flip(data, offset, bit=0):
    changed = bytearray(data)
    changed[offset] ^= 1 << bit
    return bytes(changed)


class Exchange(NamedTuple):
    """A request for the bare ports, and the bytes that must come of it."""

    alg: object
    op: Op
    expected: object
    build: object

    def request(self):
        return self.build()

    def check(self, reply):
        assert reply.status == Status.OK, (self.alg.name, self.op)
        output = reply.output
        if self.op == Op.KEYGEN:
            # rho comes out once, and is in both keys.
            sizes = self.alg.public_key_bytes + self.alg.private_key_bytes
            assert len(output) == sizes - RHO_BYTES
            output = protocol.key_pair(self.alg, output)
        assert output == self.expected, (self.alg.name, self.op)

    def run(self, engine):
        reply = engine.execute(*self.request())
        self.check(reply)
        return reply


def exchange(alg, op, msg=None, context=b""):
    """By default signing takes two attempts: enough to reject one, and quick to simulate."""
    msg = message_with_attempts(alg, 2) if msg is None else msg
    pk, sk = keys(alg)
    sig = sign(alg, msg, context)

    def message():
        return protocol.external_message(msg, context, None)

    expected, build = {
        Op.KEYGEN: ((pk, sk), lambda: protocol.keygen(alg, SEED)),
        Op.SIGN: (sig, lambda: protocol.sign(alg, sk, DETERMINISTIC, message())),
        Op.SIGN_FROM_SEED: (sig, lambda: protocol.sign(alg, SEED, DETERMINISTIC, message())),
        Op.VERIFY: (b"", lambda: protocol.verify(alg, pk, sig, message())),
        Op.CHECK_KEY: (pk, lambda: protocol.check_key(alg, sk)),
    }[op]
    return Exchange(alg, op, expected, build)


def flatten(packet):
    return packet.head + b"".join(packet.tail)


def name(member):
    """A test's id for a member of an enumeration."""
    return member.name.lower()
