"""qTESLA through the device and the commands: the public answers, round trips and refusals."""

import gzip
import io
import json
import random

import pytest

from signet import BadKeyError, Device, EngineError, InputError, SignetError
from signet.measure import bench
from signet.measure.bench import qtesla
from signet.measure.known_answers import kat
from signet.measure.known_answers import vectors as vector_files
from signet.spec import presets
from signet.spec.algorithms import QTESLA, QTESLA_WARNING
from tests.command_line import mode, refuse, run, succeed
from verification.support import builds
from verification.support.qtesla_reference import QTESLA_I, trivial
from verification.support.reference import DETERMINISTIC, SEED, flip

pytestmark = pytest.mark.qtesla

# The cases of the four sets in each file, and the step between those of a sample.
FILES = {
    **{f"qtesla-{name}": (15, 15) for name in ("I", "II", "III", "V")},
    "qtesla-corner": (44, 4),
    "qtesla-verify": (24, 1),
}
WARNING = f"warning: {QTESLA_WARNING}\n"


@pytest.fixture(params=QTESLA, ids=str)
def alg(request):
    return request.param


@pytest.fixture
def device(build, engine):
    return Device(engine, build)


@pytest.fixture
def specs(request):
    folder = request.config.getoption("--vectors").resolve().parent / "specs"
    if not folder.is_dir():
        pytest.skip(f"there is no {folder}, so qTESLA is held to no other implementation")
    return folder


def assert_known_answers(device, path, step, folder):
    names = [*map(str, QTESLA)]
    cases = [case.fields for case in vector_files.read(path) if case.fields["params"] in names]
    assert len(cases) == FILES[path.name.removesuffix(".jsonl.gz")][0]
    text = "\n".join(map(json.dumps, cases[::step]))
    (folder / path.name).write_bytes(gzip.compress(text.encode(), compresslevel=1))
    report = kat.run([folder / path.name], device)
    assert report.ok, report.text()
    assert report.json()["passed"] == len(cases[::step])


@pytest.mark.parametrize("stalls", [0, 0.3])
@pytest.mark.parametrize("name", FILES)
def test_known_answers(request, device, engine, seed, specs, tmp_path, name, stalls):
    option = request.config.getoption
    every = option("--all-vectors") and (not stalls or option("--builds") == "all")
    engine.set_noise(
        seed, input_stalls=stalls, output_stalls=stalls, longest_stall=40, garbage=True
    )
    step = 1 if every else FILES[name][1]
    assert_known_answers(device, specs / f"{name}.jsonl.gz", step, tmp_path)


@pytest.mark.odd_builds
def test_known_answers_on_the_odd_builds(device, engine, seed, specs, tmp_path):
    engine.set_noise(seed, input_stalls=0.2, output_stalls=0.2, longest_stall=40, garbage=True)
    for name, step in (("qtesla-corner", 11), ("qtesla-verify", 2)):
        assert_known_answers(device, specs / f"{name}.jsonl.gz", step, tmp_path)


def test_round_trip(device, alg):
    pk, sk = device.keygen(alg.name.lower(), SEED)
    assert (len(pk), len(sk)) == (alg.public_key_bytes, alg.private_key_bytes)
    assert device.attempts >= 2 and device.wipe_cycles > 0
    sig = device.sign(alg, sk, io.BytesIO(b"message"), rnd=SEED)
    assert len(sig) == alg.signature_bytes and device.attempts >= 1 and device.wipe_cycles > 0
    assert device.verify(alg, pk, b"message", sig)
    assert device.wipe_cycles == 0
    assert not device.verify(alg, pk, b"massage", sig)
    for offset in (0, -1):
        assert not device.verify(alg, pk, b"message", flip(sig, offset))
    assert not device.verify(alg, flip(pk, -1), b"message", sig)
    for wrong_pk, wrong_sig in ((pk[:-8], sig), (pk + b"\0", sig), (pk, sig[:-1]), (pk, sig * 2)):
        assert not device.verify(alg, wrong_pk, b"message", wrong_sig)
        assert device.cycles == 0


