"""Exact cycle counts. A change that moves one must change this table, and so be seen."""

import reference

from signet.ports import Op

# Key generation, key check, signing in one attempt and in five, from a seed in one, verification.
EXPECTED = {
    "ML-DSA-44": (3783, 3925, 12898, 29218, 16262, 3972),
    "ML-DSA-65": (5767, 5877, 15454, 38182, 20618, 6005),
    "ML-DSA-87": (8693, 9073, 19936, 59937, 27918, 9595),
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
