"""The commands that report on the engine: kat, bench, synth and export."""

import gzip
import json
import shutil

import pytest
from dilithium_py.ml_dsa import ML_DSA_44

from signet.flow import sources, synth
from signet.flow.synth import ecp5
from signet.spec import presets
from tests.command_line import LEVELS, SEED, refuse, run, succeed


def write_cases(path, cases):
    path.write_bytes(gzip.compress("".join(json.dumps(case) + "\n" for case in cases).encode()))


def test_kat_counts_cases_and_fails_on_a_wrong_answer(tmp_path, device):
    pk, sk = ML_DSA_44.key_derive(SEED)
    good = {"id": "good", "params": "ML-DSA-44", "seed": SEED.hex(), "pk": pk.hex(), "sk": sk.hex()}
    write_cases(tmp_path / "good.gz", [good])
    write_cases(tmp_path / "bad.gz", [{**good, "id": "wrong-seed", "seed": SEED[::-1].hex()}])
    assert "1 passed, 0 failed" in succeed(tmp_path, "kat good.gz").out
    result = run(tmp_path, "kat good.gz bad.gz")
    assert result.status == 1 and "wrong-seed" in result.out
    result = run(tmp_path, "kat good.gz bad.gz --json")
    assert (result.status, json.loads(result.out)["failed"]) == (1, 1)
    refuse(tmp_path, "kat good.gz lost.gz", cause="lost.gz")


def test_bench_reports_on_the_given_messages(tmp_path, device, vectors):
    with gzip.open(vectors / "mldsa-benchmark.jsonl.gz") as lines:
        cases = [json.loads(line) for line in lines]
    sample = [next(case for case in cases if case["params"] == level) for level in LEVELS]
    write_cases(tmp_path / "sample.gz", sample)
    result = run(tmp_path, "bench --json --vectors sample.gz")
    assert result.status == (0 if json.loads(result.out)["ok"] else 1)
    assert "sample.gz" in result.out and all(level in result.out for level in LEVELS)


@pytest.mark.parametrize(("excess", "status"), [(0, 0), (1, 1)])
def test_synth_fails_over_a_limit(tmp_path, monkeypatch, excess, status):
    lut = presets.COMPACT.limits.lut + excess

    # Synthesis takes minutes; this test is about what the command does with its report.
    def measured(preset, modules):
        return synth.Report(preset, "Yosys", lut, 1, 1, 1, 1.0, {}, [], tmp_path / "log")

    monkeypatch.setattr(synth, "run", measured)
    result = run(tmp_path, "synth --preset compact --json")
    assert (result.status, json.loads(result.out)["lut"]) == (status, lut)
    assert f"{lut:,}" in run(tmp_path, "synth --preset compact").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--seed 2", "need --target ecp5"),
        ("--seed 0", "need --target ecp5"),
        ("--seed 2 --target asic", "need --target ecp5"),
        ("--seed 2 --soc", "need --target ecp5"),
        ("--bare-round", "need --target ecp5"),
        ("--bare-round --target asic", "need --target ecp5"),
        ("--bare-round --target ecp5 --preset tiny", "has no parameters"),
        ("--bare-round --target ecp5 --param Lanes=4", "has no parameters"),
        ("--seed 0 --target ecp5", "the seed must be from 1"),
    ],
)
def test_options_of_routing_are_refused_before_any_work(tmp_path, monkeypatch, words, cause):
    monkeypatch.delattr(synth.yosys, "run")
    refuse(tmp_path, f"synth {words}", cause=cause)


@pytest.mark.parametrize(
    ("words", "asked"),
    [("--preset tiny", ("tiny", 1)), ("--bare-round --seed 3", ("bare-round", 3))],
)
def test_synth_routes_what_was_asked(tmp_path, monkeypatch, words, asked):
    def routed(preset, design, seed):
        return ecp5.Report(preset, "nextpnr", 50, {}, 1, [], [], tmp_path / "log", seed)

    monkeypatch.setattr(ecp5, "_run", routed)
    report = json.loads(succeed(tmp_path, f"synth --target ECP5 --json {words}").out)
    assert (report["preset"], report["seed"]) == asked


def test_export_writes_the_rtl_once(tmp_path):
    assert "ip/signet" in succeed(tmp_path, "export --all-files --out ip/signet").out
    out = tmp_path / "ip/signet"
    listed = (out / sources.FILE_LIST).read_text().split()
    assert {name: (out / name).read_bytes() for name in listed}.items() >= sources.read().items()
    (out / listed[-1]).write_text("edited")
    (out / listed[0]).unlink()
    refuse(tmp_path, "export --out ip/signet", cause="already exists")
    succeed(tmp_path, "export --all-files --out ip/signet --force")
    assert {name: (out / name).read_bytes() for name in listed}.items() >= sources.read().items()


def test_a_failed_export_leaves_nothing(tmp_path):
    (tmp_path / "out/LICENSE").mkdir(parents=True)
    refuse(tmp_path, "export --out out --force", cause="is a directory")
    refuse(tmp_path, "export --out=", cause="cannot make the folder")


def test_export_never_overwrites_its_sources(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "RTL", shutil.copytree(sources.RTL, tmp_path / "rtl"))
    refuse(tmp_path, "export --out rtl --force", cause="same file")
