"""qTESLA's keys and signatures, against a model of its specification.

Under a key whose t is zero modulo q, any z can be given a commitment that matches.
"""

from random import Random

from signet import Device, EngineError
from signet.backends.sim.simulator import Simulator
from signet.spec.algorithms import QTESLA, SEED_BYTES, QTesla
from signet.spec.ports import Status
from signet.spec.presets import Preset
from verification.fuzz import qtesla_model as model
from verification.fuzz.campaign import expect
from verification.fuzz.mutation import damaged, place
from verification.support.bits import packed


def case(engine: Simulator, build: Preset, draw: Random) -> str:
    device = Device(engine, build)
    # The smaller sets are quicker, and share most of the decoders.
    alg, msg = draw.choices(QTESLA, (8, 2, 4, 1))[0], draw.randbytes(draw.randrange(200))
    if draw.randrange(12):
        pk, sig = _forged(alg, draw, msg)
    else:
        pk, sk = device.keygen(alg, draw.randbytes(SEED_BYTES))
        try:
            sig = device.sign(alg, draw.choice([sk, damaged(draw, sk)]), msg, rnd=bytes(32))
        except EngineError as error:
            expect(error.status, Status.ATTEMPT_LIMIT, f"signing with a changed {alg} key")
            return "bad key"
    match draw.randrange(6):
        case 0:
            pk = damaged(draw, pk)
        case 1:
            sig = draw.choice([damaged(draw, sig), sig[:-32] + damaged(draw, sig[-32:])])
    valid = model.verify(alg, pk, msg, sig)
    expect(device.verify(alg, pk, msg, sig), valid, f"{alg}'s verdict")
    return "valid" if valid else "invalid"


def _forged(alg: QTesla, draw: Random, msg: bytes) -> tuple[bytes, bytes]:
    t = draw.choices([0, model.CONSTANTS[alg.name].q], k=alg.degree)
    pk = packed(t, alg.modulus_bits) + draw.randbytes(SEED_BYTES)
    most, half = model.largest_response(alg), 1 << alg.response_bits - 1
    z = draw.choices(draw.choice([range(-most, most + 1), (-most, most)]), k=alg.degree)
    if draw.randrange(3) == 0:
        over = draw.choice([most + 1, draw.randrange(most + 1, half)])
        z[place(draw, alg.degree)] = draw.choice([over, -over, over, -over, -half])
    return pk, packed(z, alg.response_bits) + model.commitment(alg, pk, msg, z, bytes(32))
