"""Keys in older forms, in JWK and as text, and what is said of files that are something else."""

import base64
import hashlib
import json
import random
import time

import numpy as np
import pytest
from asn1crypto import pem

from signet import BadKeyError, InputError
from signet.pki import certificates, containers, encodings
from signet.pki.keys import PrivateKey, PublicKey
from signet.spec import algorithms
from tests.command_line import SEED, refuse, shell, succeed
from tests.host.test_keys import (
    ALG,
    EXPANDED,
    FORMS,
    OWN_CERTIFICATE,
    RAW_PUBLIC,
    pkcs8,
    refusal,
    tlv,
)

HASH_44 = "2.16.840.1.101.3.4.3.32"
PUBLIC = PublicKey(ALG, RAW_PUBLIC)
OLDER = {
    "seed": (SEED, PrivateKey(ALG, SEED)),
    "expanded": (EXPANDED, PrivateKey(ALG, expanded=EXPANDED)),
    "pair": (EXPANDED + RAW_PUBLIC, PrivateKey(ALG, None, EXPANDED, PUBLIC)),
}


@pytest.mark.parametrize("wrapped", [False, True], ids=["bare", "wrapped"])
@pytest.mark.parametrize(("contents", "key"), OLDER.values(), ids=OLDER)
def test_older_form_is_read_and_written_as_rfc_9881_says(contents, key, wrapped):
    read = PrivateKey.decode(pkcs8(tlv(0x04, contents) if wrapped else contents))
    assert read == key
    assert read.encode(format="der") == pkcs8(tlv(0x80, SEED) if key.seed else tlv(0x04, EXPANDED))


@pytest.mark.parametrize("start", [b"\x80\x1e", b"\x04\x1e", b"\x30\x1e", b"\x80\x20", b"\x30\x82"])
def test_seed_may_start_like_der(start):
    seed = start + SEED[2:]
    assert PrivateKey.decode(pkcs8(seed)).seed == PrivateKey.decode(seed, ALG).seed == seed


def test_parts_of_an_older_key_must_agree(device):
    with pytest.raises(BadKeyError, match="inconsistent"):
        PrivateKey.decode(pkcs8(EXPANDED + RAW_PUBLIC[::-1])).check(device)
    two = pkcs8(EXPANDED + RAW_PUBLIC[::-1], tlv(0x81, b"\0", RAW_PUBLIC), version=1)
    assert "two different public keys" in refusal(PrivateKey, two)


def test_published_older_keys_give_their_public_keys(device, vectors):
    folder = vectors / "x509/older-keys"
    cases = list(map(json.loads, (folder / "index.jsonl").read_text().splitlines()))
    assert len(cases) == 15
    for case in cases:
        public = PrivateKey.decode((folder / case["key"]).read_bytes()).check(device)
        assert public.raw == PublicKey.decode((folder / case["public"]).read_bytes()).raw
        assert str(public.scheme).startswith(case["alg"])


def test_older_forms_as_openssl_writes_them(tmp_path, device, openssl):
    (tmp_path / "key").write_bytes(pkcs8())
    for form in ("bare-seed", "bare-priv", "oqskeypair"):
        made = shell(
            tmp_path, f"openssl pkey -in key -provparam ml-dsa.output_formats={form}", openssl
        )
        assert PrivateKey.decode(made.stdout.encode()).check(device) == PUBLIC


def test_hash_ml_dsa_key_signs_for_its_public_key(tmp_path, device):
    key = PrivateKey.decode(pkcs8(SEED, oid=HASH_44))
    assert key.choose_prehash(None) == key.choose_prehash("sha512") == "SHA2-512"
    with pytest.raises(InputError, match="the key is for HashML-DSA-44"):
        key.choose_prehash("SHA2-256")
    assert key.encode(format="der") == pkcs8(oid=HASH_44)
    (tmp_path / "key").write_bytes(key.encode())
    succeed(tmp_path, "pubkey --key key --pub pub")
    succeed(tmp_path, "sign --key key --in pub --out pub.sig")
    assert "valid: HashML-DSA-44 with SHA2-512" in succeed(tmp_path, "verify --pub pub pub").out


# SHA-256 of the files that commit 975cce4 wrote for SEED: each form, and then the public key.
RELEASED = {
    "pem": "47014d235d4ce694f3d177b364eda77647e919b6b8e6821f8615c8b949c10c49",
    "der": "256288665f69eabfed1752e46c30a84afd5bce4a26ebb587c651ff79be1f45e5",
}


@pytest.mark.parametrize("format", RELEASED)
def test_key_files_of_the_first_release_still_open(format):
    inner = [tlv(0x80, SEED), tlv(0x04, EXPANDED), tlv(0x30, tlv(0x04, SEED), tlv(0x04, EXPANDED))]
    files = [pkcs8(each) for each in inner]
    if format == "pem":
        files = [pem.armor("PRIVATE KEY", each) for each in files]
    public = PUBLIC.encode(format)
    assert hashlib.sha256(b"".join([*files, public])).hexdigest() == RELEASED[format]
    assert PublicKey.decode(public) == PUBLIC
    for form, file in zip(FORMS, files, strict=True):
        key = PrivateKey.decode(file)
        assert key.seed == (None if form == "expanded" else SEED)
        assert key.expanded == (None if form == "seed" else EXPANDED)


