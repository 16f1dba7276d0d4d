"""A sample of `make timing`, and leaks that it must find."""

import pytest

from signet.spec import presets
from signet.spec.algorithms import QTESLA
from tests.engine.planted import leaky_design
from verification.bench.engine import KEEPING, Engine
from verification.bench.report import LeakError
from verification.support.reference import ML_DSA_44
from verification.timing import mldsa, qtesla
from verification.timing.trace import Comparer


@pytest.fixture(scope="module")
def pairs():
    return list(mldsa.Pairs(ML_DSA_44, seed=1).all())


@pytest.fixture(scope="module")
def comparer():
    return Comparer(Engine.design(KEEPING))


def test_ml_dsa_shows_only_what_it_may(comparer, pairs):
    for pair in [*pairs, *mldsa.with_loaded_keys(ML_DSA_44, pairs)]:
        assert comparer.compare(pair) > 1000, pair.name


@pytest.mark.extended
def test_qtesla_shows_only_what_it_may():
    comparer = Comparer(Engine.design(presets.FULL))
    for pair in qtesla.Pairs(QTESLA[0], 1, comparer.engines[0]).all():
        assert comparer.compare(pair) > 1000, pair.name


def test_traces_differ_when_another_check_fails(comparer, pairs):
    r0_fails, z_fails = pairs[:2]
    with pytest.raises(LeakError):
        comparer.compare(r0_fails._replace(other=z_fails.one))


@pytest.mark.extended
def test_trace_finds_a_read_that_depends_on_a_secret(pairs):
    with pytest.raises(LeakError, match=r"u_ram\.read_i"):
        Comparer(leaky_design()).compare(pairs[0])
