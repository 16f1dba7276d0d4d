"""Programs on the SoC's CPU: the two examples, and the figures of the benchmark."""

import re
import runpy
from dataclasses import replace

import pytest

from signet import Device
from signet.backends.soc.simulator import Board
from signet.flow import sources
from signet.flow.soc import design, firmware
from signet.measure.bench.inputs import Signed
from signet.measure.known_answers import vectors as vector_files
from signet.measure.soc import bench, stopwatch
from signet.measure.soc.bench_report import Report
from signet.measure.soc.stopwatch import Function, Slot, Stopwatch
from verification.support import reference
from verification.support.reference import ML_DSA_44, ML_DSA_65, ML_DSA_87


@pytest.mark.parametrize("program", firmware.PROGRAMS)
def test_committed_image_is_fresh(program):
    is_fresh = firmware.compiled(program) == firmware.path(program).read_text()
    assert is_fresh, "run `make firmware`"


def test_secure_boot_example(capsys):
    runpy.run_path(str(sources.ROOT / "examples" / "secure_boot" / "run.py"))["main"]()
    _size, booted, *refused = capsys.readouterr().out.splitlines()
    assert re.fullmatch(r"The signed image: loader: verified, .*; application: running", booted)
    assert [line.partition(": loader: refused ")[2] for line in refused] == [
        *["a wrong signature"] * 4,
        *("an older version", "a revoked key", "an unknown key"),
        *["a damaged image"] * 2,
    ]


@pytest.fixture(scope="module")
def watch():
    image = firmware.image(stopwatch.PROGRAM)
    with Board(design.engine(), image, max(design.BAUD_RATES)) as board:
        yield Stopwatch(board)


def codesign(watch, alg, pk, message, signature, context=b""):
    watch.put(Slot.PUBLIC_KEY, pk)
    watch.put(Slot.SIGNATURE, signature)
    return watch.call(Function.CODESIGN, alg, message, context).ok


def test_codesign_verifies(watch):
    """The benchmark's test has ML-DSA-87."""
    for alg in (ML_DSA_65, ML_DSA_44):
        signature = reference.sign(alg, b"message", b"context")
        assert codesign(watch, alg, reference.keys(alg)[0], b"message", signature, b"context")
    assert not watch.call(Function.CODESIGN, ML_DSA_44, b"massage", b"context").ok


@pytest.mark.extended
def test_codesign_on_the_edge_cases(watch, vectors):
    edges = vector_files.read(vectors / "mldsa-edge.jsonl.gz")
    verdicts = []
    for case in edges:
        if case.value("params", str) == ML_DSA_44.name and "sig" in case:
            verdicts.append(codesign(watch, ML_DSA_44, *map(case.data, ("pk", "msg", "sig"))))
            assert verdicts[-1] == case.value("valid", bool, True), case.value("reason", str)
    assert set(verdicts) == {True, False}


def test_figures_hold_on_a_message_of_four_attempts(watch):
    """The mean is 3.9. `signet bench --device soc` has the whole set."""
    pk, sk = reference.keys(ML_DSA_87, bench.SEED)
    with Device.open("soc") as soc, Device.open(preset=design.engine()) as bare:
        with bench.inputs.Maker(bare) as maker:
            message = maker.with_attempts(ML_DSA_87, 4).message
        signature = reference.scheme(ML_DSA_87).sign(sk, message, deterministic=True)
        signed = Signed(pk, sk, message, signature)
        keygen = next(bench.exchanges(soc, bare, signed))
        calls = list(bench.calls(watch, bare, [signed]))

    cycles = {call.name: call.total for call in calls}
    assert keygen.total <= 1_200_000 and cycles["sign"] <= 90_000 and cycles["verify"] <= 37_000
    assert keygen.uart + keygen.firmware + keygen.engine == pytest.approx(keygen.total, rel=0.002)
    assert all(1 < call.ratio <= 1.25 for call in calls if call.name != "codesign")
    assert 0.17 < bench.cycles_per_byte(watch) <= 0.35
    assert cycles["codesign"] > cycles["verify"]

    report = Report(design.engine(), design.DEFAULT_BAUD, [keygen], calls, "one message")
    assert report.json()["ok"] and "within its limits" in report.text()
    slow = Report(report.build, report.baud, [keygen._replace(total=1_200_001)], calls)
    assert not slow.ok and "OVER THE LIMIT: Key generation" in slow.text()
    for change in ({"cycles_per_byte": 0.36}, {"calls": [calls[0]._replace(engine=9_000)]}):
        assert not replace(report, **change).ok