@pytest.mark.parametrize("alg", [*algorithms.ML_DSA_FAMILY, *algorithms.QTESLA], ids=str)
def test_raw_key_files_of_the_first_release_still_open(alg, seed):
    draw = random.Random(seed).randbytes
    public, private = draw(alg.public_key_bytes), draw(alg.private_key_bytes)
    assert PublicKey.decode(public, alg).raw == public
    assert PrivateKey.decode(private, alg).expanded == private
    if alg not in algorithms.QTESLA:
        for chosen in (SEED, bytes(32), b"0123456789abcdef" * 2):
            assert PrivateKey.decode(chosen, alg).seed == chosen


AS_TEXT = {
    "hex": lambda raw: raw.hex().encode() + b"\n",
    "hex in odd lines": lambda raw: raw.hex("\n", -7).upper().encode("utf-8-sig"),
    "hex with colons": lambda raw: raw.hex(":").encode("utf-16"),
    "0x": lambda raw: b"0x" + raw.hex().encode(),
    "array": lambda raw: ", ".join(f"0x{byte:02X}" for byte in raw).encode(),
    "base64": lambda raw: base64.encodebytes(raw).replace(b"\n", b"\r\n"),
    "base64url": lambda raw: (
        base64.urlsafe_b64encode(raw).rstrip(b"=").decode().encode("utf-16-le")
    ),
}


@pytest.mark.parametrize("save", AS_TEXT.values(), ids=AS_TEXT)
def test_raw_key_as_text(save):
    assert PublicKey.decode(save(RAW_PUBLIC), ALG) == PUBLIC
    assert PrivateKey.decode(save(EXPANDED), ALG).expanded == EXPANDED
    for seed in (SEED, bytes(32)):
        assert PrivateKey.decode(save(seed), ALG).seed == seed
    assert "give its --alg" in refusal(PublicKey, save(RAW_PUBLIC))
    with pytest.raises(BadKeyError, match="1312 bytes, and the file's hex or base64 gives 656"):
        PublicKey.decode(save(RAW_PUBLIC[:656]), ALG)


@pytest.mark.parametrize(
    "text", [b"", b" \n", b"0x1, 0x2", b"QQ==QQ==", b"QQ=", b"a.b", b"\xff\0\1"]
)
def test_what_is_neither_hex_nor_base64(text):
    assert encodings.from_text(text) is None


def jwk(**changes):
    members = {"pub": RAW_PUBLIC, "priv": SEED, "kty": "AKP", "alg": "ML-DSA-44", **changes}
    members = {name: value for name, value in members.items() if value is not None}
    return json.dumps(
        members, default=lambda raw: base64.urlsafe_b64encode(raw).decode().strip("=")
    )


def test_jwk(device):
    for text in (jwk(), f'{{"keys": [{jwk(use="sig")}]}}'):
        for encoding in ("utf-8-sig", "utf-16"):
            assert PrivateKey.decode(text.encode(encoding)) == PrivateKey(ALG, SEED, None, PUBLIC)
            assert PublicKey.decode(text.encode(encoding), ALG) == PUBLIC
    assert PublicKey.decode(jwk(priv=None).encode()) == PUBLIC
    assert "holds a public key" in refusal(PrivateKey, jwk(priv=None).encode())
    with pytest.raises(BadKeyError, match="inconsistent"):
        PrivateKey.decode(jwk(priv=SEED[::-1]).encode()).check(device)


BAD_JWKS = {
    "kty is 'EC'": jwk(kty="EC"),
    "alg is '\\x1b[2J'": jwk(alg="\x1b[2J"),
    "1952 bytes, not 1312": jwk(alg="ML-DSA-65"),
    "pub is missing": jwk(pub=7),
    "does not allow it to verify": jwk(key_ops=["encrypt"]),
    "exactly one key": f'{{"keys": [{jwk()}, {jwk(pub=RAW_PUBLIC[::-1])}]}}',
    "broken JSON": jwk()[:-1] + ",}",
    "no kty": jwk(kty=None),
    "two members": jwk()[:-1] + ', "pub": "AAAA"}',
}


@pytest.mark.parametrize(("cause", "text"), BAD_JWKS.items(), ids=range(len(BAD_JWKS)))
def test_bad_jwk_gets_its_cause(cause, text):
    assert cause in refusal(PublicKey, text.encode())


