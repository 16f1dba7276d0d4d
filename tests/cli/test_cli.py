"""What keygen, pubkey, sign and verify compute, print and refuse."""

import hashlib
import random
from importlib import metadata

import pytest

from signet import Device
from signet.device import prehash
from signet.pki import keys
from tests.command_line import LEVELS, SEED, refuse, run, spawn, succeed

ALG = "ML-DSA-44"
MESSAGE = b"a message\n"
SIGN = "sign --key key.pem --in message --out new.sig"
VERIFY = "verify --pub pub.pem --in message --sig new.sig"
MU = "ab" * 64


@pytest.fixture
def pair(device):
    return keys.generate(device, ALG, SEED)


@pytest.fixture
def folder(tmp_path, pair):
    (tmp_path / "pub.pem").write_bytes(pair[0].encode())
    (tmp_path / "key.pem").write_bytes(pair[1].encode("both"))
    (tmp_path / "message").write_bytes(MESSAGE)
    return tmp_path


def signature(folder, *options):
    succeed(folder, f"{SIGN} --force", *options)
    return (folder / "new.sig").read_bytes()


@pytest.mark.parametrize("level", LEVELS)
def test_each_operation_prints_the_engines_own_cycles(tmp_path, device, level):
    (tmp_path / "message").write_bytes(MESSAGE)
    words = f"keygen --alg {level.lower()} --key key.pem --pub pub.pem --key-form both"
    pk, sk = device.keygen(level, SEED)
    assert succeed(tmp_path, words, "--seed", SEED.hex()).cycles == device.cycles
    expected = device.sign(level, sk, MESSAGE, rnd=bytes(32))
    signed = succeed(tmp_path, f"{SIGN} --deterministic --preset compact --device sim")
    assert signed.cycles == device.cycles
    assert f"({device.attempts} attempt" in signed.out
    assert (tmp_path / "new.sig").read_bytes() == expected
    device.verify(level, pk, MESSAGE, expected)
    assert succeed(tmp_path, VERIFY).out == f"valid: {level}, {device.cycles:,} cycles\n"


@pytest.mark.parametrize("format", ["pem", "der"])
@pytest.mark.parametrize("form", ["seed", "expanded", "both"])
def test_every_key_form_gives_one_public_key_and_signature(folder, device, pair, form, format):
    public, private = pair
    keygen = f"keygen --alg {ALG} --key key.pem --pub pub.pem --force --seed {SEED.hex()}"
    succeed(folder, f"{keygen} --key-form {form} --format {format}")
    assert (folder / "key.pem").read_bytes() == private.encode(form, format)
    assert (folder / "pub.pem").read_bytes() == public.encode(format)
    succeed(folder, f"pubkey --key key.pem --pub again --format {format}")
    assert (folder / "again").read_bytes() == public.encode(format)
    assert signature(folder, "--deterministic") == device.sign(ALG, SEED, MESSAGE, rnd=bytes(32))
    succeed(folder, VERIFY)


def test_keys_and_signatures_are_fresh_by_default(folder):
    succeed(folder, "keygen --key a")
    succeed(folder, "keygen --key b")
    assert (folder / "a").read_bytes() != (folder / "b").read_bytes()
    assert signature(folder) != signature(folder)


@pytest.mark.parametrize(
    "text", [SEED.hex().upper(), f"0x{SEED.hex()}", SEED.hex(":"), SEED.hex(" ", 4) + "\n"]
)
def test_hex_is_read_as_other_tools_print_it(tmp_path, text):
    succeed(tmp_path, "keygen --key key.pem --seed", text)
    assert keys.PrivateKey.decode((tmp_path / "key.pem").read_bytes()).seed == SEED


@pytest.mark.parametrize("text", ["", "x", "Zoë ✓", "c" * 255], ids=len)
def test_a_context_binds_the_signature(folder, device, pair, text):
    assert device.verify(
        ALG, pair[0].raw, MESSAGE, signature(folder, "--context", text), text.encode()
    )
    succeed(folder, VERIFY, "--context-hex", text.encode().hex())
    assert run(folder, VERIFY, "--context", "other").status == 1


@pytest.mark.parametrize("name", [each.name for each in prehash.PREHASHES])
def test_prehash(folder, device, name):
    made = signature(folder, "--deterministic", "--context", "c", "--prehash", name.lower())
    assert made == device.sign(ALG, SEED, MESSAGE, b"c", bytes(32), name)
    assert name in succeed(folder, f"{VERIFY} --context c --prehash {name}").out
    assert run(folder, f"{VERIFY} --context c").status == 1


def test_external_mu_gives_the_messages_signature(folder, pair):
    tr = hashlib.shake_256(pair[0].raw).digest(64)
    mu = hashlib.shake_256(tr + b"\0\0" + MESSAGE).hexdigest(64)
    succeed(folder, f"sign --key key.pem --mu {mu} --out mu.sig --deterministic")
    assert (folder / "mu.sig").read_bytes() == signature(folder, "--deterministic")
    succeed(folder, f"verify --pub pub.pem --mu {mu.upper()} --sig mu.sig")
    assert run(folder, f"verify --pub pub.pem --mu {MU} --sig mu.sig").status == 1


def test_an_empty_message(folder):
    (folder / "message").write_bytes(b"")
    signature(folder)
    succeed(folder, VERIFY)


