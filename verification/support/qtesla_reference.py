"""qTESLA inputs for tests. No library implements it, so only the public files are independent."""

import hashlib
from typing import NamedTuple

from signet import Device
from signet.device import protocol
from signet.spec.algorithms import QTESLA
from signet.spec.ports import Op, Status
from verification.support.reference import DETERMINISTIC, SEED

QTESLA_I, QTESLA_II, QTESLA_III, QTESLA_V = QTESLA
OPS = (Op.KEYGEN, Op.SIGN, Op.VERIFY)


class Case(NamedTuple):
    alg: object
    seed: bytes
    pk: bytes
    sk: bytes
    msg: bytes
    sig: bytes

    def request(self, op):
        message = protocol.external_message(self.msg, b"", None)
        if op == Op.KEYGEN:
            return protocol.keygen(self.alg, self.seed)
        if op == Op.SIGN:
            return protocol.sign(self.alg, self.sk, DETERMINISTIC, message)
        return protocol.verify(self.alg, self.pk, self.sig, message)

    def output(self, op):
        return {Op.KEYGEN: self.pk + self.sk, Op.SIGN: self.sig, Op.VERIFY: b""}[op]

    def run(self, engine, op):
        reply = engine.execute(*self.request(op))
        assert (reply.status, reply.output) == (Status.OK, self.output(op)), (self.alg.name, op)
        return reply


_made = {}


def made(engine, build, alg):
    """What an engine gave the first time. Every later run, on any build, must give the same."""
    if alg not in _made:
        device, msg = Device(engine, build), b"a message"
        pk, sk = device.keygen(alg, SEED)
        _made[alg] = Case(alg, SEED, pk, sk, msg, device.sign(alg, sk, msg, rnd=DETERMINISTIC))
    return _made[alg]


def trivial(alg, msg):
    """A valid signature that takes only SHAKE to make: with t = 0 and z = 0, w is 0."""
    xof = hashlib.shake_128 if alg in (QTESLA_I, QTESLA_II) else hashlib.shake_256
    challenge = xof(bytes(alg.degree) + xof(msg).digest(64)).digest(32)
    pk, sig = SEED.rjust(alg.public_key_bytes, b"\0"), challenge.rjust(alg.signature_bytes, b"\0")
    return Case(alg, b"", pk, b"", msg, sig)
