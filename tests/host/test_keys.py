"""Keys as PKCS #8 and SubjectPublicKeyInfo."""

import codecs
import contextlib
import datetime
import random
import re
import textwrap

import pytest
from asn1crypto import core, parser, pem
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa, mlkem, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat
from dilithium_py.ml_dsa import ML_DSA_44

from signet import BadKeyError, InputError
from signet.pki import keys
from signet.pki.keys import PrivateKey, PublicKey
from signet.spec import algorithms
from tests.command_line import LEVELS, SEED

ALG = algorithms.lookup("ML-DSA-44")
FORMS = ["seed", "expanded", "both"]
RAW_PUBLIC, EXPANDED = ML_DSA_44.key_derive(SEED)
THEIRS = mldsa.MLDSA44PrivateKey.from_seed_bytes(SEED)
ED25519 = ed25519.Ed25519PrivateKey.from_private_bytes(SEED)


def private_file(key, encoding=Encoding.PEM, layout=PrivateFormat.PKCS8, password=None):
    encryption = password and serialization.BestAvailableEncryption(password)
    return key.private_bytes(encoding, layout, encryption or serialization.NoEncryption())


def public_file(key, encoding=Encoding.PEM):
    return key.public_key().public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo)


def certificate(encoding=Encoding.PEM, key=ED25519):
    name, date = x509.Name.from_rfc4514_string("CN=test"), datetime.datetime(2026, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, date, date)
    return builder.sign(ED25519, None).public_bytes(encoding)


def tlv(tag, *parts):
    return parser.emit(tag >> 6, tag >> 5 & 1, tag & 31, b"".join(parts))


def pkcs8(inner=None, *tail, version=0, oid=ALG.oid, parameters=b""):
    algorithm = tlv(0x30, core.ObjectIdentifier(oid).dump(), parameters)
    private = tlv(0x04, inner or tlv(0x80, SEED))
    return tlv(0x30, core.Integer(version).dump(), algorithm, private, *tail)


def refusal(kind, data):
    with pytest.raises(InputError) as caught:
        kind.decode(data)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("level", LEVELS)
def test_rfc_9881_examples_are_read_and_written_exactly(device, vectors, level, form):
    private_pem = (vectors / f"x509/rfc9881/{level}-{form}.priv").read_bytes()
    public_pem = (vectors / f"x509/rfc9881/{level}.pub").read_bytes()
    public, private = keys.generate(device, level, SEED)
    assert private.encode(form) == private_pem
    assert private.encode(form, "der") == pem.unarmor(private_pem)[2]
    assert public.encode() == public_pem
    assert PrivateKey.decode(private_pem).check(device) == public == PublicKey.decode(public_pem)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_rfc_9881_inconsistent_keys_are_refused(device, vectors, number):
    key = PrivateKey.decode((vectors / f"x509/rfc9881/bad-ML-DSA-44-{number}.priv").read_bytes())
    assert key.can_be_inconsistent
    with pytest.raises(BadKeyError, match="inconsistent"):
        key.check(device)


@pytest.mark.parametrize("seed", [None, SEED], ids=["expanded", "both"])
@pytest.mark.parametrize("offset", [0, 64, 127, 128, 512, 896, -1], ids=str)
def test_a_changed_expanded_key_is_refused(device, seed, offset):
    changed = bytearray(EXPANDED)
    changed[offset] ^= 1
    with pytest.raises(BadKeyError):
        PrivateKey(ALG, seed, bytes(changed)).check(device)


def test_an_attached_public_key_must_belong_to_the_private_key(device):
    def with_public(raw):
        return PrivateKey.decode(pkcs8(None, tlv(0x81, b"\0", raw), version=1))

    assert with_public(RAW_PUBLIC).check(device).raw == RAW_PUBLIC
    stranger = with_public(RAW_PUBLIC[::-1])
    assert stranger.can_be_inconsistent
    with pytest.raises(BadKeyError, match="inconsistent"):
        stranger.check(device)


@pytest.mark.parametrize("format", ["pem", "der"])
@pytest.mark.parametrize(
    ("form", "seed", "expanded"),
    [("seed", SEED, None), ("expanded", None, EXPANDED), ("both", SEED, EXPANDED)],
    ids=FORMS,
)
def test_a_form_holds_just_its_parts(form, seed, expanded, format):
    data = PrivateKey(ALG, SEED, EXPANDED).encode(form, format)
    assert PrivateKey.decode(data) == PrivateKey(ALG, seed, expanded)
    assert PrivateKey.decode(data).encode(format=format) == data


def test_a_missing_part_cannot_be_written():
    for form in ("seed", "both"):
        with pytest.raises(BadKeyError, match=form):
            PrivateKey(ALG, expanded=EXPANDED).encode(form)


