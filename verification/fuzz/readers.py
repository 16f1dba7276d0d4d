"""The readers of keys and certificates, against `cryptography`.

A file is refused with an InputError of one line, or else read as `cryptography` reads it. A changed
certificate is never valid. One that its CA signs anew gets as far as the rules for chains.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache, partial
from random import Random
from typing import Any

from asn1crypto import core, pem
from cryptography import x509
from cryptography.hazmat.primitives import serialization

from signet import Device, InputError
from signet.pki import certificates, containers
from signet.pki.certificates import Certificate
from signet.pki.chain import Chain
from signet.pki.keys import PrivateKey, PublicKey
from signet.spec.algorithms import ML_DSA
from verification.fuzz import der
from verification.fuzz.campaign import Case, expect
from verification.fuzz.mutation import damaged, resized
from verification.support import pki, reference

_ALG = ML_DSA[0]


@contextmanager
def key_target() -> Iterator[Case]:
    yield key_case


def key_case(draw: Random) -> str:
    alg = draw.choice(ML_DSA)
    pk, sk = reference.keys(alg)
    parts = draw.choice([(reference.SEED, None), (None, sk), (reference.SEED, sk)])
    key = PrivateKey(alg, *parts) if draw.randrange(3) else PublicKey(alg, pk)
    public, sound = isinstance(key, PublicKey), key.encode(format="der")
    data = _changed(draw, sound)
    label = containers.PUBLIC_KEY if public else containers.PRIVATE_KEY
    try:
        ours = type(key).decode(_as_file(draw, label, data))
    except InputError as error:
        return _refused(error)

    theirs = _their_key(data, public)
    if theirs is not None:
        expect(ours.encode(format="der"), theirs, "the key, beside cryptography's")
    # It reads a private key only as a seed. The bytes must still be the file's own.
    held = [ours.raw] if isinstance(ours, PublicKey) else [ours.seed, ours.expanded]
    expect(all(part in data for part in held if part), True, "a key's bytes being in its file")
    return "read" if theirs else "read by us alone"


def _their_key(data: bytes, public: bool) -> bytes | None:
    encoding, forms = serialization.Encoding.DER, serialization
    try:
        if public:
            return forms.load_der_public_key(data).public_bytes(
                encoding, forms.PublicFormat.SubjectPublicKeyInfo
            )
        return forms.load_der_private_key(data, None).private_bytes(
            encoding, forms.PrivateFormat.PKCS8, forms.NoEncryption()
        )
    except Exception:
        return None


@contextmanager
def certificate_target() -> Iterator[Case]:
    with Device.open() as device:
        yield partial(certificate_case, device)


@cache
def _chain() -> list[Any]:
    root = pki.issue("Root", pki.key(_ALG.name, "root"))
    identifiers = (
        pki.extension("key_identifier", core.OctetString(bytes(20)), False),
        pki.extension("authority_key_identifier", {"key_identifier": bytes(20)}, False),
    )
    rights = (pki.ca(0), pki.usage("key_cert_sign", "crl_sign"), *identifiers)
    middle = pki.issue("Middle", pki.key(_ALG.name, "middle"), root, rights)
    return [root, middle, pki.issue("End", pki.key(_ALG.name), middle, pki.SIGNER)]


def certificate_case(device: Device, draw: Random) -> str:
    root, middle, end = _chain()
    signed_anew = draw.randrange(3) > 0
    if signed_anew:
        signed = der.changed(draw, middle.read().signed_bytes)
        signature = core.OctetBitString(root.key.sign(signed)).dump()
        data = pki.sequence(signed, pki.identifier(_ALG.oid), signature)
    else:
        data = _changed(draw, middle.der)
    try:
        found = certificates.decode(_as_file(draw, containers.CERTIFICATE, data))
        report = Chain([root.read()], [*found, end.read()]).verify(
            device, at=pki.START + timedelta(1)
        )
    except InputError as error:
        return _refused(error)

    expect(all(map(str.isprintable, report.text().split("\n"))), True, "a printable report")
    expect(report.json()["ok"], report.ok, "the verdict in JSON")
    if not report.ok:
        return "invalid"
    if not signed_anew:
        expect([each.der for each in found], [middle.der], "a changed certificate that is valid")
    theirs = _their_fields(found[0].der)
    if theirs is None:
        return "valid for us alone"
    expect(_fields(found[0]), theirs, "a certificate's fields, beside cryptography's")
    return "valid"


def _fields(ours: Certificate) -> tuple[object, ...]:
    may_issue = None if ours.key_usage is None else "key_cert_sign" in ours.key_usage
    key = PublicKey.from_info(ours.key_info).raw
    return ours.not_before, ours.not_after, ours.is_ca, ours.path_length, may_issue, key


def _their_fields(data: bytes) -> tuple[object, ...] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            theirs = x509.load_der_x509_certificate(data)
            values: dict[type, Any] = {type(each.value): each.value for each in theirs.extensions}
            key: Any = theirs.public_key()
    except Exception:
        return None
    constraints = values.get(x509.BasicConstraints, x509.BasicConstraints(False, None))
    return (
        theirs.not_valid_before_utc,
        theirs.not_valid_after_utc,
        constraints.ca,
        constraints.path_length,
        getattr(values.get(x509.KeyUsage), "key_cert_sign", None),
        key.public_bytes_raw(),
    )


def _changed(draw: Random, data: bytes) -> bytes:
    if draw.randrange(4):
        return der.changed(draw, data)
    head = draw.choice([24, 160, len(data)])
    return draw.choice([damaged, resized])(draw, data[:head]) + data[head:]


def _as_file(draw: Random, label: str, data: bytes) -> bytes:
    """DER or PEM. Damage to the PEM stays outside its body, which would change the object."""
    if draw.randrange(2):
        return data
    first, *body, last = bytes(pem.armor(label, data)).splitlines(keepends=True)
    if draw.randrange(4) == 0:
        first, last = (draw.choice([damaged, resized])(draw, line) for line in (first, last))
    return b"".join([first, *body, last])


def _refused(error: InputError) -> str:
    expect(str(error).isprintable(), True, f"one printable line in {error}")
    return "refused"
