"""Falcon's verdicts, held to the public vectors and to PQClean, and what the host refuses."""

import gzip
import io
import json
import random

import pytest

from signet import Device, EngineError, InputError
from signet.measure import bench
from signet.measure.known_answers import kat
from signet.measure.known_answers import vectors as vector_files
from signet.spec import presets
from signet.spec.algorithms import FALCON
from verification.support.falcon_reference import (
    FALCON_512,
    FORMATS,
    pqclean,
    pqclean_verdict,
    signed,
)
from verification.support.reference import ML_DSA_44, SEED, flip

pytestmark = pytest.mark.falcon

# The cases of each file, and the step between those of a sample.
FILES = {
    "vectors/falcon-r3-kat": (200, 13),
    "vectors/falcon-r3-formats": (120, 1),
    "vectors/falcon-edge": (32, 1),
    "specs/falcon-512": (66, 1),
    "specs/falcon-1024": (66, 1),
}


@pytest.fixture(params=FALCON, ids=str)
def alg(request):
    return request.param


@pytest.fixture
def device(build, engine):
    """On the strict simulator, so that each build is compiled once."""
    return Device(engine, build)


def write(path, cases):
    lines = (json.dumps(case, default=bytes.hex) for case in cases)
    path.write_bytes(gzip.compress("\n".join(lines).encode(), compresslevel=1))
    return path


def assert_known_answers(device, path, step, folder):
    cases = [case.fields for case in vector_files.read(path)][::step]
    report = kat.run([write(folder / path.name, cases)], device)
    assert report.ok, report.text()
    assert report.json()["passed"] == len(cases)


@pytest.mark.also_full
@pytest.mark.parametrize("stalls", [0, 0.3])
@pytest.mark.parametrize("name", FILES)
def test_known_answers(request, device, engine, seed, vectors, tmp_path, name, stalls):
    path, (total, step) = vectors.parent / f"{name}.jsonl.gz", FILES[name]
    if not path.parent.is_dir():
        pytest.skip(f"there is no {path.parent}")
    assert len(vector_files.read(path)) == total
    engine.set_noise(seed, input_stalls=stalls, longest_stall=40, garbage=True)
    assert_known_answers(
        device, path, 1 if request.config.getoption("--all-vectors") else step, tmp_path
    )


@pytest.mark.odd_builds
def test_edge_cases_on_the_odd_builds(device, vectors, tmp_path):
    assert_known_answers(device, vectors / "falcon-edge.jsonl.gz", 1, tmp_path)


def test_no_file_is_left_out(vectors):
    found = {path.name for path in vectors.parent.glob("*/falcon*.jsonl.gz")}
    assert found <= {f"{name.partition('/')[2]}.jsonl.gz" for name in FILES}


@pytest.mark.parametrize("padded", [False, True], ids=["compressed", "padded"])
def test_fresh_signatures_from_pqclean(device, alg, padded):
    scheme = pqclean(alg, padded)
    pk, sk = scheme.generate_keypair()
    for length in (0, 1, 32, 500, 5000):
        msg = random.Random(length).randbytes(length)
        sig = scheme.sign(sk, msg)
        case = f"pk {pk.hex()}, sig {sig.hex()}"  # PQClean cannot be seeded.
        assert device.verify(alg.name.lower(), pk, io.BytesIO(msg), sig), case
        assert device.verify(alg, pk, msg, sig, format="padded" if padded else "compressed"), case
        assert not device.verify(alg, pk, msg + b"\0", sig), case


def mutate(data, draw):
    at = draw.choice([draw.randrange(len(data)), len(data) - 1 - draw.randrange(20)])
    match draw.randrange(6):
        case 0:
            return data[:at] + data[at + 1 :]
        case 1:
            return data[:at] + draw.randbytes(1) + data[at:]
        case 2:
            return (
                data[:at] + bytes([draw.choice([0, 255])]) * len(data[at : at + 3]) + data[at + 3 :]
            )
        case 3:
            return data[:at] + draw.randbytes(len(data) - at)
    return flip(data, at, draw.randrange(8))


def test_mutations_get_pqcleans_verdict(device, seed, alg):
    draw, case = random.Random(seed), signed(alg)
    verdicts = []
    for _ in range(120):
        pk, sig = case.pk, case.signature(draw.choice(["compressed", "padded"]))
        match draw.randrange(4):
            case 0:
                pk = mutate(pk, draw)
            case 1:  # PQClean takes both formats, and a length decides between them.
                sig = sig.rstrip(b"\0").ljust(draw.choice([0, alg.padded_signature_bytes]), b"\0")
                sig += bytes(draw.randrange(3) == 0)
            case _:
                sig = mutate(sig, draw)
        verdicts.append(pqclean_verdict(alg, pk, case.msg, sig))
        assert device.verify(alg, pk, case.msg, sig) == verdicts[-1], (pk.hex(), sig.hex())
    assert set(verdicts) == {True, False}


def test_mutations_of_the_constant_time_format(device, seed, alg):
    draw, case = random.Random(seed), signed(alg)
    for _ in range(40):
        sig = mutate(case.signature("ct"), draw)
        assert device.verify(alg, case.pk, case.msg, sig) == (sig == case.signature("ct"))


