"""Gaps in the input and back-pressure on the output change nothing but the cycle count."""

import pytest

from signet.spec.algorithms import ML_DSA_FAMILY
from signet.spec.ports import Op
from verification.support import reference

pytestmark = pytest.mark.every_preset(sample=True)

PATTERNS = {
    "input": {"input_stalls": 0.9},
    "output": {"output_stalls": 0.9},
    "both": {"input_stalls": 0.3, "output_stalls": 0.3},
    "rare-and-long": {"input_stalls": 0.1, "output_stalls": 0.1, "longest_stall": 3000},
}


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("op", reference.PLAIN_OPS, ids=reference.name)
@pytest.mark.parametrize("alg", ML_DSA_FAMILY, ids=str)
def test_stalls(engine, seed, alg, op, pattern):
    engine.set_noise(seed, garbage=True, **PATTERNS[pattern])
    reply = reference.exchange(alg, op).run(engine)
    # The engine also counts the cycle in which it accepts the command.
    assert reply.cycles == reply.edges + 1


@pytest.mark.key_cache
@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("op", reference.LOADED_BY, ids=reference.name)
def test_stalls_with_a_loaded_key(engine, seed, alg, op, pattern):
    engine.set_noise(seed, garbage=True, **PATTERNS[pattern])
    exchange = reference.exchange(alg, op)
    exchange.run(engine)
    exchange.repeat(engine)


@pytest.mark.parametrize("op", [Op.SIGN, Op.SIGN_FROM_SEED, Op.VERIFY], ids=reference.name)
def test_stalls_in_a_long_message(engine, seed, op):
    exchange = reference.exchange(reference.ML_DSA_44, op, bytes(range(251)) * 20, b"context")
    unstalled = exchange.run(engine)
    engine.set_noise(seed, input_stalls=0.7, output_stalls=0.7, garbage=True)
    assert exchange.run(engine).cycles > unstalled.cycles
