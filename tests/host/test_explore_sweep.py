"""Sweeps that really simulate and synthesize, on the smallest designs."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from distributed import Client

from signet.flow import cache, toolchain
from signet.measure import samples
from signet.measure.explore import answers, measure, results, space
from signet.measure.explore.space import Build
from signet.spec import presets
from signet.spec.errors import SignetError
from tests.command_line import COMMAND, refuse, run


def wait_for(condition, what):
    deadline = time.monotonic() + 600
    while not (value := condition()):
        assert time.monotonic() < deadline, what
        time.sleep(0.1)
    return value


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """An empty cache, on a machine that has the tools installed."""
    programs = toolchain.VERILATOR.find("c++"), toolchain.YOSYS.find("yosys")
    monkeypatch.setenv(toolchain.SETTING, os.pathsep.join(str(each.parent) for each in programs))
    monkeypatch.setenv(cache.SETTING, str(tmp_path / "cache"))


@pytest.fixture
def cluster(tmp_path, own_cache):
    """A scheduler and two workers, each in a folder and with a cache of its own."""

    def start(name, *words):
        folder = tmp_path / name
        folder.mkdir()
        environment = {**os.environ, cache.SETTING: str(folder / "cache"), "TMPDIR": str(folder)}
        words = [*words, "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *words], cwd=folder, env=environment, process_group=0
        )
        stack.callback(stop, process)
        return process

    with ExitStack() as stack:
        start("scheduler", "scheduler", "--port", "0", "--scheduler-file", "address.json")
        file = tmp_path / "scheduler/address.json"
        text = wait_for(lambda: file.exists() and file.read_text(), "the scheduler starts")
        address = json.loads(text)["address"]
        workers = {name: start(name, "worker", address, "--nthreads", "1") for name in "ab"}
        with Client(address) as client:
            client.wait_for_workers(2, timeout=300)
        yield address, workers


def stop(process):
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.mark.extended
def test_sweep_outlives_a_worker_and_is_kept(tmp_path, cluster):
    address, workers = cluster
    words = "explore --only --measure --alg ntt-256 --json --sweep Butterflies=2,3"
    command = [*COMMAND, *words.split(), "--scheduler", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as sweep:
        at_work = wait_for(lambda: [*tmp_path.glob("?/cache/synthesis/*")], "synthesis starts")
        stopped = at_work[0].parents[2].name
        stop(workers.pop(stopped))
        report = json.loads(sweep.communicate(timeout=900)[0])
    good, bad = report["builds"]
    assert sweep.returncode == 1
    assert "not 3" in bad["failure"]
    assert (good["area"]["dsp"], report["recommendation"]["cycles"]) == (10, 527)
    finished = tmp_path.glob("*/cache/synthesis/*/.complete")
    assert [path.parents[3].name for path in finished] == [*workers]

    # The one who asked has kept the result, and needs no worker for it again.
    stop(workers.popitem()[1])
    again = run(tmp_path, words.removesuffix(",3"), "--scheduler", address)
    assert (again.status, json.loads(again.out)["builds"]) == (0, [good])


def test_failed_build_is_shown_and_tried_again(tmp_path):
    words = "explore --only --sweep Lanes=3 --out out --force"
    result = run(tmp_path, words)
    assert result.status == 1
    assert "FAILED compact+Lanes=3" in result.out and "Lanes must be 2, 4 or 8" in result.out
    assert ",failed," in (tmp_path / "out/results.csv").read_text("utf-8")
    (build,) = space.sweep(None, {"Lanes": [3]})
    assert results.cached(build, public_vectors=False) is None


def test_bad_scheduler_address(tmp_path):
    words = "explore --only --sweep Lanes=3 --scheduler nonsense://"
    refuse(tmp_path, words, cause="no Dask scheduler")


def test_worker_with_other_rtl_refuses():
    with pytest.raises(SignetError, match="other RTL"):
        measure.run(Build("tiny"), "another hash", None)


@pytest.mark.qtesla
def test_packaged_answers(device):
    assert answers.check(device, None) == 3 * 4 + 2 * 2 + 4 * 4


def test_wrong_answer_fails_a_build(device, monkeypatch):
    monkeypatch.setattr(samples, "MESSAGE", b"another")
    with pytest.raises(SignetError, match="wrong answer: ML-DSA-44 signature"):
        answers.check(device, None)


def test_standard_sweep_has_the_presets_and_no_build_twice():
    assert len({build.key for build in space.STANDARD}) == len(space.STANDARD) >= 24
    assert {preset.name for preset in presets.PRESETS} < {build.name for build in space.STANDARD}


def test_standard_sweep_is_shipped_whole():
    shipped = results.read(str(results.SHIPPED))
    assert [each.build for each in shipped] == [*space.STANDARD]
    assert all(each.public_vectors and each.known_answers and each.area for each in shipped)
