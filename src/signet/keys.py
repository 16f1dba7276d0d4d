"""ML-DSA keys as PKCS #8 and SubjectPublicKeyInfo (RFC 9881), in PEM or DER."""

import secrets
from dataclasses import dataclass, field
from typing import Literal, Self

from asn1crypto import core

from signet import containers
from signet.algorithms import ALGORITHMS, SEED_BYTES, Algorithm, lookup
from signet.containers import Item
from signet.device import Device
from signet.errors import BadKeyError

Form = Literal["seed", "expanded", "both"]
Format = Literal["pem", "der"]
_Fields = tuple[tuple[str, type, dict[str, int]], ...]

# Room for a key and a chain of certificates, each with its text dump.
MAX_FILE_BYTES = 256 * 1024

_OTHER_ALGORITHMS = {
    "1.2.840.113549.1.1.1": "RSA",
    "1.2.840.113549.1.1.10": "RSA-PSS",
    "1.2.840.10040.4.1": "DSA",
    "1.2.840.10045.2.1": "EC",
    "1.3.101.110": "X25519",
    "1.3.101.111": "X448",
    "1.3.101.112": "Ed25519",
    "1.3.101.113": "Ed448",
    **{f"2.16.840.1.101.3.4.3.{arc}": "SLH-DSA" for arc in range(20, 32)},
    **{f"2.16.840.1.101.3.4.3.{arc}": "HashML-DSA" for arc in range(32, 35)},
    **{f"2.16.840.1.101.3.4.4.{arc}": "ML-KEM" for arc in range(1, 4)},
}

_DESCRIPTIONS = {
    containers.PRIVATE_KEY: "a private key",
    containers.PUBLIC_KEY: "a public key",
    containers.ENCRYPTED_KEY: "an encrypted private key",
    containers.CERTIFICATE: "a certificate",
    "RSA PRIVATE KEY": "an RSA private key",
    "RSA PUBLIC KEY": "an RSA public key",
    "EC PRIVATE KEY": "an EC private key",
    "OPENSSH PRIVATE KEY": "an OpenSSH private key",
    "PKCS12": "a PKCS #12 bundle",
}

# (wanted, found): how to get from the one to the other.
_REMEDIES = {
    (containers.PRIVATE_KEY, containers.ENCRYPTED_KEY): "'openssl pkey' decrypts it",
    (containers.PUBLIC_KEY, containers.PRIVATE_KEY): "'signet pubkey' gives its public key",
    (containers.PUBLIC_KEY, containers.CERTIFICATE): "'openssl x509 -pubkey' gives its key",
}


# The library's own key classes reject algorithms that they do not know. It has no type hints.
class _AlgorithmIdentifier(core.Sequence):  # type: ignore[misc]
    _fields: _Fields = (
        ("algorithm", core.ObjectIdentifier, {}),
        ("parameters", core.Any, {"optional": True}),
    )


class _SubjectPublicKeyInfo(core.Sequence):  # type: ignore[misc]
    _fields: _Fields = (
        ("algorithm", _AlgorithmIdentifier, {}),
        ("public_key", core.OctetBitString, {}),
    )


class _Attributes(core.SetOf):  # type: ignore[misc]
    _child_spec = core.Any


class _OneAsymmetricKey(core.Sequence):  # type: ignore[misc]
    _fields: _Fields = (
        ("version", core.Integer, {}),
        ("algorithm", _AlgorithmIdentifier, {}),
        ("private_key", core.OctetString, {}),
        ("attributes", _Attributes, {"implicit": 0, "optional": True}),
        ("public_key", core.OctetBitString, {"implicit": 1, "optional": True}),
    )


class _Both(core.Sequence):  # type: ignore[misc]
    _fields: _Fields = (("seed", core.OctetString, {}), ("expanded", core.OctetString, {}))


class _PrivateKeyChoice(core.Choice):  # type: ignore[misc]
    _alternatives: _Fields = (
        ("seed", core.OctetString, {"implicit": 0}),
        ("expanded", core.OctetString, {}),
        ("both", _Both, {}),
    )


@dataclass(frozen=True)
class PublicKey:
    algorithm: Algorithm
    raw: bytes = field(repr=False)

    def __post_init__(self) -> None:
        _require_length(self.algorithm, "public key", self.raw, self.algorithm.public_key_bytes)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Read the one public key in a PEM or DER file's contents."""
        with containers.parsing():
            info = _load(_SubjectPublicKeyInfo, _select(data, containers.PUBLIC_KEY))
            return cls(_algorithm(info["algorithm"]), info["public_key"].native)

    def encode(self, format: Format = "pem") -> bytes:
        info = {"algorithm": {"algorithm": self.algorithm.oid}, "public_key": self.raw}
        item = Item(containers.PUBLIC_KEY, _SubjectPublicKeyInfo(info).dump())
        return containers.pack(item, as_pem=format == "pem")


