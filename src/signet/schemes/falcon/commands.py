"""Falcon's one command."""

from signet.spec.algorithms import FALCON
from signet.spec.commands import SHAKE256_WORDS, Descriptor, Entry, Need, Rights, hashing
from signet.spec.packets import MESSAGE, whole
from signet.spec.ports import BEAT_BYTES, Op, Status

COMMANDS = tuple(
    Descriptor(
        Op.VERIFY,
        alg,
        (Need("Falcon", ("Falcon",)),),
        Entry("falcon", Op.VERIFY, alg),
        {"falcon": ("load", "store")},
        takes=(
            whole("length of the signature", "sig_length", BEAT_BYTES),
            whole("public key", "pk", alg.public_key_bytes),
            whole("signature", "sig"),
            MESSAGE,
        ),
        rights=Rights(public_data=True, refusal=Status.INVALID),
        settings=hashing(SHAKE256_WORDS, small_modulus=True),
    )
    for alg in FALCON
)
