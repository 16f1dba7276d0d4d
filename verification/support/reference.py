"""Expected answers, from dilithium-py: an implementation that shares nothing with the engine."""

import copy
import itertools
from functools import cache
from typing import NamedTuple

from dilithium_py import dilithium, ml_dsa

from signet.backends.transport import Packet
from signet.device import capabilities, protocol
from signet.spec.algorithms import (
    ALGORITHMS,
    DILITHIUM,
    K_BYTES,
    ML_DSA,
    RHO_BYTES,
    SHARED_CODES,
    T0_ROW_BYTES,
)
from signet.spec.ports import KERNELS, Command, Mode, Op, Status

ML_DSA_44, ML_DSA_65, ML_DSA_87 = ML_DSA
DILITHIUM2 = DILITHIUM[0]

# The operations that stand alone, and for each of the others the one that must come before it.
PLAIN_OPS = [Op.KEYGEN, Op.SIGN, Op.SIGN_FROM_SEED, Op.VERIFY, Op.CHECK_KEY]
LOADED_BY = {Op.SIGN_LOADED: Op.LOAD_PRIVATE_KEY, Op.VERIFY_LOADED: Op.LOAD_PUBLIC_KEY}

SEED = bytes(range(32))
DETERMINISTIC = bytes(32)

TR_OFFSET = RHO_BYTES + K_BYTES


def scheme(alg):
    return getattr(dilithium if alg.round3 else ml_dsa, alg.name.replace("-", "_"))


def ops_of(build):
    """Those of ML-DSA."""
    return [op for op in Op if op not in KERNELS and not capabilities.lack(build, op, ML_DSA_44)]


def s1_offset(alg):
    return TR_OFFSET + alg.tr_bytes


def t0_offset(alg):
    return alg.private_key_bytes - alg.k * T0_ROW_BYTES


@cache
def keys(alg, seed=SEED):
    if not alg.round3:
        return scheme(alg).key_derive(seed)
    seeded = copy.copy(scheme(alg))
    seeded.random_bytes = lambda _: seed
    return seeded.keygen()


def with_secret_coefficient(alg, index, packed):
    """Return the private key with one packed value of s1 ‖ s2 replaced."""
    sk, bits = keys(alg)[1], (2 * alg.eta).bit_length()
    shift = 8 * s1_offset(alg) + bits * index
    number = int.from_bytes(sk, "little") & ~((2**bits - 1) << shift) | packed << shift
    return number.to_bytes(len(sk), "little")


def pure(msg, context=b""):
    """M' of FIPS 204, algorithm 2."""
    return bytes([0, len(context)]) + context + msg


@cache
def sign(alg, msg, context=b"", rnd=DETERMINISTIC):
    if alg.round3:
        return scheme(alg).sign(keys(alg)[1], msg)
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
        return signer.sign(sk, msg, **({} if alg.round3 else {"deterministic": True})), attempts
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

    def prepare(self, engine):
        """Load the key, if the request needs one."""
        if self.op in LOADED_BY:
            exchange(self.alg, LOADED_BY[self.op]).run(engine)

    def run(self, engine):
        self.prepare(engine)
        return self.repeat(engine)

    def repeat(self, engine):
        """Run with whatever key is loaded."""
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
        Op.LOAD_PRIVATE_KEY: (b"", lambda: protocol.load_private_key(alg, sk)),
        Op.SIGN_LOADED: (sig, lambda: protocol.sign_loaded(alg, DETERMINISTIC, message())),
        Op.LOAD_PUBLIC_KEY: (b"", lambda: protocol.load_public_key(alg, pk)),
        Op.VERIFY_LOADED: (b"", lambda: protocol.verify_loaded(alg, sig, message())),
    }[op]
    return Exchange(alg, op, expected, build)


def assert_refuses_what_it_lacks(build, engine):
    """The engine answers BadCommand to exactly the codes for which the host can name a cause."""
    known = {alg.code: alg for alg in ALGORITHMS}
    for op, code in itertools.product(range(16), repeat=2):
        lacking = code not in known or capabilities.lack(build, op, known[code])
        # SHA3, of an empty message.
        hashes = (build["Kernels"] or build["Hashes"]) and code == 3 and op < 3
        lacking = lacking and not hashes
        if build["Masked"] and code in SHARED_CODES.values() and op <= Op.SIGN_FROM_SEED:
            lacking = capabilities.lack(build, op, ML_DSA_44)
        reply = engine.execute(Command(op, code, Mode.INTERNAL), Packet(b"", []))
        assert (reply.status == Status.BAD_COMMAND) == bool(lacking), (op, code, reply.status)
        assert bool(reply.output) == bool(hashes)


def flatten(packet):
    return packet.head + b"".join(packet.tail)


def name(member):
    """A test's id for a member of an enumeration."""
    return member.name.lower()
