"""Exact cycle counts. A change that moves one must change this table, and so be seen."""

import pytest
import reference

from signet import capabilities
from signet.ports import Op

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
}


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
