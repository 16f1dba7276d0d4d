"""Keys and signatures pass both ways between `signet`, OpenSSL and `cryptography`."""

import random
import subprocess

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from tests.command_line import LEVELS, run, succeed

pytestmark = pytest.mark.parametrize("level", LEVELS)

MESSAGE = random.Random(0).randbytes(1001)
CONTEXTS = [b"", b"firmware", bytes(range(255))]
OPENSSL_FORMS = {"seed": "seed-only", "expanded": "priv-only", "both": "seed-priv"}
SIGN = "sign --key key --in message --out ours.sig --force --context-hex"
VERIFY = "verify --pub pub --in message --sig theirs.sig --context-hex"


@pytest.fixture
def folder(tmp_path, device):
    (tmp_path / "message").write_bytes(MESSAGE)
    return tmp_path


@pytest.fixture
def ossl(folder, openssl):
    def call(words):
        result = subprocess.run([openssl, *words.split()], cwd=folder, capture_output=True)
        assert result.returncode == 0, result
        return result.stdout

    return call


def exchange_signatures_with_openssl(folder, ossl):
    for context in CONTEXTS:
        common = "pkeyutl -rawin -in message"
        if context:
            common += f" -pkeyopt hexcontext-string:{context.hex()}"
        succeed(folder, SIGN, context.hex())
        ossl(f"{common} -verify -pubin -inkey pub -sigfile ours.sig")
        ossl(f"{common} -sign -inkey key -out theirs.sig")
        succeed(folder, VERIFY, context.hex())
        assert run(folder, VERIFY, "ff").status == 1
    succeed(folder, SIGN, context.hex(), "--deterministic")
    theirs = ossl(f"{common} -sign -inkey key -pkeyopt deterministic:1")
    assert (folder / "ours.sig").read_bytes() == theirs


@pytest.mark.parametrize("format", ["pem", "der"])
@pytest.mark.parametrize("form", OPENSSL_FORMS)
def test_our_keys_in_openssl(folder, ossl, level, form, format):
    succeed(folder, f"keygen --alg {level} --key key --pub pub --key-form {form} --format {format}")
    assert ossl(f"pkey -in key -pubout -outform {format}") == (folder / "pub").read_bytes()
    exchange_signatures_with_openssl(folder, ossl)


@pytest.mark.parametrize("format", ["pem", "der"])
@pytest.mark.parametrize("form", OPENSSL_FORMS)
def test_openssl_keys_in_signet(folder, ossl, level, form, format):
    ossl(
        f"genpkey -algorithm {level} -out key -outpubkey pub -outform {format}"
        f" -provparam ml-dsa.output_formats={OPENSSL_FORMS[form]}"
    )
    succeed(folder, f"pubkey --key key --pub derived --format {format}")
    assert (folder / "derived").read_bytes() == (folder / "pub").read_bytes()
    exchange_signatures_with_openssl(folder, ossl)


def test_openssl_keys_with_their_text_dumps(folder, ossl, level):
    ossl(f"genpkey -algorithm {level} -text -out key")
    ossl("pkey -in key -pubout -text_pub -out pub")
    succeed(folder, SIGN, "")
    succeed(folder, "verify --pub pub --in message --sig ours.sig")


def exchange_signatures_with_cryptography(folder, private, public):
    for context in CONTEXTS:
        succeed(folder, SIGN, context.hex())
        ours = (folder / "ours.sig").read_bytes()
        public.verify(ours, MESSAGE, context)
        with pytest.raises(InvalidSignature):
            public.verify(ours, MESSAGE, b"\xff")
        (folder / "theirs.sig").write_bytes(private.sign(MESSAGE, context))
        succeed(folder, VERIFY, context.hex())


@pytest.mark.parametrize("format", ["pem", "der"])
def test_our_keys_in_cryptography(folder, level, format):
    succeed(folder, f"keygen --alg {level} --key key --pub pub --format {format}")
    load_private = getattr(serialization, f"load_{format}_private_key")
    load_public = getattr(serialization, f"load_{format}_public_key")
    private = load_private((folder / "key").read_bytes(), None)
    public = load_public((folder / "pub").read_bytes())
    assert private.public_key() == public
    exchange_signatures_with_cryptography(folder, private, public)


@pytest.mark.parametrize("encoding", [Encoding.PEM, Encoding.DER], ids=["pem", "der"])
def test_cryptography_keys_in_signet(folder, level, encoding):
    private = getattr(mldsa, f"MLDSA{level[-2:]}PrivateKey").generate()
    public = private.public_key()
    plain = serialization.NoEncryption()
    (folder / "key").write_bytes(private.private_bytes(encoding, PrivateFormat.PKCS8, plain))
    (folder / "pub").write_bytes(public.public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo))
    exchange_signatures_with_cryptography(folder, private, public)
