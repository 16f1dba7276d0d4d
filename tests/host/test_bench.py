"""The benchmark counts as it says, and each preset keeps to its limits in cycles."""

import json
import random
from dataclasses import replace
from itertools import islice

import pytest

from signet import Device, InputError, SignetError
from signet.backends.sim.simulator import Simulator
from signet.measure import bench
from signet.measure.bench import floor, inputs, measure
from signet.spec import presets
from signet.spec.algorithms import ML_DSA
from signet.spec.ports import Op
from verification.support import builds


@pytest.fixture
def few_messages(monkeypatch):
    monkeypatch.setattr(inputs, "pick", lambda candidates, alg: list(islice(candidates, 2)))


@pytest.fixture(scope="module")
def report(request, device):
    """On the public messages, for which the limits are set, or without them on picked ones."""
    folder = request.config.getoption("--vectors")
    return bench.run(device, folder if folder.is_dir() else None)


@pytest.mark.also_full
@pytest.mark.every_preset
def test_preset_is_within_its_limits(report):
    """It takes minutes on the other presets, whose cycles test_cycles.py holds in CI."""
    assert report.ok, report.text()


def test_figures(report, alg):
    figures = json.loads(json.dumps(report.json()))["algorithms"][alg.name]
    signing = figures["sign"]
    assert round(signing["attempts"], 2) == floor.EXPECTED_ATTEMPTS[alg.name]
    assert signing["single_attempt_cycles"] < signing["cycles"] < signing["max_cycles"]
    assert signing["wipe_cycles"] > figures["verify"]["wipe_cycles"] == 0
    assert f"{figures['verify']['max_cycles']:,}" in report.text().partition("longest seen")[2]
    for operation in figures.values():
        assert operation["floor"] < operation["cycles"]
        assert 0.5 < max(operation["busy"].values()) <= 1
        assert f"{operation['cycles']:,.0f}" in report.text()


def test_figure_over_its_limit_fails(report):
    generous = dict.fromkeys(report.preset.limits.cycles, presets.Cycles(10**6, 10**6, 10**6))

    def with_limits(cycles):
        limits = replace(report.preset.limits, cycles=cycles)
        return replace(report, preset=replace(report.preset, limits=limits))

    assert with_limits(generous).ok
    failed = with_limits({**generous, "ML-DSA-65": presets.Cycles(10**6, 10**6, 100)})
    assert not failed.ok
    assert "OVER THE LIMIT: ML-DSA-65 verification" in failed.text()


def test_floor_is_set_by_the_scarcest_resource():
    narrow = presets.Preset("narrow", {"MatrixCores": 0, "NttStages": 2})
    assert floor.cycles(narrow, "ML-DSA-87") == (324 * 24, 170_000 / 4, 41_000 / 4)
    vast = presets.Preset("vast", {"MatrixCores": 1000, "MacMultipliers": 1000})
    assert floor.cycles(vast, "ML-DSA-87") == (940, 1198, 902)


@pytest.mark.parametrize("success", [0.15, 0.4])
def test_picked_messages_have_the_expected_mean(alg, success):
    draw = random.Random(1).random

    def candidates():
        while True:
            attempts = 1
            while draw() > success:
                attempts += 1
            yield inputs.Signed(b"", b"", b"", b"", attempts)

    attempts = [signed.attempts for signed in inputs.pick(candidates(), alg)]
    assert sum(attempts) / len(attempts) == floor.EXPECTED_ATTEMPTS[alg.name]


@pytest.mark.parametrize(
    ("lacking", "sent"),
    [
        (("KeyGen", "Sign"), Op.VERIFY),
        (("KeyGen", "Verify"), Op.SIGN),
        (("Sign", "Verify"), Op.KEYGEN),
    ],
)
def test_custom_build_is_asked_only_what_it_has(few_messages, lacking, sent):
    operations = set()

    # The default engine stands in for each build, which spares compiling them.
    class Watched(Simulator):
        def execute(self, command, packet):
            operations.add(command.op)
            return super().execute(command, packet)

    preset = presets.DEFAULT.with_parameters(dict.fromkeys(lacking, 0))
    with Device(Watched(presets.DEFAULT), preset) as device:
        report = bench.run(device)
    assert operations == {sent}
    figures = report.json()["algorithms"]["ML-DSA-87"]
    assert {name: each["limit"] for name, each in figures.items()} == {sent.name.lower(): None}
    assert report.ok and report.text().endswith("has no limits.")
    assert "  limit" not in report.text() and "loaded" not in report.text()


def test_build_with_both_schemes_reports_each(few_messages):
    with Device.open(preset=builds.MIXED) as device:
        report = bench.run(device)
    figures = report.json()
    assert list(figures["algorithms"]) == list(figures["clients"])
    assert [len(each) for each in figures["algorithms"].values()] == [3, 3, 3, 1, 1]
    assert "Cycles of ML-DSA-44 / ML-DSA-65 / ML-DSA-87," in report.text()
    assert "Cycles of Falcon-512 / Falcon-1024," in report.text()
    assert report.clients[ML_DSA[0]].signature_bytes == 2420


@pytest.mark.key_cache
def test_loaded_keys_are_reported_apart(device):
    alg = ML_DSA[0]
    with inputs.Maker(device) as maker:
        result = measure.run(device, alg, [maker.with_attempts(alg, 1)], None)
    report = bench.Report(device.preset, "one message", [result])
    for operation in {"sign", "verify"}.intersection(device.preset.operations):
        figures = report.json()["algorithms"][alg.name][operation]
        assert figures["loaded_cycles"] < figures["cycles"]
        assert f"{figures['load_cycles']:,.0f}" in report.text().partition("a loaded key")[2]


def test_wrong_answer_is_an_error_and_not_a_figure(device):
    alg = ML_DSA[0]
    signed = inputs.Maker(device).with_attempts(alg, 1)._replace(run=None)
    with pytest.raises(SignetError, match="sign gave the wrong answer for message 2"):
        measure.run(device, alg, [signed, signed._replace(message=b"another")], None)


def test_folder_without_the_messages_is_an_error(device, tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*mldsa-benchmark"):
        bench.run(device, tmp_path)