def test_signing_is_hedged_unless_rnd_is_given(device):
    _, sk = device.keygen(QTESLA_I)
    assert len({device.sign(QTESLA_I, sk, b"", rnd=rnd) for rnd in [None, DETERMINISTIC] * 2}) == 3


def test_every_message_length_near_a_block(device, alg):
    rate = 168 if alg.degree < 1024 else 136
    lengths = [0, 1, 8, rate - 1, rate, rate + 1, 2 * rate, 20_001]
    for length in (*lengths, *(range(2, 180) if alg == QTESLA_I else ())):
        case = trivial(alg, random.Random(length).randbytes(length))
        assert device.verify(alg, case.pk, case.msg, case.sig), length
    case = trivial(alg, bytes(20_001))
    assert not device.verify(alg, case.pk, flip(case.msg, -1), case.sig)


def test_signing_hashes_a_message_as_verification_does(device):
    pk, sk = device.keygen(QTESLA_I, SEED)
    for length in (0, 1, 7, 8, 9, 167, 168, 169, 20_001):
        msg = random.Random(length).randbytes(length)
        sig = device.sign(QTESLA_I, sk, msg, rnd=DETERMINISTIC)
        assert device.verify(QTESLA_I, pk, msg, sig), length


def test_what_the_device_refuses(device):
    alg, case, sk = QTESLA_I, trivial(QTESLA_I, b""), bytes(QTESLA_I.private_key_bytes)
    for cause, call in (
        ("takes no context", lambda: device.sign(alg, sk, b"", context=b"!")),
        ("takes no context", lambda: device.verify(alg, case.pk, b"", case.sig, context=b"!")),
        ("no pre-hash", lambda: device.sign(alg, sk, b"", prehash="SHA2-256")),
        ("no external mu", lambda: device.sign_mu(alg, sk, bytes(64))),
        ("no external mu", lambda: device.verify_mu(alg, case.pk, bytes(64), case.sig)),
        ("no internal interface", lambda: device.sign_internal(alg, sk, b"")),
        ("one signature format", lambda: device.verify(alg, case.pk, b"", case.sig, format="ct")),
        ("rnd must be 32", lambda: device.sign(alg, sk, b"", rnd=b"")),
        ("only in key generation", lambda: device.public_key(alg, sk)),
        ("no loaded keys", lambda: device.load_private_key(alg, sk)),
        ("no loaded keys", lambda: device.load_public_key(alg, case.pk)),
    ):
        with pytest.raises(InputError, match=cause):
            call()
    with pytest.raises(BadKeyError, match="a qTESLA-I private key is 1216 bytes, not 32"):
        device.sign(alg, SEED, b"")


def test_build_without_it_says_so():
    with Device.open() as compact, pytest.raises(EngineError, match=r"no qTESLA \(QTesla=0\)"):
        compact.keygen(QTESLA_I)
    assert presets.default_for(QTESLA) is presets.FULL
    assert presets.default_for(builds.MIXED.algorithms) == builds.MIXED


def test_benchmark_has_the_expected_means(build, device):
    report = bench.Report(build, "", [qtesla.run(device, QTESLA_I, None)])
    figures = json.loads(json.dumps(report.json()))["algorithms"]["qTESLA-I"]
    assert [each["attempts"] for each in figures.values()] == [3.0, 7.1, 0]
    assert [each["limit"] for each in figures.values()] == [60_412, 41_514, 6_545]
    assert report.ok and QTESLA_WARNING in report.text() and "case 0 is left out" in report.text()


def test_benchmark_checks_and_reports_case_0(build, device, specs, monkeypatch):
    monkeypatch.setattr(bench.inputs, "with_mean", lambda candidates, *_: [next(candidates)])
    case = qtesla.first_case(specs.parent / "vectors", QTESLA_I)
    report = bench.Report(build, "", [qtesla.run(device, QTESLA_I, case)])
    assert "Case 0 takes 2 draws and 5 attempts." in report.text()
    case.fields["rnd"] = SEED.hex()
    with pytest.raises(SignetError, match="wrong answer for qTESLA-I/0"):
        qtesla.run(device, QTESLA_I, case)


