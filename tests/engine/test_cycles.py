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
    ("compact", "ML-DSA-44"): (3411, 4803, 12287, 29761, 15305, 3992),
    ("compact", "ML-DSA-65"): (5391, 7064, 15125, 37559, 19935, 5786),
    ("compact", "ML-DSA-87"): (8671, 11138, 20449, 55763, 28425, 9483),
    ("fast", "ML-DSA-44"): (1246, 1733, 3483, 6774, 4594, 1264),
    ("fast", "ML-DSA-65"): (1964, 2453, 4067, 9520, 5656, 1816),
    ("fast", "ML-DSA-87"): (2536, 3548, 5738, 14719, 8174, 2744),
    ("tiny", "ML-DSA-44"): (5507, 6391, 20819, 52629, 25931, 8417),
    ("tiny", "ML-DSA-65"): (8868, 8913, 26699, 69629, 34984, 11343),
    ("tiny", "ML-DSA-87"): (13068, 13963, 37777, 102172, 50152, 15086),
    ("nano", "ML-DSA-44"): (31155, 33508, 73226, 217047, 104085, 31230),
    ("nano", "ML-DSA-65"): (54742, 56269, 102988, 337975, 157244, 53129),
    ("nano", "ML-DSA-87"): (93633, 97542, 159959, 564462, 252992, 92361),
    ("masked", "ML-DSA-44"): (7341, 5380, 14331, 36320, 21366, 3995),
    ("masked", "ML-DSA-65"): (9559, 8396, 18054, 48346, 27091, 5789),
    ("masked", "ML-DSA-87"): (12158, 11568, 25177, 70572, 37028, 9486),
    ("verify-fast", "ML-DSA-44"): (1264,),
    ("verify-fast", "ML-DSA-65"): (1816,),
    ("verify-fast", "ML-DSA-87"): (2744,),
    ("verify-tiny", "ML-DSA-44"): (9209,),
    ("verify-tiny", "ML-DSA-65"): (12754,),
    ("verify-tiny", "ML-DSA-87"): (21058,),
    ("verify-nano", "ML-DSA-44"): (31230,),
    ("verify-nano", "ML-DSA-65"): (53129,),
    ("verify-nano", "ML-DSA-87"): (92361,),
    ("full", "ML-DSA-44"): (2876, 3771, 7400, 17575, 9854, 2846),
    ("full", "ML-DSA-65"): (4813, 5930, 9833, 28189, 14036, 4786),
    ("full", "ML-DSA-87"): (8409, 9918, 14881, 46912, 22568, 8326),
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
    ("falcon-fast", "Falcon-512"): (1162, 1162, 1162),
    ("falcon-fast", "Falcon-1024"): (2190, 2190, 2190),
    ("falcon-tiny", "Falcon-512"): (4645, 4645, 4645),
    ("falcon-tiny", "Falcon-1024"): (10507, 10507, 10604),
    ("full", "Falcon-512"): (1596, 1604, 1533),
    ("full", "Falcon-1024"): (3121, 3125, 3054),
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
    "qTESLA-I": ((13085, 2), (32152, 6), (4854, 0)),
    "qTESLA-II": ((42564, 3), (365782, 8), (39670, 0)),
    "qTESLA-III": ((25552, 2), (37083, 3), (9706, 0)),
    "qTESLA-V": ((152613, 8), (61937, 2), (20114, 0)),
}


@pytest.mark.qtesla
@pytest.mark.parametrize("alg", QTESLA, ids=str)
def test_cycles_of_qtesla(build, engine, alg):
    case = qtesla_reference.made(engine, build, alg)
    replies = [case.run(engine, op) for op in qtesla_reference.OPS]
    measured = tuple((reply.cycles, reply.attempts) for reply in replies)
    assert measured == EXPECTED_QTESLA.get(alg.name), f"now {alg.name!r}: {measured},"
