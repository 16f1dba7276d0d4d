"""Round-3.1 Dilithium through the API and the commands, against dilithium-py."""

import hashlib
import random

import pytest

from signet import BadKeyError, InputError
from signet.pki import keys
from signet.spec.algorithms import DILITHIUM
from tests.command_line import mode, refuse, run, succeed
from verification.support import reference
from verification.support.reference import DETERMINISTIC, DILITHIUM2, ML_DSA_44, SEED, flip

EVERY_LEVEL = pytest.mark.parametrize("alg", DILITHIUM, ids=str)
MESSAGE = b"a message\n"


@pytest.mark.every_preset
@EVERY_LEVEL
def test_keys_signatures_and_attempts_match(device, alg, seed):
    draw = random.Random(seed).randbytes
    for number in range(4):
        key_seed, msg = draw(32), draw(40 * number)
        pk, sk = reference.keys(alg, key_seed)
        assert device.keygen(alg.name.upper(), key_seed) == (pk, sk)
        assert device.public_key(alg, sk) == pk
        sig, attempts = reference.sign_counting(alg, sk, msg)
        assert device.sign(alg, (sk, key_seed)[number % 2], msg) == sig
        assert device.attempts == attempts
        assert device.verify(alg, pk, msg, sig)
        assert not device.verify(alg, pk, msg + b"\0", sig)


@pytest.mark.every_preset
@EVERY_LEVEL
def test_external_mu(device, alg):
    (pk, sk), sig = reference.keys(alg), reference.sign(alg, MESSAGE)
    mu = hashlib.shake_256(hashlib.shake_256(pk).digest(32) + MESSAGE).digest(64)
    assert device.sign_mu(alg, sk, mu) == device.sign_mu(alg, SEED, mu, DETERMINISTIC) == sig
    assert device.verify_mu(alg, pk, mu, sig)
    assert not device.verify_mu(alg, pk, flip(mu, -1), sig)


@pytest.mark.every_preset
@EVERY_LEVEL
def test_damage_is_noticed(device, alg):
    (pk, sk), sig = reference.keys(alg), reference.sign(alg, MESSAGE)
    for offset in (7, 15, 23, 31, 32, -1):
        assert not device.verify(alg, pk, MESSAGE, flip(sig, offset, 7))
    for offset in (reference.TR_OFFSET, reference.s1_offset(alg) - 1, -1):
        with pytest.raises(BadKeyError):
            device.public_key(alg, flip(sk, offset))


def test_it_is_not_ml_dsa_though_the_sizes_agree(device):
    pk, sig = reference.keys(DILITHIUM2)[0], reference.sign(DILITHIUM2, MESSAGE)
    assert not device.verify_internal(ML_DSA_44, pk, MESSAGE, sig)
    assert device.cycles > 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda dev: dev.sign(DILITHIUM2, SEED, b"", b"context"), "takes no context"),
        (lambda dev: dev.verify(DILITHIUM2, b"", b"", b"", b"context"), "takes no context"),
        (lambda dev: dev.sign(DILITHIUM2, SEED, b"", prehash="SHA2-256"), "no pre-hash"),
        (lambda dev: dev.verify(DILITHIUM2, b"", b"", b"", prehash="SHA2-256"), "no pre-hash"),
        (lambda dev: dev.sign(DILITHIUM2, SEED, b"", rnd=SEED), "signs deterministically"),
        (lambda dev: dev.sign_mu(DILITHIUM2, SEED, bytes(64), SEED), "signs deterministically"),
        (lambda dev: dev.sign(DILITHIUM2, bytes(2560), b""), "a Dilithium2 private key is 2528"),
    ],
)
def test_what_it_lacks_is_refused(device, call, cause):
    with pytest.raises(InputError, match=cause):
        call(device)


@pytest.mark.parametrize("form", ["", "--key-form seed"])
@pytest.mark.parametrize("alg", [*DILITHIUM, ML_DSA_44], ids=str)
def test_commands_use_raw_files(tmp_path, device, alg, form):
    pk, sk = reference.keys(alg)
    (tmp_path / "message").write_bytes(MESSAGE)
    named = f"--alg {alg.name.lower()}"
    raw = "" if alg.round3 else "--format raw"
    succeed(tmp_path, f"keygen {named} {raw} {form} --key key --pub pub --seed {SEED.hex()}")
    succeed(tmp_path, f"pubkey {named} {raw} --key key --pub again")
    succeed(tmp_path, f"sign {named} --key key --in message --out sig --deterministic")
    written = [(tmp_path / name).read_bytes() for name in ("key", "pub", "again", "sig")]
    assert written == [SEED if form else sk, pk, pk, reference.sign(alg, MESSAGE)]
    assert mode(tmp_path / "key") == 0o600
    verify = f"verify {named} --pub pub --sig sig --in"
    assert succeed(tmp_path, verify, "message").out.startswith(f"valid: {alg}, ")
    assert run(tmp_path, verify, "pub").status == 1


def test_raw_key_that_begins_like_der():
    raw = b"\x30\x82" + bytes(DILITHIUM2.public_key_bytes - 2)
    assert keys.PublicKey.decode(raw, DILITHIUM2).raw == raw


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("keygen --alg Dilithium2 --key new --format pem", "Dilithium2 keys are raw"),
        ("keygen --alg Dilithium2 --key new --key-form both", "cannot be written raw"),
        ("pubkey --alg Dilithium2 --key key --pub new --format der", "keys are raw"),
        (
            "sign --key key message",
            "key: the file is neither PEM nor DER: if it is a raw key, give",
        ),
        ("verify --pub pub --sig message message", "give its --alg"),
        ("sign --alg Dilithium3 --key key message", "4000 or 32 bytes, and the file has 2528"),
        ("sign --alg Dilithium2 --key pub message", "2528 or 32 bytes, and the file has 1312"),
        ("sign --alg Dilithium2 --key key.pem message", "is ML-DSA-44, not Dilithium2"),
        ("sign --alg ML-DSA-65 --key key.pem message", "is ML-DSA-44, not ML-DSA-65"),
        ("sign --alg Dilithium2 --key damaged message", "damaged: the private key is inconsistent"),
        ("sign --alg Dilithium2 --key key message --context c", "takes no context"),
        ("sign --alg Dilithium2 --key key message --prehash SHA2-256", "no pre-hash"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(tmp_path, device, words, cause):
    pk, sk = reference.keys(DILITHIUM2)
    contents = {"key": sk, "pub": pk, "damaged": flip(sk, -1), "message": MESSAGE}
    for name, data in {**contents, "key.pem": keys.PrivateKey(ML_DSA_44, SEED).encode()}.items():
        (tmp_path / name).write_bytes(data)
    refuse(tmp_path, words, cause=cause)