@pytest.fixture
def folder(build, tmp_path):
    Device.open(preset=build).close()  # A first use would say that it compiles.
    words = f"keygen --alg qtesla-i --key key --pub pub --seed {SEED.hex()}"
    assert succeed(tmp_path, words).err == WARNING
    for name in ("one", "two"):
        (tmp_path / name).write_text(name)
    return tmp_path


def test_commands_with_raw_keys_and_several_files(folder, device):
    pk, sk = device.keygen(QTESLA_I, SEED)
    assert [(folder / name).read_bytes() for name in ("pub", "key")] == [pk, sk]
    assert mode(folder / "key") == 0o600
    signed = succeed(folder, "sign --alg qTESLA-I --key key --deterministic one two")
    assert signed.err == WARNING and "loaded" not in signed.out
    assert (folder / "two.sig").read_bytes() == device.sign(QTESLA_I, sk, b"two", rnd=DETERMINISTIC)
    assert succeed(folder, "verify --alg qTESLA-I --pub pub one two").err == WARNING
    (folder / "one").write_text("changed")
    (folder / "two.sig").write_bytes(b"short")
    result = run(folder, "verify --alg qTESLA-I --pub pub one two")
    assert result.status == 1 and result.out.endswith("0 valid, 2 invalid\n")
    assert "a qTESLA-I signature is 1,376 bytes, and this one is 5" in result.out


def test_what_the_commands_refuse(folder):
    (folder / "one.sig").write_bytes(bytes(QTESLA_I.signature_bytes))
    (folder / "seed").write_bytes(SEED)
    keygen, sign = "keygen --alg qTESLA-I --key new", "sign --alg qTESLA-I --out new --key"
    verify = "verify --alg qTESLA-I --sig one.sig --pub"
    for words, cause in {
        keygen: "needs --pub",
        f"{keygen} --pub newer --format pem": "qTESLA-I keys are raw",
        f"{keygen} --pub newer --key-form seed": "cannot sign from a seed",
        f"{keygen} --pub newer --key-form both": "cannot sign from a seed",
        "pubkey --alg qTESLA-I --key key --pub new": "only in key generation",
        "sign --key key two": "if it is a raw key, give its --alg",
        f"{sign} seed one": "a raw qTESLA-I private key is 1216 bytes, and the file has 32",
        f"{sign} key one --context payments": "takes no context",
        f"{sign} key one --prehash SHA2-256": "no pre-hash",
        f"{sign} key --mu {'00' * 64}": "no external mu",
        f"{verify} key one": "a raw qTESLA-I public key is 1504 bytes",
        f"{verify} pub one --context payments": "takes no context",
        f"{verify} pub one --sig-format ct": "one signature format",
        "soc keep --alg qTESLA-I --device port": "keeps only keys of ML-DSA and Dilithium",
        "demo --alg qTESLA-I --preset compact": "compact has no qTESLA-I",
        "demo --alg qTESLA-p-I": "unknown algorithm",
        "bench --alg qTESLA-I --operation sign-loaded --timeline new.svg": "has no sign-loaded",
    }.items():
        refuse(folder, words, cause=cause)


def test_demo_keeps_files_that_verify(folder):
    shown = succeed(folder, "demo --alg qTESLA-I --keep kept one").out
    assert QTESLA_WARNING in shown and "Engine  full" in shown
    succeed(folder, shown.rpartition("  signet ")[2].replace("\\", ""))
    succeed(folder, "sign --alg qTESLA-I --key kept/key.raw two")


def test_kat_skips_the_provable_sets_by_name(folder, specs):
    result = succeed(folder, "kat", specs / "qtesla-verify.jsonl.gz")
    assert "Skipped 6 in qtesla-verify.jsonl.gz: qTESLA-p-III is not in" in result.out
    assert result.out.endswith("24 passed, 0 failed, 12 skipped\n") and result.err == WARNING