@dataclass(frozen=True)
class PrivateKey:
    """A seed, an expanded key or both, and the public key if it came with them."""

    algorithm: Algorithm
    seed: bytes | None = field(default=None, repr=False)
    expanded: bytes | None = field(default=None, repr=False)
    public: PublicKey | None = None

    def __post_init__(self) -> None:
        if self.seed is None and self.expanded is None:
            raise BadKeyError("a private key needs a seed or an expanded key")
        _require_length(self.algorithm, "seed", self.seed, SEED_BYTES)
        _require_length(
            self.algorithm, "expanded key", self.expanded, self.algorithm.private_key_bytes
        )

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Read the one private key in a PEM or DER file's contents. Follow it with `check`."""
        with containers.parsing():
            info = _load(_OneAsymmetricKey, _select(data, containers.PRIVATE_KEY))
            algorithm = _algorithm(info["algorithm"])
            if info["version"].native not in (0, 1):
                raise BadKeyError("the key's PKCS #8 version is unknown")
            seed, expanded = _private_parts(algorithm, info["private_key"].native)
            public = info["public_key"].native
        return cls(
            algorithm, seed, expanded, None if public is None else PublicKey(algorithm, public)
        )

    def encode(self, form: Form | None = None, format: Format = "pem") -> bytes:
        """Write the key in `form`, or else with the parts that it has."""
        forms: dict[str, object] = {"seed": self.seed, "expanded": self.expanded}
        forms["both"] = self.seed and self.expanded and dict(forms)
        form = form or ("both" if forms["both"] else "seed" if self.seed else "expanded")
        if not forms.get(form):
            raise BadKeyError(f"this key cannot be written in the form {form!r}")
        info = {
            "version": 0,
            "algorithm": {"algorithm": self.algorithm.oid},
            "private_key": _PrivateKeyChoice(form, forms[form]).dump(),
        }
        item = Item(containers.PRIVATE_KEY, _OneAsymmetricKey(info).dump())
        return containers.pack(item, as_pem=format == "pem")

    @property
    def raw(self) -> bytes:
        """What `Device.sign` takes: the expanded key, which signs faster, or else the seed."""
        raw = self.expanded or self.seed
        assert raw is not None
        return raw

    @property
    def can_be_inconsistent(self) -> bool:
        """Whether there is anything to check: every bare seed is a good key."""
        return self.expanded is not None or self.public is not None

    def check(self, device: Device) -> PublicKey:
        """Have the engine derive the public key; BadKeyError if the key's parts disagree."""
        if self.seed is None:
            public = device.public_key(self.algorithm, self.raw)
        else:
            public, expanded = device.keygen(self.algorithm, self.seed)
            if self.expanded is not None and not secrets.compare_digest(self.expanded, expanded):
                raise BadKeyError(
                    "the private key is inconsistent: its seed does not give its expanded key"
                )
        if self.public is not None and self.public.raw != public:
            raise BadKeyError("the private key is inconsistent: it holds another key's public key")
        return PublicKey(self.algorithm, public)


def generate(
    device: Device, algorithm: str | Algorithm, seed: bytes | None = None
) -> tuple[PublicKey, PrivateKey]:
    """Generate a key pair on the engine, and keep its seed, which `Device.keygen` does not."""
    algorithm = lookup(algorithm)
    if seed is None:
        seed = secrets.token_bytes(SEED_BYTES)
    public, expanded = device.keygen(algorithm, seed)
    return PublicKey(algorithm, public), PrivateKey(algorithm, seed, expanded)


def _select(data: bytes, wanted: str) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise BadKeyError(f"the file is over {MAX_FILE_BYTES // 1024} KiB, the limit for a key")
    items = containers.unpack(data)
    matches = {item.der for item in items if item.kind == wanted}
    if len(matches) == 1:
        return matches.pop()
    if matches:
        raise BadKeyError(f"the file holds {len(matches)} different {wanted.lower()}s: keep one")
    kinds = dict.fromkeys(item.kind for item in items)
    found = " and ".join(_DESCRIPTIONS.get(kind, f"a block labelled {kind}") for kind in kinds)
    remedies = [_REMEDIES[wanted, kind] for kind in kinds if (wanted, kind) in _REMEDIES]
    cause = f"the file holds {found}, not an ML-DSA {wanted.lower()}"
    raise BadKeyError(": ".join([cause, *remedies[:1]]))


def _load(schema: type[core.Sequence], der: bytes) -> core.Sequence:
    value = schema.load(der, strict=True)
    if len(value) > len(schema._fields):
        raise ValueError("surplus fields")
    return value


def _algorithm(identifier: _AlgorithmIdentifier) -> Algorithm:
    oid = identifier["algorithm"].dotted
    for algorithm in ALGORITHMS:
        if algorithm.oid == oid:
            if not isinstance(identifier["parameters"], core.Void):
                raise BadKeyError(f"the {algorithm} key has parameters, which RFC 9881 forbids")
            return algorithm
    raise BadKeyError(f"the key's algorithm is {_OTHER_ALGORITHMS.get(oid, oid)}, not ML-DSA")


def _private_parts(algorithm: Algorithm, der: bytes) -> tuple[bytes | None, bytes | None]:
    try:
        choice = _PrivateKeyChoice.load(der, strict=True)
    except ValueError as error:
        raise BadKeyError(
            f"the {algorithm} key is in none of RFC 9881's forms: it is damaged, or from a draft"
        ) from error
    parts = choice.native if choice.name == "both" else {choice.name: choice.native}
    return parts.get("seed"), parts.get("expanded")


def _require_length(algorithm: Algorithm, name: str, value: bytes | None, length: int) -> None:
    if value is not None and len(value) != length:
        raise BadKeyError(f"an {algorithm} {name} is {length} bytes, not {len(value)}")
