"""Key files: PKCS #8 and SubjectPublicKeyInfo (RFC 9881) in PEM or DER, or the raw bytes."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Self

from asn1crypto import core

from signet import certificates, containers, identifiers
from signet.algorithms import (
    ALGORITHMS,
    RND_BYTES,
    SEED_BYTES,
    Algorithm,
    MlDsa,
    QTesla,
    with_private_keys,
)
from signet.containers import Item
from signet.device import Device
from signet.errors import BadKeyError, InputError
from signet.identifiers import AlgorithmIdentifier, Fields, Scheme

Form = Literal["seed", "expanded", "both"]
Format = Literal["pem", "der", "raw"]

MAX_BYTES = 16 * 1024
# Room for a key and a chain of certificates, each with its text dump.
MAX_FILE_BYTES = 256 * 1024


# The library has no type hints.
class _SubjectPublicKeyInfo(core.Sequence):  # type: ignore[misc]
    _fields: Fields = (
        ("algorithm", AlgorithmIdentifier, {}),
        ("public_key", core.OctetBitString, {}),
    )


class _Attributes(core.SetOf):  # type: ignore[misc]
    _child_spec = core.Any


class _OneAsymmetricKey(core.Sequence):  # type: ignore[misc]
    _fields: Fields = (
        ("version", core.Integer, {}),
        ("algorithm", AlgorithmIdentifier, {}),
        ("private_key", core.OctetString, {}),
        ("attributes", _Attributes, {"implicit": 0, "optional": True}),
        ("public_key", core.OctetBitString, {"implicit": 1, "optional": True}),
    )


class _Both(core.Sequence):  # type: ignore[misc]
    _fields: Fields = (("seed", core.OctetString, {}), ("expanded", core.OctetString, {}))


class _PrivateKeyChoice(core.Choice):  # type: ignore[misc]
    _alternatives: Fields = (
        ("seed", core.OctetString, {"implicit": 0}),
        ("expanded", core.OctetString, {}),
        ("both", _Both, {}),
    )


@dataclass(frozen=True)
class PublicKey:
    algorithm: Algorithm
    raw: bytes = field(repr=False)
    prehash: str | None = None  # the only one that a HashML-DSA key is for

    def __post_init__(self) -> None:
        _require_length(self.algorithm, "public key", self.raw, self.algorithm.public_key_bytes)

    @classmethod
    def decode(cls, data: bytes, algorithm: Algorithm | None = None) -> Self:
        """Read the one public key in a file's contents. Only a raw one needs its `algorithm`.

        A certificate gives its key, and a chain the key at its end. Neither is checked.
        """
        if _is_raw(data, algorithm, "public", lambda each: [each.public_key_bytes]):
            assert algorithm is not None
            return cls(algorithm, data)
        return cls.from_info(_key_info(_unpack(data)), algorithm)

    @classmethod
    def from_info(cls, der: bytes, algorithm: Algorithm | None = None) -> Self:
        """Read a SubjectPublicKeyInfo."""
        with containers.parsing():
            info = _load(_SubjectPublicKeyInfo, der)
            scheme = _scheme(info["algorithm"], algorithm)
            return cls(scheme.algorithm, containers.whole_bytes(info["public_key"]), scheme.prehash)

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.algorithm, self.prehash)

    def choose_prehash(self, wanted: str | None) -> str | None:
        """Return the pre-hash to verify with: a HashML-DSA key names its own."""
        return self.scheme.choose_prehash(wanted)

    def encode(self, format: Format | None = None) -> bytes:
        format = choose_format(self.algorithm, format)
        if format == "raw":
            return self.raw
        info = {"algorithm": {"algorithm": identifiers.oid(self.scheme)}, "public_key": self.raw}
        item = Item(containers.PUBLIC_KEY, _SubjectPublicKeyInfo(info).dump())
        return containers.pack(item, as_pem=format == "pem")


@dataclass(frozen=True)
class PrivateKey:
    """A seed, an expanded key or both, and the public key if it came with them.

    qTESLA's is its standard private key, which counts as expanded.
    """

    algorithm: MlDsa | QTesla
    seed: bytes | None = field(default=None, repr=False)
    expanded: bytes | None = field(default=None, repr=False)
    public: PublicKey | None = None
    prehash: str | None = None  # the only one that a HashML-DSA key is for

    def __post_init__(self) -> None:
        if self.seed is None and self.expanded is None:
            raise BadKeyError("a private key needs a seed or an expanded key")
        if self.seed is not None:
            choose_form(self.algorithm, "raw", "seed")
        _require_length(self.algorithm, "seed", self.seed, SEED_BYTES)
        _require_length(
            self.algorithm, "expanded key", self.expanded, self.algorithm.private_key_bytes
        )

    @classmethod
    def decode(cls, data: bytes, algorithm: Algorithm | None = None) -> Self:
        """Read the one private key in a file's contents. Follow it with `check`.

        Only a raw key, which is a seed or an expanded key, needs its `algorithm`.
        """
        algorithm = None if algorithm is None else with_private_keys(algorithm)
        if _is_raw(data, algorithm, "private", _private_sizes):
            assert algorithm is not None
            is_seed = len(data) == SEED_BYTES
            return cls(algorithm, seed=data) if is_seed else cls(algorithm, expanded=data)
        with containers.parsing():
            info = _load(_OneAsymmetricKey, _only(_unpack(data), containers.PRIVATE_KEY))
            scheme = _scheme(info["algorithm"], algorithm)
            algorithm = with_private_keys(scheme.algorithm)
            if info["version"].native not in (0, 1):
                raise BadKeyError("the key's PKCS #8 version is unknown")
            seed, expanded = _private_parts(algorithm, info["private_key"].native)
            public = None
            if info["public_key"].native is not None:
                public = PublicKey(algorithm, containers.whole_bytes(info["public_key"]))
        return cls(algorithm, seed, expanded, public, scheme.prehash)

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.algorithm, self.prehash)

    def choose_prehash(self, wanted: str | None) -> str | None:
        """Return the pre-hash to sign with: a HashML-DSA key names its own."""
        return self.scheme.choose_prehash(wanted)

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
            "algorithm": {"algorithm": identifiers.oid(self.scheme)},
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
        """Whether there is anything to check: every bare seed is a good key.

        The engine has no check of a qTESLA key.
        """
        if isinstance(self.algorithm, QTesla):
            return False
        return self.expanded is not None or self.public is not None

    def check(self, device: Device) -> PublicKey:
        """Have the engine derive the public key; BadKeyError if the key's parts disagree."""
        if self.seed is None or self.expanded is None:
            public = device.public_key(self.algorithm, self.raw)
        else:
            public = _check_both(device, self.algorithm, self.seed, self.expanded)
        if self.public is not None and self.public.raw != public:
            raise BadKeyError("the private key is inconsistent: it holds another key's public key")
        return PublicKey(self.algorithm, public, self.prehash)


