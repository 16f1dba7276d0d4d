"""Every alignment of a message's tail, in a beat and in a block of the sponge."""

import random

import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa

from signet import Device
from signet.backends.sim.simulator import Burst
from signet.backends.transport import Packet
from signet.device import protocol
from signet.spec.ports import Op, Status
from verification.support import reference
from verification.support.reference import DETERMINISTIC, ML_DSA_44

pytestmark = pytest.mark.every_preset


@pytest.mark.parametrize("first", range(0, 301, 43))
def test_every_message_length_to_300(build, engine, seed, first):
    draw, device = random.Random(seed), Device(engine, build)
    # `cryptography` is far quicker than dilithium-py, though it does not sign deterministically.
    theirs = mldsa.MLDSA44PrivateKey.from_seed_bytes(reference.SEED)
    pk, sk = reference.keys(ML_DSA_44)
    for length in range(first, first + 43):
        # Half have no context, so that a short segment is met at every alignment too.
        context = draw.randbytes(draw.choice([0, draw.randrange(256)]))
        msg = draw.randbytes(length)
        assert device.verify(ML_DSA_44, pk, msg, theirs.sign(msg, context), context), length
        if "sign" in build.operations:
            sig = device.sign(ML_DSA_44, sk, msg, context, DETERMINISTIC)
            theirs.public_key().verify(sig, msg, context)


def test_every_length_of_the_internal_message_across_two_blocks(engine, seed):
    pk = reference.keys(ML_DSA_44)[0]
    draw = random.Random(seed).randbytes
    # tr fills 64 bytes of the first 136-byte block.
    for length in (*range(18), *range(62, 82), *range(198, 218)):
        msg = draw(length)
        sig = reference.sign_internal(ML_DSA_44, msg)
        request = protocol.verify(ML_DSA_44, pk, sig, protocol.internal_message(msg))
        assert engine.execute(*request).status == Status.OK, length


@pytest.mark.parametrize("length", [1, 5, 6, 7, 8, 70, 254, 255])
@pytest.mark.parametrize("op", [Op.SIGN_FROM_SEED, Op.VERIFY], ids=reference.name)
def test_context_with_an_empty_message(engine, op, length):
    reference.exchange(ML_DSA_44, op, b"", bytes(range(length))).run(engine)


@pytest.mark.parametrize("alg", [reference.DILITHIUM2], ids=str)
def test_every_length_of_a_dilithium_message_across_two_blocks(engine, seed, alg):
    draw = random.Random(seed).randbytes
    # Its tr fills only 32 bytes of the first block.
    for length in (*range(10), *range(94, 114), *range(234, 246)):
        msg = draw(length)
        reference.exchange(alg, Op.VERIFY, msg).run(engine)
        reference.exchange(alg, Op.SIGN, msg).run(engine)


@pytest.mark.needs(Op.SIGN)
@pytest.mark.parametrize("length", [8, 64, 72, 208])
def test_full_last_beat_may_be_followed_by_an_empty_one(engine, length):
    pk, sk = reference.keys(ML_DSA_44)
    msg = bytes(range(length))
    for segment, sig in [
        (protocol.internal_message, reference.sign_internal(ML_DSA_44, msg)),
        (lambda msg: protocol.external_message(msg, b"", None), reference.sign(ML_DSA_44, msg)),
    ]:
        for (command, packet), output in [
            (protocol.sign(ML_DSA_44, sk, DETERMINISTIC, segment(msg)), sig),
            (protocol.verify(ML_DSA_44, pk, sig, segment(msg)), b""),
        ]:
            reply = engine.execute_bursts(
                command, [Burst(reference.flatten(packet)), Burst(bytes(8), last_bytes=0)]
            )
            assert (reply.status, reply.output) == (Status.OK, output)


def test_filler_after_a_signature_is_ignored(engine, alg):
    exchange = reference.exchange(alg, Op.VERIFY)
    command, packet = exchange.request()
    head = bytearray(packet.head)
    end = 32 + alg.signature_bytes
    head[end : end + -end % 8] = b"\xff" * (-end % 8)
    assert head != packet.head
    exchange.check(engine.execute(command, Packet(bytes(head), packet.tail)))
