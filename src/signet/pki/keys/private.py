"""A private key: its files, its generation, and the check that its parts agree."""

import secrets
from dataclasses import dataclass, field
from typing import Self

from signet.device import Device
from signet.pki import containers
from signet.pki.containers import Item
from signet.pki.identifiers import Scheme
from signet.pki.keys import asn1, formats, jwk
from signet.pki.keys.formats import Form, Format
from signet.pki.keys.public import PublicKey
from signet.spec.algorithms import (
    RND_BYTES,
    SEED_BYTES,
    Algorithm,
    MlDsa,
    QTesla,
    with_private_keys,
)
from signet.spec.arguments import as_bytes, as_type
from signet.spec.errors import BadKeyError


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
        algorithm = with_private_keys(formats.algorithm_of(self.algorithm))
        object.__setattr__(self, "algorithm", algorithm)
        if self.seed is not None:
            formats.choose_form(algorithm, "raw", "seed")
            object.__setattr__(
                self, "seed", formats.of_length(algorithm, "seed", self.seed, SEED_BYTES)
            )
        if self.expanded is not None:
            expanded = formats.of_length(
                algorithm, "expanded key", self.expanded, algorithm.private_key_bytes
            )
            object.__setattr__(self, "expanded", expanded)
        as_type("public", self.public, PublicKey | None, "a PublicKey")

    @classmethod
    def decode(cls, data: bytes, algorithm: Algorithm | None = None) -> Self:
        """Read the one private key in a file's contents. Follow it with `check`.

        Only a raw key, which is a seed or an expanded key, needs its `algorithm`.
        """
        data = formats.contents(data)
        if algorithm is not None:
            algorithm = with_private_keys(formats.algorithm_of(algorithm))
        if jwk.is_jwk(data):
            parts = jwk.read(data, private=True)
        elif raw := formats.raw_key(data, algorithm, "private", _private_sizes):
            assert algorithm is not None
            return cls(algorithm, raw) if len(raw) == SEED_BYTES else cls(algorithm, expanded=raw)
        else:
            parts = asn1.read_private(formats.only(containers.unpack(data), containers.PRIVATE_KEY))
        formats.require_algorithm(parts.scheme, algorithm)
        algorithm, prehash = with_private_keys(parts.scheme.algorithm), parts.scheme.prehash
        public = None if parts.public is None else PublicKey(algorithm, parts.public, prehash)
        return cls(algorithm, parts.seed, parts.expanded, public, prehash)

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.algorithm, self.prehash)

    def choose_prehash(self, wanted: str | None) -> str | None:
        """Return the pre-hash to sign with: a HashML-DSA key names its own."""
        return self.scheme.choose_prehash(wanted)

    def encode(self, form: Form | None = None, format: Format | None = None) -> bytes:
        """Write the key in `form`, or else with the parts that it has."""
        format = formats.choose_format(self.algorithm, format)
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
        item = Item(containers.PRIVATE_KEY, asn1.write_private(self.scheme, form, forms[form]))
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
    seed = secrets.token_bytes(SEED_BYTES) if seed is None else as_bytes("seed", seed)
    public, expanded = device.keygen(algorithm, seed, pairwise_test=pairwise_test)
    kept = seed if isinstance(algorithm, MlDsa) else None
    if pairwise_test and kept:  # A fault may have given the sound pair of another seed.
        device.pairwise_test(algorithm, kept, public)
    return PublicKey(algorithm, public), PrivateKey(algorithm, kept, expanded)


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
