"""Requests, revocation and CMS, both ways against OpenSSL, and on the public examples."""

import json
import shutil

import pytest
from asn1crypto import cms
from cryptography import x509

from signet import InputError
from signet.pki import requests
from tests.command_line import refuse, run, shell, succeed
from verification.support.reference import flip

SETUP = """
set -e
openssl req -x509 -noenc -newkey ML-DSA-65 -subj /CN=Root -keyout root.key -out root.pem
openssl req -x509 -noenc -newkey ML-DSA-44 -subj /CN=Other -keyout other.key -out other.pem
openssl genpkey -algorithm ML-DSA-44 -out key.pem
signet csr --key key.pem --subject "CN=Sensor 7,O=Example" --out request.pem
openssl req -verify -noout -in request.pem
printf 'extendedKeyUsage=codeSigning\\nkeyUsage=digitalSignature,keyEncipherment\\n' > signer.cnf
echo subjectKeyIdentifier=hash >> signer.cnf
openssl x509 -req -in request.pem -CA root.pem -CAkey root.key -extfile signer.cnf -out signer.pem
printf '[ca]\\ndefault_ca=own\\n[own]\\ndatabase=index\\ndefault_md=default\\n' > ca.cnf
: > index
ca="openssl ca -config ca.cnf -cert root.pem -keyfile root.key"
$ca -gencrl -crldays 7 -out empty.crl
$ca -revoke signer.pem -crl_reason keyCompromise
$ca -gencrl -crldays 7 -out revoking.crl
sed -i -E 's/[0-9]{12}Z,/491231000000Z,/' index
$ca -gencrl -crldays 7 -out postdated.crl
echo firmware > message
sign="openssl cms -sign -binary -md sha512 -in message -signer signer.pem -inkey key.pem"
$sign -outform DER -out detached.p7s
$sign -outform PEM -nodetach -keyid -out attached.pem
$sign -outform DER -nodetach -stream -out streamed.p7s
$sign -outform DER -nocerts -out bare.p7s
$sign -outform DER -signer other.pem -inkey other.key -out two.p7s
"""
VERIFY = "verify --cms --ca root.pem"


@pytest.fixture(scope="module")
def made(tmp_path_factory, openssl, device):
    folder = tmp_path_factory.mktemp("identity")
    result = shell(folder, SETUP, openssl)
    assert result.returncode == 0, result.stdout
    return folder


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "copy")


def invalid(folder, command, cause):
    result = run(folder, command)
    assert result.status == 1 and cause in result.out.splitlines()[-1], result


def test_request_has_its_subject_and_its_own_signature_is_checked(folder, openssl):
    request = x509.load_pem_x509_csr((folder / "request.pem").read_bytes())
    assert request.subject.rfc4514_string() == "CN=Sensor 7,O=Example"
    assert "only that its sender holds its key" in succeed(folder, "verify-cert request.pem").out
    script = "openssl req -new -key key.pem -subj /CN=x -addext subjectAltName=DNS:x -outform DER"
    assert shell(folder, f"{script} -out theirs.der", openssl).returncode == 0
    succeed(folder, "verify-cert theirs.der")
    (folder / "changed.der").write_bytes(flip((folder / "theirs.der").read_bytes(), 100))
    invalid(folder, "verify-cert changed.der", "does not verify")
    refuse(folder, "verify-cert --ca root.pem request.pem", cause="without --ca")
    refuse(folder, "verify-cert signer.pem", cause="--ca is required")
    refuse(folder, "verify-cert request.pem --purpose codeSigning", cause="leave out")


@pytest.mark.parametrize(
    "text", [r" cn = A\, B , o=X/Y", r"/O=X\/Y/CN=A, B", r"CN=A\, B, 2.5.4.10=X/Y"]
)
def test_subject_as_people_type_it(text):
    assert requests.subject(text) == requests.subject(r"CN=A\, B,O=X/Y")


@pytest.mark.parametrize("text", ["", "Sensor", "XX=1", "C=Germany", "CN=" + "a" * 5000])
def test_subject_that_is_refused(text):
    with pytest.raises(InputError, match="the subject"):
        requests.subject(text)


def test_revocation_and_purpose(folder):
    command = "verify-cert --ca root.pem signer.pem"
    result = succeed(folder, f"{command} --crl empty.crl --purpose CodeSigning")
    assert "ok      the revocation list of CN=Root" in result.out and "2 signatures" in result.out
    assert "allows key encipherment, which RFC 9881 forbids" in result.err
    invalid(folder, f"{command} --crl revoking.crl", "(key compromise)")
    invalid(folder, f"{command} --crl postdated.crl", "revoked on 2049-12-31")
    invalid(folder, f"{command} --crl empty.crl --crl revoking.crl", "revoked")
    invalid(folder, f"{command} --crl revoking.crl --crl empty.crl", "revoked")
    invalid(folder, f"{command} --purpose serverAuth", "does not allow serverAuth")
    refuse(folder, f"{command} --purpose cooking", cause="unknown purpose")
    refuse(folder, f"{command} --crl root.pem", cause="not a revocation list")
    refuse(folder, f"{command} --crl empty.crl --ignore-dates", cause="dates cannot be ignored")


