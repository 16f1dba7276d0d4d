"""A sample of `make fuzz`, and a planted fault for each of its targets to find."""

from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from signet.measure.known_answers import vectors as vector_files
from signet.pki import containers, image
from signet.spec import algorithms
from signet.spec.ports import Status
from verification.fuzz import (
    campaign,
    falcon,
    framing,
    images,
    mldsa,
    qtesla,
    qtesla_model,
    readers,
    registers,
    serial,
)
from verification.fuzz.campaign import Finding
from verification.fuzz.engine import with_noise
from verification.support import hosted_firmware, peripheral


def fuzz_engine(case, engine, build, count, monkeypatch):
    """Returns the outcomes, once an engine that calls everything valid has been found out."""
    run = partial(campaign.run, partial(with_noise, case, engine, build), count, seed=1)
    outcomes, honest = run(), engine.execute_bursts

    def lenient(*arguments):
        reply = honest(*arguments)
        return replace(reply, status=Status.OK) if reply.status == Status.INVALID else reply

    monkeypatch.setattr(engine, "execute_bursts", lenient)
    with pytest.raises(Finding):
        run()
    return outcomes.keys()


@pytest.mark.every_preset(sample=True)
def test_ml_dsa_decoders(engine, build, monkeypatch):
    assert fuzz_engine(mldsa.case, engine, build, 40, monkeypatch) >= {"valid", "invalid"}


@pytest.mark.falcon
def test_falcon_decoders(engine, build, monkeypatch):
    assert fuzz_engine(falcon.case, engine, build, 40, monkeypatch) == {"valid", "invalid"}


@pytest.mark.qtesla
def test_qtesla_decoders(engine, build, monkeypatch):
    assert fuzz_engine(qtesla.case, engine, build, 10, monkeypatch) >= {"valid", "invalid"}


@pytest.mark.key_cache
def test_framing(engine, build, monkeypatch):
    outcomes = fuzz_engine(framing.case, engine, build, 150, monkeypatch)
    assert outcomes >= {"ok", "invalid", "input short", "input long", "bad command"}


@pytest.mark.parametrize("alg", algorithms.QTESLA, ids=str)
def test_qtesla_model_on_a_public_vector(vectors, alg):
    path = vectors.parent / "specs" / f"qtesla-{alg.name[7:]}.jsonl.gz"
    if not path.is_file():
        pytest.skip(f"there is no {path}")
    case = vector_files.read(path)[0]
    pk, msg, sig = map(case.data, ("pk", "msg", "sig"))
    assert qtesla_model.verify(alg, pk, msg, sig)
    assert not qtesla_model.verify(alg, pk, msg + b"!", sig)


def test_registers(monkeypatch):
    driver = peripheral.Driver(peripheral.library(), 1, stall_percent=20)
    run = partial(campaign.run, partial(registers.case, driver), 40, seed=1)
    assert {"abort while busy", "zeroize while busy"} <= run().keys()
    read = driver.library.signet_io_read
    monkeypatch.setattr(driver.library, "signet_io_read", lambda base, at: read(base, at & 0x7FF))
    with pytest.raises(Finding, match="the refusal of a read"):
        run()


@pytest.fixture
def fuzz_firmware(tmp_path):
    def run(name=None, right="", wrong=""):
        files = list(hosted_firmware.FILES)
        for index, file in enumerate(files):
            if file.name == name:
                files[index] = tmp_path / name
                files[index].write_text(file.read_text().replace(right, wrong))
        with closing(hosted_firmware.Firmware(hosted_firmware.build(tmp_path, files))) as line:
            return campaign.run(partial(serial.case, line), 60, seed=1).keys()

    return run


def test_firmware(fuzz_firmware):
    assert fuzz_firmware() >= {"done", "released", "bad request", "out of order"}


@pytest.mark.extended
@pytest.mark.parametrize(
    ("name", "right", "wrong", "symptom"),
    [
        ("frame.c", "== parser->capacity", "> parser->capacity", "AddressSanitizer|answered"),
        ("frame.c", "parser->crc == CRC_RESIDUE", "true", "requests answered"),
        ("server.c", "OK && held.stage == VERIFYING", "ERR_INVALID", "data with status"),
    ],
    ids=["overrun", "crc", "release"],
)
def test_planted_fault_in_the_firmware_is_found(fuzz_firmware, name, right, wrong, symptom):
    with pytest.raises(Finding, match=symptom):
        fuzz_firmware(name, right, wrong)


def test_key_reader(monkeypatch):
    assert campaign.run(readers.key_case, 500, seed=1).keys() >= {"read", "refused"}
    monkeypatch.setattr(containers, "whole_bytes", lambda bits: bits.native)
    with pytest.raises(Finding, match="bytes being in its file"):
        campaign.run(readers.key_case, 5000, seed=1)


def test_certificate_reader(device, monkeypatch):
    run = partial(campaign.run, partial(readers.certificate_case, device), seed=1)
    assert run(150).keys() >= {"valid", "invalid", "refused"}
    monkeypatch.setattr(containers, "require_der", lambda der: None)
    with pytest.raises(Finding, match="a changed certificate that is valid"):
        run(1000)


def test_reader_of_images(monkeypatch):
    with images.target() as case:
        assert campaign.run(case, 500, seed=1).keys() >= {"read", "refused"}
        monkeypatch.setattr(image, "_COUNTER", 0x51)
        with pytest.raises(Finding):
            campaign.run(case, 500, seed=1)