def test_published_jose_cose_and_cms(device, vectors, alg):
    name = alg.name.replace("-", "_")
    jose, cose = (
        json.loads((vectors / f"jose/{name}.{kind}.json").read_text()) for kind in ("jose", "cose")
    )
    key = json.dumps(jose["jwk"]).encode()
    assert PrivateKey.decode(key).check(device) == PublicKey.decode(key)
    assert PublicKey.decode(key) == PublicKey.decode(jose["raw_public_key"].encode(), alg)
    assert containers.describe(jose["jws"].encode()) == "a JWS"
    assert containers.describe(bytes.fromhex(cose["sign1"])) == "a COSE message"
    assert "a COSE key" in refusal(PublicKey, bytes.fromhex(cose["key"]))
    for line in (vectors / "cms/index.jsonl").read_text().splitlines():
        message = json.loads(line)["file"]
        assert "CMS" in containers.describe((vectors / "cms" / message).read_bytes())


FOREIGN = {
    "a COSE key": b"\xa3\x01\x07\x03\x38\x2f\x20\x59\x05\x20" + RAW_PUBLIC,
    "a Windows CNG key blob": b"DSPK\6\0\0\0\x20\5\0\0" + "44\0".encode("utf-16-le") + RAW_PUBLIC,
    "a JWS": b"eyJhbGciOiJNTC1EU0EtNDQifQ.aGk.AAAA\n",
    "older identifier of Falcon-512": PublicKey(algorithms.FALCON[0], bytes(897))
    .encode("der")
    .replace(b"\xce\x0f\x03\x0b", b"\xce\x0f\x03\x01"),
}


@pytest.mark.parametrize("option", ["", "--alg ML-DSA-44"])
@pytest.mark.parametrize(("cause", "data"), FOREIGN.items(), ids=FOREIGN)
def test_foreign_key_is_named(tmp_path, cause, data, option):
    for name in ("pub", "pub.sig"):
        (tmp_path / name).write_bytes(data)
    refuse(tmp_path, f"verify --pub pub pub {option}", cause=cause)


@pytest.mark.parametrize(
    "data", [PUBLIC.encode(), RAW_PUBLIC, jwk().encode()], ids=["pem", "raw", "jwk"]
)
def test_bare_key_is_no_root(tmp_path, data):
    (tmp_path / "pub").write_bytes(data)
    (tmp_path / "leaf").write_bytes(OWN_CERTIFICATE)
    refuse(tmp_path, "verify-cert --ca pub leaf", cause="a bare key has no place in a chain")


def test_files_are_described_and_random_bytes_are_not(seed):
    assert containers.describe(pkcs8()) == "a private key"
    assert containers.describe(OWN_CERTIFICATE) == "a certificate"
    assert containers.describe(jwk().encode()) == "a JWK"
    draw = random.Random(seed)
    for start in [b"", b"\x30", b"\x30\x82", b"\x30\x20\x02", b"\xa5\x01\x07", b"\xd2\x84"] * 200:
        assert containers.describe(start + draw.randbytes(2420)) is None


SLOW_ONCE = {
    "short lines": b"-----BEGIN CERTIFICATE-----\n"
    + b"A\n" * 520_001
    + b"-----END CERTIFICATE-----",
    "long tag": tlv(0x30, b"\xff" * 1_000_000, b"\1\0"),
    "dashes": b"-----BEGIN " + b"-" * 1_000_000,
}


@pytest.mark.parametrize("data", SLOW_ONCE.values(), ids=SLOW_ONCE)
def test_reading_is_not_quadratic(data):
    start = time.process_time()
    with pytest.raises(InputError, match="damaged"):
        certificates.decode(data)
    assert time.process_time() - start < 1


def test_splitting_is_not_quadratic():
    start = time.process_time()
    assert sum(1 for _ in containers.split(b"\5\0" * 500_000)) == 500_000
    assert time.process_time() - start < 2


def test_label_cannot_steer_the_terminal():
    for label in ("A\x1b[2J", "A\x0cB", "A\rB", "A\x9bB"):
        data = f"-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n".encode()
        assert refusal(PublicKey, data).isprintable()
        assert (containers.describe(data) or "").isprintable()


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("data", lambda: PublicKey.decode("pub.pem")),
        ("data", lambda: PrivateKey.decode(np.arange(32), ALG)),
        ("data", lambda: certificates.decode(None)),
        ("der", lambda: certificates.Certificate.from_der("text")),
        ("der", lambda: PublicKey.from_info(7)),
        ("algorithm", lambda: PublicKey.decode(RAW_PUBLIC, 44)),
        ("seed", lambda: PrivateKey(ALG, np.arange(32))),
        ("expanded key", lambda: PrivateKey(ALG, expanded="0" * 2560)),
        ("public key", lambda: PublicKey(ALG, list(RAW_PUBLIC))),
    ],
)
def test_wrong_type_names_its_argument(name, call):
    with pytest.raises(TypeError, match=f"{name} must be") as caught:
        call()
    assert isinstance(caught.value, InputError)


def test_any_buffer_and_an_algorithms_name_will_do():
    assert PublicKey.decode(memoryview(RAW_PUBLIC), "ml-dsa-44") == PUBLIC
    with pytest.raises(InputError, match="format must be"):
        PUBLIC.encode("jwk")
