"""Public answers that turn on one check each, so that a failure names the check.

test_vectors.py, test_falcon.py and test_qtesla.py run the same files whole.
"""

import pytest

from signet import Device
from signet.measure.known_answers import cases
from signet.measure.known_answers import vectors as vector_files
from signet.spec.algorithms import QTESLA

pytestmark = pytest.mark.extended

ML_DSA_REASONS = {
    "z_one_too_large": "only because z is one too large",
    "r0_one_too_large": "only because r0 is one too large",
    "one_hint_too_many": "only because hint weight is one too large",
    "candidate_q": "candidate equals q",
    "two_dropped_in_a_row": "in a row are dropped",
    "make_hint_at_gamma2": "MakeHint",
}
QTESLA_IDS = ["message_bit", "key_bound", "y_skip", "z_bound", "cen_bound", "lo_bound"]


@pytest.fixture
def check(build, engine, vectors):
    """Runs those cases of some files, beside or among the vectors, that have a text in a field."""

    def run(files, field, text):
        paths = sorted(vectors.parent.glob(f"{files}.jsonl.gz"))
        if not paths:
            pytest.skip(f"there is no {vectors.parent / files}")
        known = [case for path in paths for case in vector_files.read(path)]
        known = [case for case in known if text in str(case.fields[field])]
        assert known
        for case in known:
            assert cases.plan(case, build).checks
            cause = cases.failure(case, Device(engine, build))
            assert cause is None, f"{case.name}: {cause}"

    return run


@pytest.mark.parametrize("reason", ML_DSA_REASONS)
def test_ml_dsa(check, vectors, reason):
    check(f"{vectors.name}/mldsa-edge", "reason", ML_DSA_REASONS[reason])


def test_attempt_that_fails_only_on_ct0(check, vectors):
    check(f"{vectors.name}/mldsa-acvp-rejection", "rejections", "'ct0'")


@pytest.mark.falcon
def test_falcon(check, vectors):
    check(f"{vectors.name}/falcon-edge", "params", "Falcon-512")
    check("specs/falcon-512", "id", "magnitude")


@pytest.mark.qtesla
@pytest.mark.parametrize("name", QTESLA_IDS)
def test_qtesla(check, name):
    check("specs/qtesla-[cv]*", "id", f"qTESLA-I/{name.replace('_', '-')}")


@pytest.mark.qtesla
@pytest.mark.parametrize("alg", QTESLA, ids=str)
def test_qtesla_z_too_large(check, alg):
    check("specs/qtesla-verify", "id", f"{alg}/z-too-large")
