"""The benchmark counts as it says, and the default preset keeps to its limits in cycles."""

import json
import random
from dataclasses import replace

import pytest

from signet import InputError, bench, presets
from signet.bench import floor, measure


@pytest.fixture(scope="module")
def report(request, device):
    """On the public messages if all vectors are wanted, or else on picked ones."""
    every_vector = request.config.getoption("--all-vectors")
    folder = request.config.getoption("--vectors")
    return bench.run(device, folder if every_vector and folder.is_dir() else None)


def test_preset_is_within_its_limits(report):
    assert report.ok, report.text()


def test_figures(report, alg):
    figures = json.loads(json.dumps(report.json()))["algorithms"][alg.name]
    signing = figures["sign"]
    assert round(signing["attempts"], 2) == floor.EXPECTED_ATTEMPTS[alg.name]
    assert signing["single_attempt_cycles"] < signing["cycles"] < signing["max_cycles"]
    assert signing["wipe_cycles"] > figures["verify"]["wipe_cycles"] == 0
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
    narrow = replace(presets.COMPACT, keccak_cores=1, multipliers=4)
    assert floor.cycles(narrow, "ML-DSA-87") == (324 * 24, 170_000 / 4, 41_000 / 4)
    vast = replace(presets.COMPACT, keccak_cores=1000, multipliers=1000)
    assert floor.cycles(vast, "ML-DSA-87") == (940, 1198, 902)


@pytest.mark.parametrize("success", [0.15, 0.4])
def test_picked_messages_have_the_expected_mean(alg, success):
    draw = random.Random(1).random

    def candidates():
        while True:
            attempts = 1
            while draw() > success:
                attempts += 1
            yield measure.Signed(b"", b"", b"", measure.Run(0, attempts, 0, {}))

    attempts = [signed.run.attempts for signed in measure.pick(candidates(), alg)]
    assert sum(attempts) / len(attempts) == floor.EXPECTED_ATTEMPTS[alg.name]


def test_folder_without_the_messages_is_an_error(device, tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*mldsa-benchmark"):
        bench.run(device, tmp_path)
