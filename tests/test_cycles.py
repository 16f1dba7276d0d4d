"""Exact cycle counts. A change that moves one must change this table, and so be seen."""

import reference

from signet.ports import Op

# Key generation, key check, signing in one attempt and in five, from a seed in one, verification.
EXPECTED = {
    "ML-DSA-44": (3402, 4792, 12276, 29734, 15287, 3987),
    "ML-DSA-65": (5377, 7046, 15109, 37475, 19907, 5781),
    "ML-DSA-87": (8629, 11098, 20401, 55583, 28337, 9454),
}


def test_cycles(engine, alg):
    def cycles(op, attempts=1):
        msg = reference.message_with_attempts(alg, attempts)
        return reference.exchange(alg, op, msg).run(engine).cycles

    measured = (
        cycles(Op.KEYGEN),
        cycles(Op.CHECK_KEY),
        cycles(Op.SIGN),
        cycles(Op.SIGN, attempts=5),
        cycles(Op.SIGN_FROM_SEED),
        cycles(Op.VERIFY),
    )
    assert measured == EXPECTED[alg.name], f"now {measured}"