def test_openssl_verifies_our_cms(folder, openssl):
    succeed(folder, "sign --cms --key key.pem --cert signer.pem --in message")
    script = "openssl cms -verify -binary -inform DER -in message.p7s -content message"
    result = shell(folder, f"{script} -CAfile root.pem -purpose any", openssl)
    assert result.returncode == 0, result.stdout
    succeed(folder, f"{VERIFY} --purpose codeSigning message")
    refuse(folder, "sign --cms --key key.pem --cert root.pem message --out x", cause="for this key")


def test_we_verify_openssls_cms(folder):
    (folder / "forged").write_text("malware")
    for name in ("detached.p7s", "attached.pem", "streamed.p7s"):
        succeed(folder, f"{VERIFY} --sig {name} --in message")
        invalid(folder, f"{VERIFY} --sig {name} --in forged", "the message")
    succeed(folder, f"{VERIFY} --sig streamed.p7s --out content")
    assert (folder / "content").read_text() == "firmware\n"
    invalid(folder, f"{VERIFY} --sig attached.pem --crl revoking.crl --out never", "revoked")
    invalid(folder, "verify --cms --ca other.pem --sig attached.pem", "neither a trusted root")
    assert not (folder / "never").exists()

    refuse(folder, f"{VERIFY} --sig detached.p7s", cause="detached")
    refuse(folder, f"{VERIFY} --sig bare.p7s message", cause="give --untrusted")
    succeed(folder, f"{VERIFY} --sig bare.p7s message --untrusted signer.pem")
    invalid(folder, f"{VERIFY} --sig two.p7s message", "CN=Other")
    succeed(folder, f"{VERIFY} --ca other.pem --sig two.p7s message")
    refuse(folder, "verify --pub signer.pem --crl empty.crl message", cause="needs --cms")


def without_attributes(folder, signature=None):
    """Returns the SignedData, and the attributes that it had."""
    outer = cms.ContentInfo.load((folder / "bare.p7s").read_bytes())
    info = outer["content"]["signer_infos"][0]
    attributes = b"\x31" + info["signed_attrs"].dump()[1:]
    del info["signed_attrs"]
    info["signature"] = signature or info["signature"].native
    return outer.dump(force=True), attributes


def test_kernel_module(folder, openssl):
    script = "openssl pkeyutl -sign -rawin -inkey key.pem -in message -out message.sig"
    assert shell(folder, script, openssl).returncode == 0
    signed, _ = without_attributes(folder, (folder / "message.sig").read_bytes())
    tail = b"\0\0\2\0\0\0\0\0" + len(signed).to_bytes(4) + b"~Module signature appended~\n"
    command = f"{VERIFY} --untrusted signer.pem --sig driver.ko"
    (folder / "driver.ko").write_bytes(b"firmware\n" + signed + tail)
    succeed(folder, command)
    (folder / "driver.ko").write_bytes(b"malware\n" + signed + tail)
    invalid(folder, command, "does not verify")


def test_signed_attributes_do_not_pass_for_a_message(folder):
    for name, data in zip(("stripped.p7s", "forged"), without_attributes(folder), strict=True):
        (folder / name).write_bytes(data)
    invalid(folder, f"{VERIFY} --untrusted signer.pem --sig stripped.p7s forged", "passed off")


def test_damage_never_lets_another_content_pass(folder):
    sound = (folder / "streamed.p7s").read_bytes()
    near_fields = [*range(80), *range(len(sound) - 2900, len(sound) - 2420, 5)]
    for data in [*(flip(sound, place, place % 8) for place in near_fields), sound[:-1], sound * 2]:
        (folder / "changed").write_bytes(data)
        result = run(folder, f"{VERIFY} --sig changed --out content --force")
        assert "internal error" not in result.err, result.err
        assert result.status or (folder / "content").read_text() == "firmware\n"


def test_public_examples(tmp_path, vectors):
    root = vectors / "cms"
    for case in map(json.loads, (root / "index.jsonl").read_text().splitlines()):
        content = ["--in", root / case["content"]] if case["content"] else []
        files = "--ca", root / case["anchor"], "--sig", root / case["file"], *content
        assert case["alg"] in succeed(tmp_path, "verify --cms --at 2026-12-01", *files).out
