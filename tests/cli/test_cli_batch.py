"""`signet sign` and `signet verify` on several files, with one loaded key."""

import pytest

from signet import Signer, SignetError
from signet.pki import keys
from signet.spec.ports import Op
from tests.command_line import refuse, run, succeed
from verification.support import reference
from verification.support.reference import DETERMINISTIC, ML_DSA_44, SEED

pytestmark = pytest.mark.key_cache

MESSAGES = {"a": b"first", "empty": b"", "two words": bytes(3000)}
PK, SK = reference.keys(ML_DSA_44)
SIGNS = pytest.mark.needs(Op.SIGN)


@pytest.fixture
def folder(tmp_path, device):
    (tmp_path / "pub.pem").write_bytes(keys.PublicKey(ML_DSA_44, PK).encode())
    (tmp_path / "key.pem").write_bytes(keys.PrivateKey(ML_DSA_44, SEED, SK).encode())
    (tmp_path / "seed.pem").write_bytes(keys.PrivateKey(ML_DSA_44, SEED).encode())
    for name, message in MESSAGES.items():
        (tmp_path / name).write_bytes(message)
    return tmp_path


@pytest.fixture
def signed(folder):
    for name, message in MESSAGES.items():
        (folder / f"{name}.sig").write_bytes(reference.sign(ML_DSA_44, message))
    return folder


@pytest.fixture
def preset(build):
    """The option for the preset alone: the commands add the cache."""
    return f"--preset {build.name.removesuffix('+KeyCache=1')}"


@SIGNS
@pytest.mark.parametrize("key", ["key.pem", "seed.pem"])
def test_signing_loads_the_key_once(folder, build, device, preset, key):
    result = succeed(folder, f"sign {preset} --key {key} --deterministic --context c", *MESSAGES)
    load, *lines = result.out.splitlines()
    signer = device.load_private_key(ML_DSA_44, SK if key == "key.pem" else SEED)
    assert load.startswith(
        f"loaded: ML-DSA-44, {signer.load_cycles:,} cycles (once, on {build.name}"
    )
    for line, (name, message) in zip(lines, MESSAGES.items(), strict=True):
        assert (folder / f"{name}.sig").read_bytes() == reference.sign(ML_DSA_44, message, b"c")
        signer.sign(message, b"c", DETERMINISTIC)
        assert f" {device.cycles:,} cycles" in line and f"{name}.sig" in line


def test_each_file_gets_its_verdict(signed, preset):
    verify = f"verify {preset} --pub pub.pem"
    assert succeed(signed, verify, *MESSAGES).out.endswith("3 valid, 0 invalid\n")
    (signed / "a").write_bytes(b"changed")
    (signed / "empty.sig").write_bytes(b"short")
    result = run(signed, f"{verify} --in", *MESSAGES)
    assert result.status == 1
    assert [line.split(",")[0] for line in result.out.splitlines()] == [
        "loaded: ML-DSA-44",
        "invalid: a: ML-DSA-44",
        "invalid: empty: an ML-DSA-44 signature is 2",
        "valid: 'two words': ML-DSA-44",
        "1 valid",
    ]


@pytest.mark.parametrize("words", ["a", "a a", "a --in empty --param KeyCache=0"])
def test_one_file_or_no_cache_loads_nothing(folder, words):
    assert "loaded" not in succeed(folder, f"sign --key key.pem {words}").out
    assert "loaded" not in succeed(folder, f"verify --pub pub.pem {words}").out


def everything_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_folder_is_verified_with_its_signatures_and_key(signed):
    for private in ("key.pem", "seed.pem"):
        (signed / private).unlink()
    lines = succeed(signed, "verify --pub ./pub.pem", *everything_in(signed)).out.splitlines()
    assert lines[0] == "skipped: ./pub.pem is the public key, and has no signature"
    assert lines[-1] == "3 valid, 0 invalid"


@pytest.mark.parametrize("name", ["a.sig", "pub.pem"])
def test_a_signature_or_key_that_is_itself_signed_is_verified(signed, name):
    (signed / f"{name}.sig").write_bytes(reference.sign(ML_DSA_44, b"something else"))
    result = run(signed, f"verify --pub pub.pem a {name} {name}.sig")
    assert result.status == 1 and f"invalid: {name}:" in result.out


def test_a_folder_is_signed_again_without_signing_its_signatures(signed):
    (signed / "a").write_bytes(b"changed")
    before = everything_in(signed)
    result = succeed(signed, "sign --key key.pem --force", *before)
    assert "skipped: a.sig is another file's signature\n" in result.out
    assert everything_in(signed) == sorted([*before, "key.pem.sig", "pub.pem.sig", "seed.pem.sig"])
    verified = succeed(signed, "verify --pub pub.pem", *everything_in(signed))
    assert verified.out.endswith("6 valid, 0 invalid\n")


def test_one_existing_signature_stops_every_write(folder):
    (folder / "empty.sig").write_bytes(b"old")
    refuse(folder, "sign --key key.pem a empty", cause="empty.sig already exists")
    succeed(folder, "sign --key key.pem a empty --force")
    succeed(folder, "verify --pub pub.pem --in a --in empty")


def test_a_late_failure_writes_nothing(signed, monkeypatch):
    def sign_only_the_first(self, message, *_, **__):
        if message.read(10) != MESSAGES["a"]:
            raise SignetError("the engine is gone")
        return b"new"

    monkeypatch.setattr(Signer, "sign", sign_only_the_first)
    refuse(signed, "sign --key key.pem a empty --force", cause="the engine is gone")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("sign --key key.pem a lost --force", "cannot read lost: No such file"),
        ("sign --key key.pem a . --force", "Is a directory"),
        ("sign --key key.pem a a.sig", "a.sig already exists"),
        ("sign --key key.pem key.pem key.pem.sig", "cannot read key.pem.sig: No such file"),
        ("verify --pub pub.pem a a.sig empty.sig", "empty is not among the files"),
        ("verify --pub pub.pem a a.sig a.sig.sig", "cannot read a.sig.sig: No such file"),
        ("verify --pub pub.pem a a.sig key.pem", "cannot read key.pem.sig: No such file"),
        ("verify --pub pub.pem pub.pem", "cannot read pub.pem.sig: No such file"),
        ("sign --key key.pem a ./a --force", "are the same file"),
        ("sign --key key.pem a empty --out new", "--out names one signature, but there are 2"),
        ("sign --key key.pem a -", "standard input needs --out"),
        (f"sign --key key.pem --mu {'00' * 64}", "--mu needs --out"),
        ("verify --pub pub.pem a key.pem", "cannot read key.pem.sig: No such file"),
        ("verify --pub pub.pem a lost", "cannot read lost: No such file"),
    ],
)
def test_a_mistake_is_refused_before_any_work(signed, monkeypatch, words, cause):
    monkeypatch.delattr("signet.Device.open")
    refuse(signed, words, cause=cause)
