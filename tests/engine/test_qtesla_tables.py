"""The Gaussian tables that we compute, against the designers'."""

import json

import pytest

from signet.schemes.qtesla import tables
from signet.schemes.qtesla.sets import SETS

EVERY_SET = pytest.mark.parametrize("parameters", SETS, ids=lambda each: each.alg.name)


@EVERY_SET
def test_thresholds_are_the_leading_bits_to_within_one_unit(parameters, vectors):
    published = json.loads((vectors.parent / "specs" / "qtesla-cdt.json").read_text())
    leading = [row[0] << 31 | row[1] for row in published[parameters.alg.name]["table"]]
    for ours, theirs in zip(tables.thresholds(parameters), leading, strict=True):
        assert abs(ours - theirs) <= 1


@EVERY_SET
def test_thresholds_can_be_searched(parameters):
    first = 256 * SETS.index(parameters)
    words = tables.threshold_words()[first : first + 256]
    assert words[0] == 0
    assert words == sorted(words)
    assert sum(word < 2**tables.THRESHOLD_BITS for word in words) <= 2 ** (
        parameters.alg.secret_bits - 1
    )
