"""Routed clocks reach the shipped results and the README. Nothing here is measured or routed."""

import sys

import pytest
from msgspec.structs import replace

from signet.flow.synth import ecp5
from signet.measure.explore import results, space, sweep
from signet.measure.explore.results import Routed, Timing
from signet.measure.explore.space import Build
from signet.spec import presets
from signet.spec.errors import ToolError
from tests.host.test_results import routed, row
from tools import standard_sweep
from tools.generate import shipped_tables

SHIPPED = [replace(each, routed=None) for each in results.read(str(results.SHIPPED))]
BARE = {1: 121, 2: 122, 3: 123}


@pytest.fixture
def designs(tmp_path, monkeypatch):
    """Each build's design key, which a test may change. The shipped file starts as current."""
    keys = {build.name: "first" for build in space.STANDARD}
    current = [replace(each, rtl_hash="old text", design_key="first") for each in SHIPPED]
    (tmp_path / "standard.json").write_bytes(results.encode(current))

    def measured(builds, *_):
        for each in SHIPPED:
            if each.build in builds:
                yield standard_sweep.refreshed(each)

    monkeypatch.setattr(results, "SHIPPED", tmp_path / "standard.json")
    monkeypatch.setattr(Build, "design_key", lambda build: keys[build.name])
    monkeypatch.setattr(Build, "rtl_hash", lambda build: f"text of {keys[build.name]}")
    monkeypatch.setattr(results, "cached", lambda *_, **__: None)
    monkeypatch.setattr(results, "keep", lambda result: None)
    monkeypatch.setattr(sweep, "_measured", measured)
    monkeypatch.setattr(sweep.Vectors, "read", lambda folder: None)
    monkeypatch.setattr(standard_sweep, "PLOTS", {})
    monkeypatch.setattr(ecp5, "run", lambda preset, seed: routed(preset, 90 + seed, seed))
    monkeypatch.setattr(ecp5, "bare_round", lambda seed: routed(ecp5.BARE_ROUND, BARE[seed], seed))
    return keys


@pytest.fixture
def clocks_after(designs, monkeypatch):
    def run(words, status=0):
        monkeypatch.setattr(sys, "argv", ["standard_sweep", *words.split()])
        with pytest.raises(SystemExit) as stopped:
            standard_sweep.main()
        assert stopped.value.code == status
        shipped = results.read(str(results.SHIPPED))
        assert [each.build for each in shipped] == [*space.STANDARD]
        return {each.build.name: each.routed for each in shipped if each.routed}

    return run


def test_route_adds_each_seed_of_the_chosen_presets(clocks_after):
    assert clocks_after("--presets") == {}
    assert clocks_after("--route --only tiny fast") == {"tiny": Routed("nextpnr", {1: 91}, BARE)}
    clocks = clocks_after("--route --presets")
    assert clocks.keys() == presets.ROUTING.keys()
    assert clocks["compact"].mhz == {1: 91, 2: 92, 3: 93}


@pytest.mark.parametrize("words", ["", "--refresh", "--only tiny", "--only compact"])
def test_clock_lasts_as_long_as_its_design(clocks_after, designs, words):
    clocks = clocks_after("--route")
    assert clocks_after(words) == clocks
    designs["tiny"] = "second"
    del clocks["tiny"]
    assert clocks_after(words) == clocks


def test_design_that_changes_while_it_is_routed_gets_no_clock(clocks_after, designs, monkeypatch):
    def run(preset, seed):
        designs["tiny"] = "second"
        return routed(preset, 99, seed)

    monkeypatch.setattr(ecp5, "run", run)
    assert clocks_after("--route --only tiny") == {}


def test_failure_to_route_stops_no_other_preset(clocks_after, monkeypatch, capsys):
    def run(preset, seed):
        if preset.name == "tiny":
            raise ToolError("no room")
        return routed(preset, 99, seed)

    monkeypatch.setattr(ecp5, "run", run)
    assert clocks_after("--route", status=1).keys() == presets.ROUTING.keys() - {"tiny"}
    assert "FAILED to route tiny: no room" in capsys.readouterr().out


@pytest.mark.parametrize("words", ["--refresh", "--only fast"])
def test_route_with_nothing_to_route_is_refused(clocks_after, words):
    assert clocks_after(f"--route {words}", status=2) == {}


def test_readme_sets_the_routed_times_beside_the_bare_round_and_the_estimates():
    assert "ECP5 is" not in shipped_tables.times(SHIPPED)
    compact, *others = SHIPPED
    cycles = {"keygen": Timing(8_000), "sign": Timing(160_000, 999), "verify": Timing(4_000)}
    compact = replace(
        compact,
        area=replace(compact.area, delay_ns=5 / presets.PERIOD_PER_DELAY),
        timings={"ML-DSA-87": cycles},
        routed=Routed("some router", {1: 70, 2: 99, 3: 80}, BARE),
    )
    table = shipped_tables.times([compact, *others])
    times = ["80.0", "122.0", "100 / 2,000 / 50", "200", "40 / 800 / 20"]
    assert row(table, "`compact`") == ["ML-DSA-87", *times]
    assert row(table, "`falcon-tiny`")[:4] == ["Falcon-1024", "not routed", "", ""]
    assert table.endswith("by some router.")
