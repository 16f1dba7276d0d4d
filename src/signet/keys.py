"""Key files: PKCS #8 and SubjectPublicKeyInfo (RFC 9881) in PEM or DER, or the raw bytes."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Self

from asn1crypto import core

from signet import containers
from signet.algorithms import ALGORITHMS, RND_BYTES, SEED_BYTES, Algorithm, lookup
from signet.containers import Item
from signet.device import Device
from signet.errors import BadKeyError, InputError

Form = Literal["seed", "expanded", "both"]
Format = Literal["pem", "der", "raw"]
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
    def decode(cls, data: bytes, algorithm: Algorithm | None = None) -> Self:
        """Read the one public key in a file's contents. Only a raw one needs its `algorithm`."""
        if _is_raw(data, algorithm, "public", lambda each: [each.public_key_bytes]):
            assert algorithm is not None
            return cls(algorithm, data)
        with containers.parsing():
            info = _load(_SubjectPublicKeyInfo, _select(data, containers.PUBLIC_KEY))
            return cls(_algorithm(info["algorithm"], algorithm), info["public_key"].native)

    def encode(self, format: Format | None = None) -> bytes:
        format = choose_format(self.algorithm, format)
        if format == "raw":
            return self.raw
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
    def decode(cls, data: bytes, algorithm: Algorithm | None = None) -> Self:
        """Read the one private key in a file's contents. Follow it with `check`.

        Only a raw key, which is a seed or an expanded key, needs its `algorithm`.
        """
        if _is_raw(data, algorithm, "private", lambda each: [each.private_key_bytes, SEED_BYTES]):
            assert algorithm is not None
            is_seed = len(data) == SEED_BYTES
            return cls(algorithm, seed=data) if is_seed else cls(algorithm, expanded=data)
        with containers.parsing():
            info = _load(_OneAsymmetricKey, _select(data, containers.PRIVATE_KEY))
            algorithm = _algorithm(info["algorithm"], algorithm)
            if info["version"].native not in (0, 1):
                raise BadKeyError("the key's PKCS #8 version is unknown")
            seed, expanded = _private_parts(algorithm, info["private_key"].native)
            public = info["public_key"].native
        return cls(
            algorithm, seed, expanded, None if public is None else PublicKey(algorithm, public)
        )

    def encode(self, form: Form | None = None, format: Format | None = None) -> bytes:
        """Write the key in `form`, or else with the parts that it has."""
        format = choose_format(self.algorithm, format)
        if format == "raw":
            raw = {None: self.raw, "seed": self.seed, "expanded": self.expanded}.get(form)
            if raw is None:
                raise BadKeyError(f"this key cannot be written raw in the form {form!r}")
            return raw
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
        if self.seed is None or self.expanded is None:
            public = device.public_key(self.algorithm, self.raw)
        else:
            public = _check_both(device, self.algorithm, self.seed, self.expanded)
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


def choose_format(algorithm: Algorithm | None, wanted: Format | None) -> Format:
    """Return the `wanted` format if the algorithm's keys can have it, or else their usual one."""
    if algorithm is None or algorithm.oid is not None:
        return wanted or "pem"
    if wanted not in (None, "raw"):
        raise InputError(f"{algorithm} keys are raw: RFC 9881 gives them no PEM or DER form")
    return "raw"


def usual_form(format: Format) -> Form:
    """Other libraries expect a seed in PKCS #8, and an expanded key in a raw file."""
    return "expanded" if format == "raw" else "seed"


def _check_both(device: Device, algorithm: Algorithm, seed: bytes, expanded: bytes) -> bytes:
    if "keygen" in device.preset.operations:
        public, derived = device.keygen(algorithm, seed)
        agree = secrets.compare_digest(expanded, derived)
    else:
        # This build expands a seed only to sign, but a signature depends on all of the key.
        public = device.public_key(algorithm, expanded)
        signatures = [
            device.sign(algorithm, key, b"", rnd=bytes(RND_BYTES)) for key in (seed, expanded)
        ]
        agree = secrets.compare_digest(*signatures)
    if not agree:
        raise BadKeyError(
            "the private key is inconsistent: its seed does not give its expanded key"
        )
    return public


def _is_raw(
    data: bytes, algorithm: Algorithm | None, kind: str, sizes: Callable[[Algorithm], list[int]]
) -> bool:
    """Tell a raw key by its size, as its first bytes may look like DER by chance."""
    if containers.is_pem(data):
        return False
    if algorithm is None:
        if any(len(data) in sizes(each) for each in ALGORITHMS) and not containers.is_der(data):
            raise BadKeyError("the file is neither PEM nor DER: if it is a raw key, give its --alg")
        return False
    if len(data) in sizes(algorithm):
        return True
    if containers.is_der(data) or len(data) > MAX_FILE_BYTES:
        return False
    expected = " or ".join(map(str, sizes(algorithm)))
    raise BadKeyError(
        f"a raw {algorithm} {kind} key is {expected} bytes, and the file has {len(data)}"
    )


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


def _algorithm(identifier: _AlgorithmIdentifier, expected: Algorithm | None) -> Algorithm:
    oid = identifier["algorithm"].dotted
    for algorithm in ALGORITHMS:
        if algorithm.oid == oid:
            if not isinstance(identifier["parameters"], core.Void):
                raise BadKeyError(f"the {algorithm} key has parameters, which RFC 9881 forbids")
            if expected not in (None, algorithm):
                raise BadKeyError(f"the key's algorithm is {algorithm}, not {expected}")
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
        raise BadKeyError(f"{algorithm.with_article} {name} is {length} bytes, not {len(value)}")
