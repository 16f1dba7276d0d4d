"""qTESLA's commands."""

from collections.abc import Iterator
from dataclasses import replace

from signet.schemes.qtesla.sets import SETS
from signet.spec.algorithms import RND_BYTES, SEED_BYTES, QTesla
from signet.spec.commands import (
    Descriptor,
    Entry,
    Need,
    Rights,
    hashing,
)
from signet.spec.packets import MESSAGE, whole
from signet.spec.ports import BEAT_BYTES, Op, Status


def _commands(alg: QTesla, rate: int) -> Iterator[Descriptor]:
    pk = whole("public key", "pk", alg.public_key_bytes)
    sk = whole("private key", "sk", alg.private_key_bytes)
    sig = whole("signature", "sig", alg.signature_bytes)
    secret = Rights(refusal=Status.BAD_KEY)
    # The nonce counts the retries.
    settings = hashing(rate // BEAT_BYTES, nonce_step=1)
    for op, takes, gives, rights in (
        (Op.KEYGEN, (whole("seed", "seed", SEED_BYTES),), (pk, sk), secret),
        (Op.SIGN, (sk, whole("rnd", "rnd", RND_BYTES), MESSAGE), (sig,), secret),
        (Op.VERIFY, (pk, sig, MESSAGE), (), replace(secret, public_data=1, refusal=Status.INVALID)),
    ):
        needs, units = (Need("qTESLA", ("QTesla",)),), {"qtesla": ("load", "store", "ntt")}
        entry = Entry("qtesla", op, alg)
        yield Descriptor(op, alg, needs, entry, units, takes, gives, rights, settings)


COMMANDS = tuple(command for each in SETS for command in _commands(each.alg, each.rate))
