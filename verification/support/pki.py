"""Issues certificates, well formed or not, with keys of `cryptography` and PQClean."""

import hashlib
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, partial
from typing import NamedTuple

from asn1crypto import core, parser, pem, x509
from cryptography.hazmat.primitives.asymmetric import ed25519, mldsa

from signet.pki.certificates import Certificate
from signet.spec import algorithms
from verification.support import falcon_reference

START = datetime(2025, 1, 1, tzinfo=UTC)
# RFC 5280's way to say that a certificate does not expire.
NEVER = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)


def sequence(*parts):
    return parser.emit(0, 1, 16, b"".join(parts))


def identifier(oid, parameters=b""):
    return sequence(core.ObjectIdentifier(oid).dump(), parameters)


class Key(NamedTuple):
    oid: str
    public: bytes
    sign: Callable[[bytes], bytes]

    @property
    def info(self):
        return sequence(identifier(self.oid), core.OctetBitString(self.public).dump())


@cache
def key(alg, label=""):
    """The same arguments give the same key, but Falcon's only within one run."""
    seed = hashlib.sha256(f"{alg} {label}".encode()).digest()
    if alg == "Ed25519":
        private = ed25519.Ed25519PrivateKey.from_private_bytes(seed)
        return Key("1.3.101.112", private.public_key().public_bytes_raw(), private.sign)
    alg = algorithms.lookup(alg)
    if alg in algorithms.FALCON:
        scheme = falcon_reference.pqclean(alg)
        public, private = scheme.generate_keypair()
        return Key(alg.oid, public, partial(scheme.sign, private))
    private = getattr(mldsa, f"MLDSA{alg.name[-2:]}PrivateKey").from_seed_bytes(seed)
    return Key(alg.oid, private.public_key().public_bytes_raw(), private.sign)


def extension(name, value, critical=True):
    """`value` is bytes for an extension that the library does not know."""
    value = core.ParsableOctetString(value) if isinstance(value, bytes) else value
    return x509.Extension({"extn_id": name, "critical": critical, "extn_value": value}).dump()


def ca(path_length=None):
    return extension("basic_constraints", {"ca": True, "path_len_constraint": path_length})


def usage(*names):
    return extension("key_usage", set(names))


CA = (ca(), usage("key_cert_sign"))
SIGNER = (extension("basic_constraints", {"ca": False}), usage("digital_signature"))


class Issued(NamedTuple):
    name: bytes
    key: Key
    der: bytes

    @property
    def pem(self):
        return pem.armor("CERTIFICATE", self.der)

    def read(self):
        return Certificate.from_der(self.der)


def name(common_name):
    return x509.Name.build({"common_name": common_name}).dump()


def issue(
    subject,
    subject_key,
    issuer=None,
    extensions=CA,
    *,
    dates=(START, NEVER),
    version=3,
    inner=None,
    outer=None,
):
    """Without an `issuer` it is self-signed. `inner` and `outer` misname the signature."""
    subject = subject if isinstance(subject, bytes) else name(subject)
    issuer = issuer or Issued(subject, subject_key, b"")
    inner = inner or identifier(issuer.key.oid)
    times = (core.UTCTime(d) if d.year < 2050 else core.GeneralizedTime(d) for d in dates)
    signed = sequence(
        parser.emit(2, 1, 0, core.Integer(version - 1).dump()) if version > 1 else b"",
        core.Integer(1).dump(),
        inner,
        issuer.name,
        sequence(*(time.dump() for time in times)),
        subject,
        subject_key.info,
        parser.emit(2, 1, 3, sequence(*extensions)) if extensions else b"",
    )
    signature = core.OctetBitString(issuer.key.sign(signed)).dump()
    return Issued(subject, subject_key, sequence(signed, outer or inner, signature))