def test_a_wrong_signature_of_any_length_is_invalid(folder):
    good, rng = signature(folder), random.Random(204)
    wrong = [b"", b"\0", good[:-1], good + b"\n", good * 2, bytes(len(good))]
    for index in rng.sample(range(len(good)), 8):
        wrong.append(good[:index] + bytes([good[index] ^ 1]) + good[index + 1 :])
    for each in wrong:
        (folder / "new.sig").write_bytes(each)
        status, out, err = run(folder, VERIFY)
        assert (status, out.split(":")[0], err) == (1, "invalid", "")


def test_an_endless_file_is_not_read_to_its_end(folder):
    result = run(folder, "verify --pub pub.pem --in message --sig /dev/zero")
    assert result.status == 1
    assert result.out == "invalid: an ML-DSA-44 signature is 2,420 bytes, and this one is longer\n"
    refuse(folder, "sign --key /dev/zero --in message --out new.sig", cause="256 KiB")


@pytest.mark.parametrize("number", [1, 2, 3])
def test_an_inconsistent_key_is_not_used(folder, vectors, number):
    key = vectors / f"x509/rfc9881/bad-ML-DSA-44-{number}.priv"
    for words in ("sign --in message --out new.sig --key", "pubkey --pub new.pem --key"):
        assert key.name in refuse(folder, words, key, cause="inconsistent").err


def test_a_damaged_expanded_key_is_not_used(folder, pair):
    damaged = keys.PrivateKey(pair[1].algorithm, expanded=pair[1].expanded[:-4] + bytes(4))
    (folder / "key.pem").write_bytes(damaged.encode())
    refuse(folder, SIGN, cause="key.pem: the private key is inconsistent")


REFUSED = [
    ("", "required: COMMAND"),
    ("sing", "invalid choice"),
    ("keygen", "required: --key"),
    ("keygen --key k --alg RSA", "choose from ML-DSA-44"),
    ("keygen --key k --seed=", "must be 32 bytes"),
    (f"keygen --key k --seed {SEED.hex()}00", "not 33"),
    ("keygen --key k --preset huge", "unknown preset"),
    ("keygen --key k --device abacus", "unknown device"),
    ("sign --key key.pem --out new.sig", "give a FILE, --in, --digest or --mu"),
    ("sign --key lost --in message --out new.sig", "cannot read lost: No such file"),
    ("sign --key key.pem --in lost --out new.sig", "cannot read lost: No such file"),
    ("sign --key . --in message --out new.sig", "Is a directory"),
    ("sign --key key.pem --in . --out new.sig", "Is a directory"),
    ("sign --key key.pem --in= --out new.sig", "cannot read ''"),
    ("sign --key pub.pem --in message --out new.sig", "pub.pem: the file holds a public key"),
    ("sign --key /dev/null --in message --out new.sig", "empty"),
    ("verify --pub key.pem --in message --sig message", "key.pem: the file holds a private key"),
    ("verify --pub pub.pem --in message --sig .", "Is a directory"),
    (VERIFY, "cannot read new.sig"),
    (f"{VERIFY} --in key.pem", "--sig names one signature, but there are 2 files"),
    (f"{VERIFY} --pub key.pem", "--pub: given more than once"),
    (f"{SIGN} --context {'c' * 256}", "256 bytes; the limit is 255"),
    (f"{SIGN} --context {'é' * 128}", "256 bytes; the limit is 255"),
    (f"{VERIFY} --context-hex {'00' * 257}", "257 bytes; the limit is 255"),
    (f"{SIGN} --context a --context-hex 61", "not allowed with"),
    (f"{SIGN} --context-hex abc", "pairs of hexadecimal digits"),
    (f"{SIGN} --prehash md5", "choose from SHA2-224"),
    (f"{SIGN} --mu {MU}", "not allowed with"),
    ("sign --key key.pem --out new.sig --mu abcd", "must be 64 bytes"),
    (f"sign --key key.pem --out new.sig --mu {MU} --context a", "--mu already covers"),
    (f"verify --pub pub.pem --sig message --mu {MU} --prehash SHA2-256", "--mu already covers"),
]


@pytest.mark.parametrize(("words", "cause"), REFUSED, ids=[words[:70] for words, _ in REFUSED])
def test_a_mistake_gets_one_line_and_status_2(folder, words, cause):
    refuse(folder, words, cause=cause)


def test_a_mistyped_seed_is_not_repeated(tmp_path):
    result = refuse(tmp_path, "keygen --key k --seed", SEED.hex() + "g", cause="hexadecimal")
    assert SEED.hex()[:8] not in result.err


def test_an_odd_name_stays_on_one_line(folder):
    refuse(folder, "pubkey --key", "two\nlines\033[2J", cause=r"'two\nlines\x1b[2J'")


def test_a_bug_is_not_mistaken_for_an_invalid_signature(folder, monkeypatch):
    signature(folder)
    monkeypatch.setattr(Device, "verify", lambda *_, **__: 1 // 0)
    refuse(folder, VERIFY, cause="ZeroDivisionError")


def test_version(tmp_path):
    result = spawn(tmp_path, "--version", text=True)
    assert (result.returncode, result.stdout) == (0, f"signet {metadata.version('signet-pqc')}\n")