@pytest.mark.falcon(odd=True)
def test_keys_a_little_off_get_pqcleans_verdict(device, seed, alg):
    """A change of h by d adds d times s2 to s1. With s2 short enough, the norm passes its bound."""
    draw, case = random.Random(seed), signed(alg, length=alg.degree * 9 // 8 + 41 + 16)
    sig, verdicts = case.signature(), []
    for step in (*range(8), *draw.sample(range(8, 2**14), 4)):
        shift = 14 * draw.randrange(alg.degree)
        number = int.from_bytes(case.pk)
        field = ((number >> shift) + step) % 2**14
        pk = (number & ~((2**14 - 1) << shift) | field << shift).to_bytes(len(case.pk))
        verdicts.append(pqclean_verdict(alg, pk, case.msg, sig))
        assert device.verify(alg, pk, case.msg, sig) == verdicts[-1], (step, shift)
    assert verdicts[1] and not verdicts[7]


def test_key_of_the_wrong_length_is_invalid(device, alg):
    case = signed(alg)
    for pk in (b"", case.pk[1:], case.pk[:-1], case.pk + b"\0"):
        assert not device.verify(alg, pk, case.msg, case.signature())


def test_preset_is_within_its_limits(device):
    report = bench.run(device)
    assert report.ok, report.text()
    figures = json.loads(json.dumps(report.json()))
    assert list(figures["algorithms"]) == list(figures["clients"]) == ["Falcon-512", "Falcon-1024"]
    for name, operations in figures["algorithms"].items():
        verification, job = operations["verify"], figures["clients"][name]
        assert verification["floor"] < verification["cycles"] <= verification["limit"]
        assert verification["min_cycles"] <= job["message_cycles"] <= verification["max_cycles"]
        assert job["certificate_cycles"] >= job["message_cycles"] > 0
        assert f"{verification['cycles']:,.0f}" in report.text()
    assert "Falcon VER-HS" in report.text() and "ML-DSA" not in report.text()


def kat_case():
    case = signed(FALCON_512)
    sig, padded, ct = map(case.signature, FORMATS)
    sm = (len(sig) - 40).to_bytes(2) + case.nonce + case.msg + b"\x29" + sig[41:]
    fields = {"params": "Falcon-512", "pk": case.pk, "msg": case.msg, "valid": True}
    return fields | {"sig": sig, "sig_padded": padded, "sig_ct": ct, "sm": sm}


@pytest.mark.parametrize(
    ("field", "offset", "cause"),
    [
        ("sig", 50, "a valid signature was refused"),
        ("sig_padded", -1, "a valid padded signature was refused"),
        ("sig_ct", 50, "a valid ct signature was refused"),
        ("sm", 0, "signed message"),
        ("sm", 2, "a valid signed message was refused"),
        ("sm", 42, "holds another message"),
        ("sm", 51, "a valid signed message was refused"),
    ],
)
def test_kat_checks_every_encoding(device, tmp_path, field, offset, cause):
    good = kat_case()
    cases = [good, {**good, field: flip(good[field], offset, 4)}]
    (result,) = kat.run([write(tmp_path / "cases.gz", cases)], device).files
    assert result.passed == 1 and cause in result.failures[0][1]


def test_kat_holds_a_case_to_its_format(device, tmp_path):
    cases = [{**kat_case(), "format": format, "id": format} for format in ("compressed", "ct")]
    (result,) = kat.run([write(tmp_path / "cases.gz", cases)], device).files
    assert [name for name, _ in result.failures] == ["ct"]


PK, ONLY = bytes(897), "only verification is built for Falcon-512"
REFUSED = {
    "keygen": (lambda d: d.keygen("Falcon-512"), ONLY),
    "public key": (lambda d: d.public_key("Falcon-512", bytes(1281)), ONLY),
    "sign": (lambda d: d.sign("Falcon-512", SEED, b""), ONLY),
    "sign mu": (lambda d: d.sign_mu("Falcon-512", SEED, bytes(64)), ONLY),
    "load private": (lambda d: d.load_private_key("Falcon-512", SEED), ONLY),
    "load public": (lambda d: d.load_public_key("Falcon-512", PK), "no loaded keys"),
    "context": (lambda d: d.verify("Falcon-512", PK, b"", b"", b"c"), "takes no context"),
    "prehash": (lambda d: d.verify("Falcon-512", PK, b"", b"", prehash="SHA2-256"), "no pre-hash"),
    "mu": (lambda d: d.verify_mu("Falcon-512", PK, bytes(64), b""), "no external mu"),
    "internal": (lambda d: d.verify_internal("Falcon-512", PK, b"", b""), "no internal"),
    "format": (lambda d: d.verify("Falcon-512", PK, b"", b"", format="sm"), "choose from any"),
    "ML-DSA format": (lambda d: d.verify(ML_DSA_44, b"", b"", b"", format="ct"), "one signature"),
}


@pytest.mark.parametrize(("call", "cause"), REFUSED.values(), ids=REFUSED)
def test_what_falcon_lacks_is_named_before_any_command(call, cause):
    with pytest.raises(InputError, match=cause):
        call(Device(None, presets.FALCON_TINY))


def test_build_without_the_algorithm_says_so(build, device):
    with pytest.raises(EngineError, match=rf"{build.name} has no ML-DSA verification \(Verify=0\)"):
        device.verify(ML_DSA_44, bytes(1312), b"", bytes(2420))
    with Device.open() as compact, pytest.raises(EngineError, match=r"no Falcon \(Falcon=0\)"):
        compact.verify(FALCON_512, PK, b"", b"")