def test_attributes_are_skipped():
    attribute = tlv(0x30, core.ObjectIdentifier("2.5.29.15").dump(), tlv(0x31, b"\3\2\7\x80"))
    assert PrivateKey.decode(pkcs8(None, tlv(0xA0, attribute))) == PrivateKey(ALG, SEED)


def test_printing_a_key_shows_no_secret():
    shown = repr(PrivateKey(ALG, b"S" * 32, b"E" * len(EXPANDED)))
    assert "SSSS" not in shown and "EEEE" not in shown


def rewrapped(text):
    begin, *body, end = text.splitlines()
    return "\n".join([begin, *textwrap.wrap("".join(body), 17), end])


OWN_CERTIFICATE = certificate(key=THEIRS)
AS_SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "indented": lambda text: textwrap.indent(text, "    ").encode(),
    "no-break spaces": lambda text: textwrap.indent(text, "\xa0\xa0").encode(),
    "quoted in mail": lambda text: textwrap.indent(text, "> ").encode(),
    "one line": lambda text: text.replace("\n", " ").encode(),
    "other width": lambda text: rewrapped(text).encode(),
    "text around": lambda text: f"Bag Attributes\n  name: Zoë\n{text}-- \nbye\n".encode("latin-1"),
    "text that starts like DER": lambda text: f"0.0.1\n{text}".encode(),
    "certificate first": lambda text: OWN_CERTIFICATE + text.encode(),
    "certificate joined on": lambda text: text.rstrip().encode() + OWN_CERTIFICATE,
    "lower-case labels": lambda text: re.sub("-----.*", lambda m: m[0].lower(), text).encode(),
    "utf-16 with a remark in Russian": lambda text: f"ключ\n{text}".encode("utf-16"),
    "bare base64": lambda text: re.sub("-----.*", "", text).encode(),
    "hex of DER": lambda text: pem.unarmor(text.encode())[2].hex(":").upper().encode() + b"\r\n",
    "DER and a newline": lambda text: pem.unarmor(text.encode())[2] + b"\r\n",
    "twice": lambda text: text.encode() * 2,
    "key pair": lambda text: text.encode() + private_file(THEIRS) + public_file(THEIRS),
}


@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
def test_files_as_people_save_them_read_as_clean_ones(save):
    assert PrivateKey.decode(save(private_file(THEIRS).decode())) == PrivateKey(ALG, SEED)
    assert PublicKey.decode(save(public_file(THEIRS).decode())) == PublicKey(ALG, RAW_PUBLIC)


def test_two_keys_in_a_file_are_ambiguous():
    other = mldsa.MLDSA44PrivateKey.from_seed_bytes(SEED[::-1])
    assert "2 different private" in refusal(PrivateKey, private_file(THEIRS) + private_file(other))
    assert "2 different public" in refusal(PublicKey, public_file(THEIRS) + public_file(other))


@pytest.mark.parametrize("encoding", [Encoding.PEM, Encoding.DER], ids=["pem", "der"])
class TestWrongKind:
    @pytest.mark.parametrize(
        ("name", "make"),
        [
            ("RSA", lambda: rsa.generate_private_key(65537, 1024)),
            ("EC", lambda: ec.generate_private_key(ec.SECP256R1())),
            ("Ed25519", lambda: ED25519),
            ("ML-KEM", lambda: mlkem.MLKEM768PrivateKey.generate()),
        ],
    )
    def test_another_algorithm_is_named(self, encoding, name, make):
        key = make()
        assert f"is {name}, not ML-DSA" in refusal(PrivateKey, private_file(key, encoding))
        assert f"is {name}, not ML-DSA" in refusal(PublicKey, public_file(key, encoding))
        if name in ("RSA", "EC"):
            traditional = private_file(key, encoding, PrivateFormat.TraditionalOpenSSL)
            assert f"an {name} private key" in refusal(PrivateKey, traditional)

    def test_encrypted(self, encoding):
        assert "encrypted" in refusal(PrivateKey, private_file(THEIRS, encoding, password=b"x"))

    def test_the_other_half_of_the_pair(self, encoding):
        assert "holds a public key" in refusal(PrivateKey, public_file(THEIRS, encoding))
        assert "holds a private key" in refusal(PublicKey, private_file(THEIRS, encoding))

    def test_certificate(self, encoding):
        assert "holds a certificate" in refusal(PrivateKey, certificate(encoding))
        assert "is Ed25519, not ML-DSA" in refusal(PublicKey, certificate(encoding))


