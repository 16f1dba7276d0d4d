"""Signatures as people save them, digests made elsewhere, and keys that name their pre-hash."""

import base64
import gzip
import hashlib
import json
import random
from datetime import datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs7

from signet import InputError
from signet.cli import signature_file
from signet.device import prehash
from signet.pki import keys
from signet.spec.algorithms import ALGORITHMS, FALCON
from tests.command_line import refuse, run, succeed
from verification.support import reference
from verification.support.reference import ML_DSA_44, SEED

PK, _ = reference.keys(ML_DSA_44)
MESSAGE = b"a message"
SIGNATURE = reference.sign(ML_DSA_44, MESSAGE)
SIGN = "sign --key key.pem --deterministic --force"
VERIFY = "verify --pub pub.pem message"
SHA256 = hashlib.sha256(MESSAGE).hexdigest()

TEXTS = {
    "hex": lambda raw: raw.hex().encode(),
    "xxd -p -u": lambda raw: raw.hex("\n", -30).upper().encode() + b"\n",
    "colons": lambda raw: raw.hex(":").encode() + b"\r\n",
    "PowerShell": lambda raw: (raw.hex() + "\r\n").encode("utf-16"),
    "base64 -w0": base64.b64encode,
    "base64": base64.encodebytes,
    "Notepad": lambda raw: b"\xef\xbb\xbf" + base64.encodebytes(raw).replace(b"\n", b"\r\n"),
    "base64url": lambda raw: base64.urlsafe_b64encode(raw).rstrip(b"="),
}


@pytest.fixture
def folder(tmp_path, device):
    (tmp_path / "pub.pem").write_bytes(keys.PublicKey(ML_DSA_44, PK).encode())
    (tmp_path / "key.pem").write_bytes(keys.PrivateKey(ML_DSA_44, SEED).encode())
    (tmp_path / "message").write_bytes(MESSAGE)
    return tmp_path


@pytest.fixture
def read(tmp_path):
    def read(data, algorithm):
        (tmp_path / "saved").write_bytes(data)
        return signature_file.read(str(tmp_path / "saved"), algorithm)

    return read


def verify(folder, saved):
    (folder / "message.sig").write_bytes(saved)
    return run(folder, VERIFY)


@pytest.mark.parametrize("form", TEXTS)
def test_a_signature_saved_as_text_gets_its_verdict(folder, form):
    save = TEXTS[form]
    assert verify(folder, save(SIGNATURE)) == verify(folder, SIGNATURE)
    assert verify(folder, save(SIGNATURE)).status == 0
    assert verify(folder, save(bytes([SIGNATURE[0] ^ 1]) + SIGNATURE[1:])).status == 1
    assert verify(folder, save(SIGNATURE + b"\0")).status == 1
    assert verify(folder, save(SIGNATURE[:-1])).out.endswith("this one is 2,419\n")


def test_damaged_text_is_invalid_and_named(folder):
    result = verify(folder, b"?" + SIGNATURE.hex().encode())
    assert result.status == 1 and "neither hex nor base64" in result.out


def test_text_with_an_unread_end_is_not_valid(folder):
    padding = b"\n" * signature_file.MAX_BYTES
    assert verify(folder, SIGNATURE.hex().encode() + padding + b"00").status == 1


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=str)
def test_raw_bytes_are_never_taken_for_anything_else(read, algorithm):
    rng, size = random.Random(algorithm.code), algorithm.longest_signature_bytes
    header = bytes([0x2F + algorithm.degree.bit_length()]) if algorithm in FALCON else b""
    pem = keys.PrivateKey(ML_DSA_44, SEED).encode()
    for lookalike in (b"0" * size, pem.ljust(size), rng.randbytes(size)):
        raw = (header + lookalike)[:size]
        assert read(raw, algorithm) == raw
    # These start as DER, JSON, a JWS and a signed message do, and have the wrong length.
    for start in (b"\x30\x82\x03\xe4", b"{", b"eyJ", b"\x02\x66" + bytes(384) + b"\x29"):
        raw = start + rng.randbytes(1000 - len(start))
        assert read(raw, algorithm) == raw


