"""A sample of `make timing`, and leaks that it must find."""

import pytest
from planted import leaky_design
from reference import ML_DSA_44

from assurance.bench.engine import KEEPING, Engine
from assurance.bench.report import LeakError
from assurance.timing import mldsa, qtesla
from assurance.timing.trace import Comparer
from signet import presets
from signet.algorithms import QTESLA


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
