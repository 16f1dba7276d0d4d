"""Exact cycle counts. A change that moves one must change this table, and so be seen."""

import pytest

from signet.device import capabilities
from signet.spec.algorithms import FALCON, QTESLA
from signet.spec.ports import Op
from verification.support import falcon_reference, qtesla_reference, reference

# The operation, and for signing, its attempts.
CASES = (
    (Op.KEYGEN, 1),
    (Op.CHECK_KEY, 1),
    (Op.SIGN, 1),
    (Op.SIGN, 5),
    (Op.SIGN_FROM_SEED, 1),
    (Op.VERIFY, 1),
)

# Of those cases that a preset has.
EXPECTED = {
    ("compact", "ML-DSA-44"): (3402, 4792, 12276, 29734, 15287, 3987),
    ("compact", "ML-DSA-65"): (5377, 7046, 15109, 37475, 19907, 5781),
    ("compact", "ML-DSA-87"): (8629, 11098, 20401, 55583, 28337, 9454),
    ("fast", "ML-DSA-44"): (1231, 1689, 3456, 6712, 4554, 1259),
    ("fast", "ML-DSA-65"): (1908, 2631, 4051, 9488, 5664, 1808),
    ("fast", "ML-DSA-87"): (2525, 3564, 5720, 14664, 8085, 2739),
    ("tiny", "ML-DSA-44"): (5501, 6372, 20857, 52827, 25965, 8410),
    ("tiny", "ML-DSA-65"): (8795, 8865, 26636, 69582, 34850, 11337),
    ("tiny", "ML-DSA-87"): (12951, 13849, 37440, 101537, 49700, 15049),
    ("verify-fast", "ML-DSA-44"): (1259,),
    ("verify-fast", "ML-DSA-65"): (1808,),
    ("verify-fast", "ML-DSA-87"): (2739,),
    ("verify-tiny", "ML-DSA-44"): (9204,),
    ("verify-tiny", "ML-DSA-65"): (12749,),
    ("verify-tiny", "ML-DSA-87"): (21053,),
    ("full", "ML-DSA-44"): (2854, 3751, 7380, 17507, 9814, 2823),
    ("full", "ML-DSA-65"): (4777, 5896, 9806, 28058, 13975, 4752),
    ("full", "ML-DSA-87"): (8347, 9858, 14819, 46642, 22446, 8265),
}


@pytest.mark.also_full
@pytest.mark.every_preset(sample=True)
def test_cycles(build, engine, alg):
    measured = tuple(
        reference.exchange(alg, op, reference.message_with_attempts(alg, attempts))
        .run(engine)
        .cycles
        for op, attempts in CASES
        if not capabilities.lack(build, op, alg)
    )
    key = build.name, alg.name
    assert measured == EXPECTED.get(key), f"now {key}: {measured},"


# In the compressed, padded and constant-time formats.
EXPECTED_FALCON = {
    ("falcon-fast", "Falcon-512"): (1161, 1161, 1161),
    ("falcon-fast", "Falcon-1024"): (2189, 2189, 2190),
    ("falcon-tiny", "Falcon-512"): (4643, 4643, 4643),
    ("falcon-tiny", "Falcon-1024"): (10505, 10505, 10602),
    ("full", "Falcon-512"): (1594, 1602, 1531),
    ("full", "Falcon-1024"): (3119, 3123, 3006),
}


@pytest.mark.also_full
@pytest.mark.falcon
@pytest.mark.parametrize("alg", FALCON, ids=str)
def test_cycles_of_falcon(build, engine, alg):
    case = falcon_reference.signed(alg)
    measured = tuple(case.run(engine, format).cycles for format in falcon_reference.FORMATS)
    key = build.name, alg.name
    assert measured == EXPECTED_FALCON.get(key), f"now {key}: {measured},"


# Of key generation, signing and verification on full, each with its draws or attempts.
EXPECTED_QTESLA = {
    "qTESLA-I": ((13074, 2), (32111, 6), (4846, 0)),
    "qTESLA-II": ((42530, 3), (365721, 8), (39661, 0)),
    "qTESLA-III": ((25535, 2), (37060, 3), (9701, 0)),
    "qTESLA-V": ((152512, 8), (61914, 2), (20109, 0)),
}


@pytest.mark.qtesla
@pytest.mark.parametrize("alg", QTESLA, ids=str)
def test_cycles_of_qtesla(build, engine, alg):
    case = qtesla_reference.made(engine, build, alg)
    replies = [case.run(engine, op) for op in qtesla_reference.OPS]
    measured = tuple((reply.cycles, reply.attempts) for reply in replies)
    assert measured == EXPECTED_QTESLA.get(alg.name), f"now {alg.name!r}: {measured},"