def other_things():
    key = ec.derive_private_key(7, ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=signer")
    day = datetime(2030, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day).sign(
        key, hashes.SHA256()
    )
    cms = pkcs7.PKCS7SignatureBuilder(MESSAGE).add_signer(certificate, key, hashes.SHA256())
    der, pem = serialization.Encoding.DER, serialization.Encoding.PEM
    parts = (b'{"alg":"ML-DSA-44"}', MESSAGE, SIGNATURE)
    return [
        ("CMS", cms.sign(der, [])),
        ("CMS", cms.sign(pem, [])),
        ("CMS", base64.encodebytes(cms.sign(der, []))),
        ("certificate", certificate.public_bytes(der)),
        ("certificate", certificate.public_bytes(pem)),
        ("public key", keys.PublicKey(ML_DSA_44, PK).encode("der")),
        ("private key", keys.PrivateKey(ML_DSA_44, SEED).encode()),
        ("JWS", b".".join(map(TEXTS["base64url"], parts)) + b"\n"),
        (
            "'sm'",
            b"\x02\x41" + bytes(40) + MESSAGE + b"\x29" + int("000000001" * 512, 2).to_bytes(576),
        ),
    ]


def test_what_is_plainly_something_else_is_named(folder):
    for kind, data in other_things():
        (folder / "message.sig").write_bytes(data)
        assert "message.sig is a" in refuse(folder, VERIFY, cause=kind).err


def test_public_cms_and_jws_files_are_named(folder, vectors):
    found = [*vectors.glob("cms/*/*signed?attrs.*"), *vectors.glob("cms/*-detached/*.der")]
    assert len(found) == 12
    for path in found:
        refuse(folder, f"{VERIFY} --sig", path, cause="CMS")
    for level in (44, 65, 87):
        example = json.loads((vectors / f"jose/ML_DSA_{level}.jose.json").read_bytes())
        (folder / "message.sig").write_text(example["jws"])
        refuse(folder, VERIFY, cause="JWS")


def test_falcons_known_answers_are_read_and_their_sm_is_named(read, vectors):
    with gzip.open(vectors / "falcon-r3-kat.jsonl.gz") as lines:
        cases = [json.loads(line) for line in lines]
    assert len(cases) == 200
    for case in cases:
        falcon = next(each for each in FALCON if each.name == case["params"])
        for raw in (bytes.fromhex(case["sig"]), bytes.fromhex(case["sig_ct"])):
            for saved in (raw, raw.hex().encode(), base64.encodebytes(raw)):
                assert read(saved, falcon) == raw
        for saved in (bytes.fromhex(case["sm"]), case["sm"].upper().encode()):
            with pytest.raises(InputError, match=f"a {falcon} signed message"):
                read(saved, falcon)


@pytest.mark.parametrize("function", prehash.PREHASHES, ids=lambda each: each.name)
def test_a_digest_gives_the_files_signature(folder, function):
    length = [function.xof_bytes] if function.xof_bytes else []
    digest = hashlib.new(function.hashlib_name, MESSAGE).hexdigest(*length)
    how = f"--prehash {function.name} --context c"
    succeed(folder, f"{SIGN} {how} message")
    succeed(folder, f"{SIGN} {how} --digest {digest} --out digest.sig")
    assert (folder / "digest.sig").read_bytes() == (folder / "message.sig").read_bytes()
    check = f"verify --pub pub.pem {how} --sig message.sig --digest"
    succeed(folder, check, digest.upper())
    assert run(folder, check, digest[::-1]).status == 1


def test_a_digest_serves_the_checks_against_faults(folder):
    how = f"--prehash SHA2-256 --digest {SHA256}"
    assert "verified" in succeed(folder, f"{SIGN} {how} --verify --out new").out
    assert "twice" in succeed(folder, f"verify --pub pub.pem {how} --twice --sig new").out


@pytest.mark.parametrize("command", [f"{SIGN} --out new", "verify --pub pub.pem --sig message"])
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (f"--digest {SHA256}", "--digest needs --prehash"),
        (f"--digest {SHA256} --prehash SHA-512", "is 64 bytes, not 32"),
        ("--digest= --prehash SHA-256", "is 32 bytes, not 0"),
        (f"--digest {SHA256} --prehash SHA-256 message", "not allowed with a file"),
        (f"--digest {SHA256} --mu {SHA256 * 2}", "not allowed with --mu"),
    ],
    ids=["no hash", "length", "empty", "file", "mu"],
)
def test_a_wrong_digest_is_refused_before_any_work(folder, monkeypatch, command, words, cause):
    monkeypatch.delattr("signet.Device.open")
    refuse(folder, f"{command} {words}", cause=cause)


@pytest.mark.parametrize(
    ("alg", "typed", "meant"),
    [
        ("mldsa44", "SHA-256", "SHA2-256"),
        ("ML_DSA_44", "sha512", "SHA2-512"),
        ("MLDSA44", "shake128", "SHAKE-128"),
        ("ml-dsa-44", "SHA-512/256", "SHA2-512/256"),
    ],
)
def test_other_tools_spellings(folder, alg, typed, meant):
    signed = succeed(folder, f"{SIGN} message --alg {alg} --prehash {typed}")
    assert f"HashML-DSA-44 with {meant}," in signed.out and signed.err == ""
    succeed(folder, f"{VERIFY} --prehash {meant}")


def test_a_weak_hash_gets_one_warning_in_each_command(folder):
    for command in (SIGN, "verify --pub pub.pem"):
        result = succeed(folder, f"{command} message key.pem --prehash SHA-224 --param KeyCache=0")
        assert result.err.startswith("warning: SHA2-224 is weaker than ML-DSA-44 needs")
        assert result.err.count("\n") == 1


def test_a_hashml_dsa_key_signs_with_its_own_prehash(folder, device):
    pure, hashed = (bytes.fromhex(f"06096086480165030403{arc:02x}") for arc in (17, 32))
    for name, key in (
        ("key", keys.PrivateKey(ML_DSA_44, SEED)),
        ("pub", keys.PublicKey(ML_DSA_44, PK)),
    ):
        (folder / f"{name}.der").write_bytes(key.encode(format="der").replace(pure, hashed))
    sign = "sign --key key.der --deterministic --force --out message.sig"
    for source in ("message", f"--digest {hashlib.sha512(MESSAGE).hexdigest()}"):
        assert "HashML-DSA-44 with SHA2-512" in succeed(folder, f"{sign} {source} --verify").out
        signature = (folder / "message.sig").read_bytes()
        assert signature == device.sign(ML_DSA_44, SEED, MESSAGE, b"", bytes(32), "SHA2-512")
        succeed(folder, f"verify --pub pub.der --sig message.sig {source}")
    refuse(folder, f"{sign} message --prehash SHA-256", cause="not with SHA2-256")
    refuse(folder, f"{SIGN} message --pub pub.der", cause="sign with --prehash SHA2-512")


@pytest.mark.parametrize("level", [44, 65, 87])
def test_public_hashml_dsa_keys_sign(folder, vectors, level):
    stem = vectors / f"x509/older-keys/seventhsense-HashML-DSA-{level}"
    succeed(folder, "sign message --key", f"{stem}.key.der")
    assert "with SHA2-512" in succeed(folder, "verify message --pub", f"{stem}.crt.der").out
