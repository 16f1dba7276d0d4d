"""`signet verify-cert`, and `signet verify` with Falcon keys and with certificates."""

import gzip
import json
import textwrap

import pytest
from asn1crypto import pem
from dilithium_py.ml_dsa import HASH_ML_DSA_44_WITH_SHA512

from signet import Device
from signet.pki.keys import PublicKey
from signet.spec import presets
from signet.spec.algorithms import FALCON
from tests.command_line import refuse, run, shell, succeed
from verification.support import builds, pki
from verification.support.falcon_reference import FALCON_512, FORMATS, signed
from verification.support.pki import SIGNER, START, issue, key
from verification.support.reference import flip

ROOT = issue("root", key("ML-DSA-65"))
MIDDLE = issue("middle", key("Falcon-1024"), ROOT)
LEAF = issue("leaf", key("Falcon-512"), MIDDLE, SIGNER)
CASE = signed(FALCON_512)


@pytest.fixture(scope="module", autouse=True)
def compiled():
    """So that a refusal is a command's only line."""
    for build in (presets.COMPACT, presets.FALCON_TINY, builds.MIXED):
        Device.open(preset=build).close()


@pytest.fixture
def folder(tmp_path):
    contents = {
        "root.pem": ROOT.pem,
        "middle.der": MIDDLE.der,
        "leaf.pem": LEAF.pem,
        "order": b"Pay Bob 10",
        "order.sig": LEAF.key.sign(b"Pay Bob 10"),
        "pub.raw": CASE.pk,
        "message": CASE.msg,
        "message.sig": CASE.signature(),
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


CHAIN = "verify-cert --ca root.pem middle.der leaf.pem"
RAW = "verify --alg falcon-512 --pub pub.raw message"

OPENSSL_CHAIN = """
set -e
new() { openssl req -quiet -x509 -noenc -days 30 -newkey $2 -subj "/O=Acme/CN=$1" \\
        -keyout $1.key -out $1.pem $3; }
new root ML-DSA-87
new middle ML-DSA-65 "-CA root.pem -CAkey root.key"
new leaf ML-DSA-44 "-CA middle.pem -CAkey middle.key -addext basicConstraints=CA:FALSE"
new under ML-DSA-44 "-CA leaf.pem -CAkey leaf.key"
new rsa rsa:2048
new ec ec "-pkeyopt ec_paramgen_curve:P-256"
echo hello > message
openssl pkeyutl -sign -rawin -inkey leaf.key -in message -out message.sig \\
        -pkeyopt context-string:greeting
openssl verify -CAfile root.pem -untrusted middle.pem leaf.pem
for name in leaf middle root; do openssl x509 -text -in $name.pem; done > dump.pem
openssl req -new -key leaf.key -subj /CN=leaf -outform DER -out request.der
openssl crl2pkcs7 -nocrl -certfile leaf.pem -outform DER -out bundle.p7b
"""


def test_chain_by_openssl(tmp_path, openssl):
    made = shell(tmp_path, OPENSSL_CHAIN, openssl)
    assert made.returncode == 0, made.stdout
    message = "--in message --context greeting"
    out = succeed(tmp_path, f"verify-cert --ca root.pem middle.pem leaf.pem {message}").out
    assert all(f"ML-DSA-{level}" in out for level in (44, 65, 87))
    assert "valid: 3 signatures" in out and out.endswith("on compact\n")
    succeed(tmp_path, f"verify-cert --ca rsa.pem --ca root.pem --ca ec.pem dump.pem {message}")
    succeed(tmp_path, f"verify --pub dump.pem {message}")
    assert run(tmp_path, "verify-cert --ca root.pem dump.pem --in message").status == 1
    result = run(tmp_path, "verify-cert --ca root.pem dump.pem under.pem")
    assert result.status == 1 and "CN=under (under.pem): its issuer is not a CA" in result.out
    for name, cause in {
        "rsa.pem": "the signature's algorithm is RSA, not",
        "ec.pem": "the signature's algorithm is ECDSA, not",
        "leaf.key": "leaf.key: the file holds a private key, not a certificate",
        "request.der": "holds a certificate request",
        "bundle.p7b": "'openssl pkcs7 -print_certs' unpacks it",
    }.items():
        refuse(tmp_path, f"verify-cert --ca {name} {name}", cause=cause)


def test_build_follows_from_the_algorithms(folder):
    assert succeed(folder, f"{CHAIN} --in order").out.endswith("on compact+Falcon=1\n")
    assert succeed(folder, "verify-cert --ca root.pem middle.der").out.endswith("on compact\n")
    falcon = "verify-cert --ca middle.der leaf.pem --in order"
    assert succeed(folder, falcon).out.endswith("on falcon-tiny\n")
    assert succeed(folder, f"{falcon} --param Falcon=1").out.endswith("on compact+Falcon=1\n")


def test_failed_link_is_named_with_its_file(folder):
    (folder / "middle.der").write_bytes(flip(MIDDLE.der, -200))
    status, out, err = run(folder, CHAIN)
    assert (status, err) == (1, "")
    assert out.endswith("invalid: CN=middle (middle.der): its signature does not verify\n")
    report = json.loads(run(folder, f"{CHAIN} --json").out)
    assert [bool(link["faults"]) for link in report["links"]] == [False, True, False]
    assert not report["ok"] and report["links"][2]["algorithm"] == "Falcon-1024"


def test_dates(folder):
    old = issue("leaf", LEAF.key, MIDDLE, dates=(START, START.replace(day=2)))
    (folder / "leaf.pem").write_bytes(old.pem)
    assert "expired on 2025-01-02" in run(folder, CHAIN).out
    for option in ("--ignore-dates", "--at 2025-01-02", "--at 2025-01-02T01:00+01:00"):
        succeed(folder, f"{CHAIN} {option}")
    assert run(folder, f"{CHAIN} --at 2025-01-02T00:00:01Z").status == 1


AS_SAVED = {
    "leaf first": LEAF.pem + MIDDLE.pem,
    "root first": ROOT.pem + MIDDLE.pem + LEAF.pem,
    "crlf": (LEAF.pem + MIDDLE.pem).replace(b"\n", b"\r\n"),
    "text between": b"Bag Attributes\n" + LEAF.pem + "subject=Zoë\n\n".encode() + MIDDLE.pem,
    "run together": LEAF.pem.strip() + MIDDLE.pem.strip(),
    "utf-16": (LEAF.pem + MIDDLE.pem).decode().encode("utf-16"),
    "indented": textwrap.indent((LEAF.pem + MIDDLE.pem).decode(), "    ").encode(),
    "with a private key": pem.armor("PRIVATE KEY", b"secret") + LEAF.pem + MIDDLE.pem,
    "der": MIDDLE.der + LEAF.der,
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_chain_in_one_file_as_people_save_it(folder, content):
    (folder / "chain").write_bytes(content)
    assert "by CN=leaf" in succeed(folder, "verify-cert --ca root.pem chain --in order").out
    assert "valid: Falcon-512" in succeed(folder, "verify --pub chain order").out


@pytest.mark.parametrize("alg", FALCON, ids=str)
@pytest.mark.parametrize("format", ["pem", "der", "raw"])
def test_falcon_key_files(folder, alg, format):
    case = signed(alg)
    info = pki.Key(alg.oid, case.pk, None).info
    content = {"pem": pem.armor("PUBLIC KEY", info), "der": info, "raw": case.pk}[format]
    assert PublicKey(alg, case.pk).encode(format) == content
    (folder / "pub").write_bytes(content)
    (folder / "message.sig").write_bytes(case.signature())
    words = "verify --pub pub message" + f" --alg {alg.name.upper()}" * (format == "raw")
    with Device.open(preset="falcon-tiny") as device:
        device.verify(alg, case.pk, case.msg, case.signature())
        assert succeed(folder, words).out == f"valid: {alg}, {device.cycles:,} cycles\n"


def test_falcon_signature_files(folder):
    for format in FORMATS:
        (folder / "message.sig").write_bytes(CASE.signature(format))
        succeed(folder, RAW)
        statuses = [run(folder, f"{RAW} --sig-format {each}").status for each in FORMATS]
        assert statuses == [int(each != format) for each in FORMATS]
    assert run(folder, f"{RAW} --sig /dev/null").status == 1
    result = run(folder, f"{RAW} --sig /dev/zero")
    assert result.status == 1 and "at most 1,577 bytes, and this one is longer" in result.out


def test_several_files_under_a_falcon_key(folder):
    result = run(folder, f"{RAW} order")
    assert result.status == 1 and result.out.endswith("1 valid, 1 invalid\n")
    assert "loaded" not in result.out


def test_hash_ml_dsa_key_names_its_prehash(folder):
    scheme = HASH_ML_DSA_44_WITH_SHA512
    pk, sk = scheme.key_derive(bytes(32))
    hashing = pki.Key("2.16.840.1.101.3.4.3.32", pk, None)
    (folder / "leaf.pem").write_bytes(issue("leaf", hashing, ROOT, SIGNER).pem)
    (folder / "order.sig").write_bytes(scheme.sign(sk, b"Pay Bob 10"))
    for words in ("verify --pub leaf.pem order", "verify-cert --ca root.pem leaf.pem --in order"):
        assert "HashML-DSA-44 with SHA2-512" in succeed(folder, words).out
        refuse(folder, f"{words} --prehash SHA2-256", cause="the key is for HashML-DSA-44")


def test_kat_picks_a_build_for_its_files(folder):
    case = {"params": "Falcon-512", "pk": CASE.pk, "msg": CASE.msg, "sig": CASE.signature()}
    other = {"params": "ML-DSA-65", "pk": ROOT.key.public, "msg": b"", "sig": ROOT.key.sign(b"")}
    for name, fields in {"falcon.gz": case, "mldsa.gz": other}.items():
        line = json.dumps({**fields, "valid": True}, default=bytes.hex)
        (folder / name).write_bytes(gzip.compress(line.encode()))
    assert "1 passed, 0 failed, 0 skipped" in succeed(folder, "kat falcon.gz").out
    assert "2 passed, 0 failed, 0 skipped" in succeed(folder, "kat falcon.gz mldsa.gz").out
    refuse(folder, "kat falcon.gz --preset compact", cause="compact has no Falcon (Falcon=0)")


ONLY = "only verification is built for Falcon-512"
REFUSED = [
    ("keygen --alg Falcon-512 --key new", ONLY),
    ("sign --alg Falcon-512 --key pub.raw --in message --out new", ONLY),
    ("sign --key falcon.key --in message --out new", ONLY),
    ("pubkey --key falcon.key", ONLY),
    ("verify --pub pub.raw message", "if it is a raw key, give its --alg"),
    ("verify --pub pub.raw --alg Falcon-1024 message", "is 1793 bytes, and the file has 897"),
    ("verify --pub leaf.pem --alg ML-DSA-44 order", "is Falcon-512, not ML-DSA-44"),
    ("verify --pub siblings.pem order", "not one chain"),
    ("verify --pub root.pem order --sig-format ct", "only Falcon has several"),
    (f"{RAW} --context a", "Falcon-512 takes no context"),
    (f"{RAW} --prehash SHA2-256", "Falcon-512 has no pre-hash"),
    (f"verify --pub leaf.pem --sig order.sig --mu {'00' * 64}", "Falcon-512 has no external mu"),
    (f"{RAW} --preset compact", "compact has no Falcon (Falcon=0)"),
    (f"{CHAIN} --preset falcon-tiny", "falcon-tiny has no ML-DSA verification (Verify=0)"),
    ("verify-cert leaf.pem", "--ca is required"),
    ("verify-cert --ca root.pem", "required: CERT"),
    ("verify-cert --ca lost leaf.pem", "cannot read lost"),
    ("verify-cert --ca root.pem order", "order: the file is neither PEM"),
    ("verify-cert --ca root.pem cut.der", "cut.der: the file is cut off"),
    ("verify-cert --ca /dev/null leaf.pem", "empty"),
    ("verify-cert --ca root.pem /dev/zero", "over 1 MiB"),
    ("verify-cert --ca /dev/zero leaf.pem", "over 1 MiB"),
    ("verify --pub /dev/zero order", "over 256 KiB"),
    ("pubkey --key /dev/zero", "over 256 KiB"),
    (f"{CHAIN} --sig order.sig", "give --in"),
    (f"{CHAIN} --in -", "standard input needs --sig"),
    (f"{CHAIN} --in leaf.pem", "cannot read leaf.pem.sig"),
    (f"{CHAIN} --in order --context a", "takes no context"),
    (f"{CHAIN} --at 01/02/2030", "must be like 2030-01-31"),
    (f"{CHAIN} --at 2030-01-01 --ignore-dates", "not allowed with"),
    (f"{CHAIN} --trace leaf.pem --force", "same file"),
]


@pytest.mark.parametrize(("words", "cause"), REFUSED, ids=[words[-50:] for words, _ in REFUSED])
def test_a_mistake_gets_one_line_and_status_2(folder, words, cause):
    private = pki.sequence(b"\2\1\0", pki.identifier(FALCON_512.oid), b"\4\1\0")
    (folder / "falcon.key").write_bytes(pem.armor("PRIVATE KEY", private))
    (folder / "siblings.pem").write_bytes(LEAF.pem + issue("other", ROOT.key, MIDDLE).pem)
    (folder / "cut.der").write_bytes(LEAF.der[:-1])
    refuse(folder, words, cause=cause)


def test_long_chain_is_refused_before_its_certificates_or_later_files_are_parsed(folder):
    cause = "17 certificates; the limit is 16"
    (folder / "junk").write_bytes(b"".join(pem.armor("CERTIFICATE", b"%d" % n) for n in range(17)))
    refuse(folder, "verify-cert --ca /dev/zero junk", cause=cause)
    refuse(folder, "verify --pub junk order", cause=cause)
    names = [f"{number}.pem" for number in range(17)]
    for name in names:
        (folder / name).write_bytes(issue(name, LEAF.key, ROOT).pem)
    refuse(folder, "verify-cert --ca root.pem", *names, "/dev/zero", cause=cause)
