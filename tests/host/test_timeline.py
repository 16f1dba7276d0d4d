"""The timeline shows the cycles that the engine counted."""

import pytest

from signet.measure.bench import timeline
from signet.spec import presets
from signet.spec.algorithms import ML_DSA
from signet.spec.ports import BEAT_BYTES, UNITS
from tests.command_line import refuse, succeed


def test_samples_agree_with_the_counters(device):
    alg = ML_DSA[0]
    recorded = timeline.record(presets.DEFAULT, alg, "keygen")
    device.keygen(alg, bytes(32))
    assert recorded.cycles + 1 == device.cycles  # which counts the cycle of acceptance too
    assert {unit: sum(recorded.profile[unit]) for unit in UNITS} == device.busy
    assert sum(recorded.profile["input"]) == 32 // BEAT_BYTES


def test_signing_is_the_default_and_its_picture_is_reproducible():
    recorded = timeline.record(presets.DEFAULT, ML_DSA[0])
    picture = recorded.draw("svg")
    assert picture == recorded.draw("svg")
    assert b"attempt 3 ends" in picture and b"attempt 4" not in picture
    assert all(f">{unit}<".encode() in picture for unit in UNITS)


def test_falcon_is_drawn_on_a_build_that_has_it(tmp_path):
    for options in ("--alg Falcon-512", "--preset falcon-tiny"):
        out = succeed(tmp_path, f"bench --timeline a.svg --force {options}").out
        assert out.startswith("falcon-tiny: Falcon-512 verification")


def test_columns_hold_the_share_of_busy_cycles():
    samples = [True] * 5 + [False] * 3 + [True]
    assert timeline.duty(samples, 5) == ([1, 0.5, 0, 1], [0, 4, 6, 8, 9])
    assert timeline.duty(samples, 100) == ([1, 0, 1], [0, 5, 8, 9])


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<?xml"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")]
)
def test_suffix_picks_the_format_and_only_force_overwrites(tmp_path, device, name, start):
    (tmp_path / name).write_text("mine")
    command = f"bench --timeline {name} --operation verify --alg ml-dsa-44"
    refuse(tmp_path, command, cause="already exists")
    assert "ML-DSA-44 verification" in succeed(tmp_path, f"{command} --force").out
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--timeline a.jpg", "must end in"),
        ("--timeline a.svg --json", "leave out"),
        ("--timeline a.svg --operation sign-loaded", "compact has no sign-loaded"),
        ("--timeline a.svg --preset verify-tiny --operation sign", "choose from verify"),
        ("--timeline a.svg --preset tiny --alg Dilithium2", "tiny has no Dilithium2"),
        ("--alg ML-DSA-44", "need --timeline"),
    ],
)
def test_refusals(tmp_path, options, cause):
    refuse(tmp_path, f"bench {options}", cause=cause)
