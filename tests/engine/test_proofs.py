"""A sample of the formal proofs, and that the prover reports each way in which one can fail."""

import shutil
from dataclasses import replace

import pytest

from signet.flow import sources
from signet.spec.errors import ToolError
from verification.field import sweeps
from verification.proofs import catalogue, prover
from verification.proofs.faults import Fault

PROOFS = (*catalogue.CELLS, *catalogue.BUS, *catalogue.SCOREBOARD, *catalogue.FIELD)
FIRST = {proof.module: proof for proof in PROOFS if proof.faults}
FIFO = replace(FIRST["fifo"], faults={})


@pytest.fixture
def formal(tmp_path, monkeypatch):
    """Changes the queue's proof, in a copy."""
    folder = shutil.copytree(prover.FORMAL, tmp_path / "formal")
    monkeypatch.setattr(prover, "FORMAL", folder)
    monkeypatch.setattr(prover, "LONGEST_TRACE", 8)
    file = folder / "cells" / "fifo_proof.sv"
    return lambda old, new: file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize("module", ["fifo", "guarded", "ap_ctrl", "scoreboard", "montgomery"])
def test_proof_holds(module, tmp_path):
    assert prover.check(replace(FIRST[module], faults={}), tmp_path).findings == []


def test_every_proof_is_listed_with_a_fault_that_fits_the_rtl():
    written = {path.stem.removesuffix("_proof") for path in prover.FORMAL.rglob("*_proof.sv")}
    assert set(FIRST) == written
    rtl = sources.read() | sources.read_bus() | sources.read_ntt()
    faults = [fault for proof in PROOFS for fault in proof.faults.values()]
    for fault in (*faults, sweeps.DIGEST_FAULT, sweeps.PRODUCT_FAULT):
        assert fault.planted(rtl) != rtl


def test_fault_that_does_not_fit_is_refused():
    with pytest.raises(ToolError, match="must hold `push` once"):
        Fault("fifo", "push", "pop").planted(sources.read())


def test_wrong_design_fails_with_a_trace(tmp_path, monkeypatch):
    wrong = FIRST["fifo"].faults["ready_unless_full"].planted(sources.read())
    monkeypatch.setattr(sources, "read", wrong.copy)
    (finding,) = prover.check(FIFO, tmp_path).findings
    assert "fails in cycle 5" in finding
    assert "ready_o" in (tmp_path / prover.TRACE).read_text()


def test_true_claims_that_are_not_inductive_are_not_called_proved(formal, tmp_path):
    formal("`LEMMA(stored", "// ")
    (finding,) = prover.check(FIFO, tmp_path / "work").findings
    assert "a lemma may be missing" in finding


def test_assumption_that_leaves_nothing_to_prove_is_found(formal, tmp_path):
    formal("endmodule", "`ASSUME(!valid_i) endmodule")
    findings = prover.check(FIRST["fifo"], tmp_path / "work").findings
    assert findings[0] == "follows_into_a_full_queue is not reached"
    assert "order_is_kept misses" in findings[1]


def test_pipeline_that_is_unrolled_too_little_is_found(tmp_path):
    short = replace(FIRST["montgomery"], cycles=2, faults={})
    assert prover.check(short, tmp_path).findings == ["takes_the_largest is not reached"]
