"""The short form of `make leakage`, with its controls."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from signet.flow import sources
from signet.spec import algorithms
from verification import registers
from verification.leakage import checks, design, plot, ttest
from verification.leakage.gadgets import GADGETS
from verification.leakage.peripheral import windows as peripheral
from verification.leakage.units import windows as units
from verification.support import shares


def assert_ok(rows):
    rows = list(rows)
    assert [row for row in rows if not row.ok] == []
    assert any(row.name.startswith("Control") for row in rows)


def test_every_module_in_which_shares_change_sides_is_probed():
    crossing = {
        re.search(rb"(?m)^module signet_(\w+)", text)[1].decode()
        for text in sources.read().values()
        if re.search(rb"(?m)^ +signet_crossing ", text)
    }
    # These two pass only random bits, which the check of the structure follows.
    assert crossing - {gadget.module for gadget in GADGETS} == {"claim", "random"}


@pytest.mark.extended
def test_no_probe_leaks():
    assert_ok(checks.probing())


@pytest.mark.extended
def test_shares_meet_only_in_gadgets():
    assert_ok(checks.structure_of_the_rtl())


@pytest.mark.extended
@pytest.mark.parametrize(
    "windows",
    [units.WINDOWS, pytest.param(peripheral.WINDOWS, marks=pytest.mark.long)],
    ids=["units", "peripheral"],
)
def test_toggles_tell_nothing(tmp_path, windows):
    verdicts = {}
    with ThreadPoolExecutor(1) as pool:
        assert_ok(checks.t_test(pool, list(windows), 400, 1, verdicts))
    plot.draw(verdicts, tmp_path / "t.svg")
    assert all(name.capitalize() in (tmp_path / "t.svg").read_text("utf-8") for name in windows)


@pytest.mark.extended
def test_stopped_t_test_goes_on_from_its_kept_sums(tmp_path, monkeypatch):
    monkeypatch.setattr(ttest, "_BATCH", 20)
    half = partial(ttest.half, units.library(design.rtl()), "decoding", 60)
    whole, add, added = half(1).t, ttest.Totals.add, []

    def add_and_stop(totals, sums):
        add(totals, sums)
        added.append(totals.batches)
        raise KeyboardInterrupt

    monkeypatch.setattr(ttest.Totals, "add", add_and_stop)
    for seed in (1, 2, 1, 1):
        with pytest.raises(KeyboardInterrupt):
            half(seed, keep=tmp_path / "sums")
    assert added == [1, 1, 2, 3]
    np.testing.assert_array_equal(half(1, keep=tmp_path / "sums").t, whole)


@pytest.mark.parametrize("module", [units, registers, shares, algorithms])
def test_kept_sums_are_tied_to_the_code_that_makes_the_traces(module):
    assert Path(module.__file__).read_bytes() in ttest._method()