MALFORMED = {
    "nothing": (b"", "empty"),
    "white space": (codecs.BOM_UTF8 + b" \r\n", "empty"),
    "text": (b"hello\n", "neither PEM"),
    "raw key": (EXPANDED, "neither PEM"),
    "second block cut off": (private_file(THEIRS) + private_file(ED25519)[:60], "cut off"),
    "lost line": (private_file(THEIRS).replace(b"GhscHR4f\n", b""), "damaged"),
    "broken base64": (private_file(THEIRS).replace(b"Ghsc", b"Gh*c"), "damaged"),
    "trailing bytes": (pkcs8() + b"\0", "damaged"),
    "surplus field": (pkcs8(None, b"\2\1\0"), "damaged"),
    "unknown algorithm": (pkcs8(oid="1.2.3.4"), "1.2.3.4"),
    "parameters": (pkcs8(parameters=b"\5\0"), "parameters"),
    "version": (pkcs8(version=2), "version"),
    "short seed": (pkcs8(tlv(0x80, SEED[:31])), "32 bytes, not 31"),
    "empty seed": (pkcs8(tlv(0x80)), "32 bytes, not 0"),
    "long seed as expanded key": (pkcs8(tlv(0x04, SEED, b"!")), "2560 bytes, not 33"),
    "another level": (pkcs8(tlv(0x04, EXPANDED), oid=algorithms.ALGORITHMS[1].oid), "not 2560"),
    "short bare seed": (pkcs8(SEED[:31]), "nor in an older one"),
    "half of both": (pkcs8(tlv(0x30, tlv(0x04, SEED))), "damaged"),
}


@pytest.mark.parametrize(("data", "cause"), MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_key_gets_its_cause(data, cause):
    assert cause in refusal(PrivateKey, data)


@pytest.mark.parametrize("encoding", [Encoding.PEM, Encoding.DER], ids=["pem", "der"])
def test_a_key_cut_off_anywhere_is_refused(encoding):
    for kind, write in ((PrivateKey, private_file), (PublicKey, public_file)):
        data = write(THEIRS, encoding)
        end = data.index(b"-----END") if encoding is Encoding.PEM else len(data)
        for length in range(10, end):
            assert "cut off" in refusal(kind, data[:length])


def test_the_size_limits():
    key = private_file(THEIRS)
    assert PrivateKey.decode(key.ljust(keys.MAX_FILE_BYTES)) == PrivateKey(ALG, SEED)
    assert "256 KiB" in refusal(PrivateKey, key.ljust(keys.MAX_FILE_BYTES + 1))
    for filler in (b"A\n", b"-----BEGIN A", b"\x30\x80", b"\x30\x02\x30\x00"):
        body = filler * (keys.MAX_FILE_BYTES // len(filler) - 100)
        refusal(PrivateKey, b"-----BEGIN PRIVATE KEY-----\n" + body + b"-----END PRIVATE KEY-----")
        refusal(PrivateKey, tlv(0x30, body))
    attribute = tlv(0xA0, tlv(0x04, bytes(keys.MAX_BYTES - 64)))
    assert len(pkcs8(None, attribute)) == keys.MAX_BYTES
    assert PrivateKey.decode(pkcs8(None, attribute)) == PrivateKey(ALG, SEED)
    assert "over 16 KiB" in refusal(PrivateKey, pkcs8(None, attribute, b"\5\0"))


def test_key_has_one_encoding_and_no_part_that_goes_unread():
    algorithm = tlv(0x30, core.ObjectIdentifier(ALG.oid).dump())
    both = (tlv(0x04, SEED), tlv(0x04, EXPANDED))
    for kind, der in [
        (PublicKey, tlv(0x30, algorithm, tlv(0x03, b"\7", RAW_PUBLIC))),
        (PublicKey, tlv(0x30, b"\x30\x81" + algorithm[1:], tlv(0x03, b"\0", RAW_PUBLIC))),
        (PrivateKey, pkcs8(None, tlv(0x81, b"\7", RAW_PUBLIC), version=1)),
        (PrivateKey, pkcs8(b"\x80\x81\x20" + SEED)),
        (PrivateKey, pkcs8(tlv(0x30, *both, tlv(0x04, SEED)))),
    ]:
        assert "damaged" in refusal(kind, der)


def test_damage_never_raises_anything_but_an_input_error():
    rng = random.Random(9881)
    both = PrivateKey(ALG, SEED, EXPANDED)
    samples = [both.encode(form, format) for form in FORMS for format in ("pem", "der")]
    samples += [public_file(THEIRS, Encoding.DER), pkcs8(None, tlv(0x81, b"\0", RAW_PUBLIC))]
    for _ in range(3000):
        data = bytearray(rng.choice(samples))
        start = rng.randrange(min(len(data), 70))
        data[start : start + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        for kind in (PrivateKey, PublicKey):
            with contextlib.suppress(InputError):
                key = kind.decode(bytes(data))
                assert kind.decode(key.encode()).raw == key.raw