def generate(
    device: Device,
    algorithm: str | Algorithm,
    seed: bytes | None = None,
    *,
    pairwise_test: bool = False,
) -> tuple[PublicKey, PrivateKey]:
    """Generate a key pair on the engine, and keep a seed that can sign, unlike `Device.keygen`."""
    algorithm = with_private_keys(algorithm)
    if seed is None:
        seed = secrets.token_bytes(SEED_BYTES)
    public, expanded = device.keygen(algorithm, seed, pairwise_test=pairwise_test)
    kept = seed if isinstance(algorithm, MlDsa) else None
    if pairwise_test and kept:  # A fault may have given the sound pair of another seed.
        device.pairwise_test(algorithm, kept, public)
    return PublicKey(algorithm, public), PrivateKey(algorithm, kept, expanded)


def choose_format(algorithm: Algorithm | None, wanted: Format | None) -> Format:
    """Return the `wanted` format if the algorithm's keys can have it, or else their usual one."""
    if algorithm is None or algorithm.oid is not None:
        return wanted or "pem"
    if wanted not in (None, "raw"):
        raise InputError(f"{algorithm} keys are raw: no standard gives them a PEM or DER form")
    return "raw"


def choose_form(algorithm: Algorithm, format: Format, wanted: Form | None = None) -> Form:
    """Other libraries expect a seed in PKCS #8, and an expanded key in a raw file."""
    if isinstance(algorithm, QTesla) and wanted not in (None, "expanded"):
        raise InputError(f"{algorithm} cannot sign from a seed: its private key is always expanded")
    return wanted or ("expanded" if format == "raw" else "seed")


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


def _private_sizes(algorithm: Algorithm) -> list[int]:
    if isinstance(algorithm, QTesla):
        return [algorithm.private_key_bytes]
    return [algorithm.private_key_bytes, SEED_BYTES] if isinstance(algorithm, MlDsa) else []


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


def _unpack(data: bytes) -> list[Item]:
    if len(data) > MAX_FILE_BYTES:
        raise BadKeyError(f"the file is over {MAX_FILE_BYTES // 1024} KiB, the limit for a key")
    return containers.unpack(data)


def _only(items: list[Item], kind: str) -> bytes:
    first, *others = containers.select(items, kind)
    if others:
        raise BadKeyError(f"the file holds {1 + len(others)} different {kind.lower()}s: keep one")
    return first


def _key_info(items: list[Item]) -> bytes:
    """Return a file's public key, or without one, the key at the end of its certificates."""
    kinds = {item.kind for item in items}
    if containers.PUBLIC_KEY in kinds or containers.CERTIFICATE not in kinds:
        return _only(items, containers.PUBLIC_KEY)
    found = certificates.among(items, limit=certificates.MAX_CHAIN)
    infos = {each.key_info for each in certificates.ends(found) or found}
    if len(infos) > 1:
        raise BadKeyError("the file's certificates are not one chain: keep the signer's")
    return infos.pop()


def _load(schema: type[core.Sequence], der: bytes) -> core.Sequence:
    if len(der) > MAX_BYTES:
        raise BadKeyError(f"a key is over {MAX_BYTES // 1024} KiB, the limit for one")
    containers.require_der(der)
    return containers.complete(schema.load(der))


def _scheme(identifier: AlgorithmIdentifier, expected: Algorithm | None) -> Scheme:
    scheme = identifiers.scheme(identifier, "key")
    if expected not in (None, scheme.algorithm):
        raise BadKeyError(f"the key's algorithm is {scheme}, not {expected}")
    return scheme


def _private_parts(algorithm: Algorithm, der: bytes) -> tuple[bytes | None, bytes | None]:
    try:
        containers.require_der(der)
        choice = _PrivateKeyChoice.load(der)
    except ValueError as error:
        raise BadKeyError(
            f"the {algorithm} key is in none of RFC 9881's forms: it is damaged, or from a draft"
        ) from error
    parts = (
        containers.complete(choice.chosen).native
        if choice.name == "both"
        else {choice.name: choice.native}
    )
    return parts.get("seed"), parts.get("expanded")


def _require_length(algorithm: Algorithm, name: str, value: bytes | None, length: int) -> None:
    if value is not None and len(value) != length:
        raise BadKeyError(f"{algorithm.with_article} {name} is {length} bytes, not {len(value)}")
